const COUPONS = new Map([['SPRING', { percent: 10 }]]);

export function discounted(total, code) {
  const coupon = COUPONS.get(code);
  const share = coupon.percent / 100;
  return total - total * share;
}
