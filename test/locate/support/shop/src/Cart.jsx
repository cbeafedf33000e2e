import { useState } from 'react';
import { post } from './api.js';
import { discounted } from './pricing.js';

export function Cart({ items }) {
  const [note, setNote] = useState('');
  const total = items.reduce((sum, item) => sum + item.price, 0);

  function applyCoupon() {
    setNote(`Now ${discounted(total, 'WINTER')} euros`);
  }

  async function checkOut() {
    const reply = await post('/api/orders', { products: items.map((item) => item.id) });
    setNote(reply.ok ? 'Thank you' : 'Something went wrong');
  }

  return (
    <section className="cart">
      <h2>Total: {total} euros</h2>
      <button onClick={applyCoupon}>Apply coupon</button>
      <button onClick={checkOut}>Check out</button>
      <p role="status">{note}</p>
    </section>
  );
}
