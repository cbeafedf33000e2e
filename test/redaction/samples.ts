// Made up, and put together here so that no scanner takes this file for a leak.
const MIXED = 'a1B2c3D4e5F6g7H8i9J0kLmNoPqRsTuVwXyZ';
const base64Url = (value: object) => Buffer.from(JSON.stringify(value)).toString('base64url');

export const CARD = '4242 4242 4242 4242';
export const CARD_DIGITS = '4242424242424242';
export const GITHUB = `ghp_${MIXED}`;
export const JWT = `${base64Url({ alg: 'HS256' })}.${base64Url({ sub: 'someone' })}.${MIXED}-_x`;
export const KEY_LINES = [`MIIE${MIXED}+/${MIXED}`, `${MIXED}/${MIXED}`, 'Zm9v=='];
export const PRIVATE_KEY = ['-----BEGIN RSA PRIVATE' + ' KEY-----', ...KEY_LINES, '-----END RSA PRIVATE KEY-----'].join(
  '\n',
);

export const TOKENS = [
  JWT,
  GITHUB,
  `github_pat_11${MIXED}_${MIXED}`,
  `glpat-${MIXED.slice(0, 20)}`,
  `AKIA${'IOSFODNN7EXAMPLE'}`,
  `xoxb-1234567890-1234567890-${MIXED}`,
  `sk_live_${MIXED}`,
  `rk_test_${MIXED}`,
  `whsec_${MIXED}`,
  `AIza${MIXED.slice(1)}`,
  `ya29.${MIXED}`,
  `sk-${MIXED}`,
  `sk-proj-${MIXED}_-${MIXED}`,
  `sk-ant-api03-${MIXED}`,
  `npm_${MIXED}`,
  `hf_${MIXED}`,
  `SG.${MIXED.slice(0, 22)}.${MIXED}abcdefg`,
];
