import { describe, expect, test } from 'vitest';
import { redactorFor } from '../../src/policy/redaction/redactor';
import { CARD, CARD_DIGITS, GITHUB, JWT, KEY_LINES, PRIVATE_KEY, TOKENS } from './samples';

const redactor = redactorFor({ redact: true, redactEmails: false });
const withEmails = redactorFor({ redact: true, redactEmails: true });

/** What is between ⟦ and ⟧ is to be masked. */
function check(marked: string, by = redactor) {
  const expected = marked.replace(/⟦[^⟧]*⟧/g, '[redacted]');
  expect(by.text(marked.replace(/[⟦⟧]/g, ''))).toBe(expected);
  expect(by.text(expected)).toBe(expected);
}

describe('masks', () => {
  test.each([
    `Pay with ⟦${CARD}⟧.`,
    `⟦${CARD}⟧ 123 12/28`,
    `2024 ⟦${CARD}⟧`,
    '⟦5555-5555-5555-4444⟧, ⟦3782 822463 10005⟧, ⟦3056 930902 5904⟧ and ⟦6011111111111117⟧',
    '⟦2223\u00a00031\u00a02200\u00a03222⟧ ⟦6205 5000 0000 0000 004⟧',
    'n=⟦4242+4242+4242+4242⟧&m=⟦4242%204242%204242%204242⟧',
    `next=%2Fpay%3Fn%3D⟦${CARD_DIGITS}⟧`,
    `"first\\n⟦${CARD_DIGITS}⟧"`,
    `card_id: ⟦${CARD_DIGITS}⟧`,
    '**⟦4242** **4242** **4242** **4242⟧**, <i>⟦4242</i><i class="g">4242</i><i class="g">4242</i><i class="g">4242⟧</i>',
    'Your card ⟦4242 4242 4242 42⟧… was cut',
  ])('the card in %s', (text) => check(text));

  test.each(TOKENS)('the token %s, whole or cut short', (token) => {
    check(`Use ⟦${token}⟧. Or "⟦${token}⟧", or [this](/a?b=⟦${token}⟧&c=1)`);
    check(`⟦${token.slice(0, 19)}⟧…`);
    check(`'⟦${token.slice(0, 19)}…${token.slice(-9)}⟧'`);
  });

  test.each([
    'postgres://app:⟦s3@cret⟧@db:5432/shop',
    'redis://:⟦letmein⟧@localhost',
    'user=ann&password=⟦p%40ss+word⟧&next=/',
    'user%5Bpassword%5D=⟦abc⟧&user[password_confirmation]=⟦abc⟧',
    '[Log in](/in?pass=⟦abc⟧) or /cb#access_token=⟦abcd⟧&state=1',
    'next=%2Fin%3Fpassword%3D⟦abc⟧%26user%3Dann',
    'DB_PASSWORD=⟦hunter⟧\nPWD=/home/ann',
    '{"user":"ann","password":"⟦a \\"b\\" \\\\⟧","newPassword": "⟦password⟧"}',
    '"{\\"password\\":\\"⟦a\\\\\\"b⟧\\",\\"n\\":1}"',
    "{ password: '⟦hunter⟧', apiKey: \"⟦abcd1234⟧\", cvc: '⟦123⟧' }",
    '[{"name":"password","value":"⟦hunter⟧"}]',
    '{"token":"⟦0123456789abcdef0123⟧","next_page_token":"0123456789abcdef0123"}',
    '{"password":"⟦cut sho…⟧',
    'data-props="{&quot;password&quot;:&quot;⟦hunter⟧&quot;}"',
    'Content-Disposition: form-data; name="password"\r\n\r\n⟦two words⟧\r\n--x',
    '<Password>⟦hunter⟧</Password>',
    '<input value="⟦a > b⟧" type="password"><input name=pwd value=⟦abc⟧><input name="user" value="ann">',
    '"<input type=\\"password\\" value=\\"⟦abc⟧\\">"',
    'API key\n⟦0123456789abcdef0123⟧\n| Client secret | ⟦0123456789abcdef0123⟧ |',
    'Password: ⟦Tr0ub4dor⟧.',
    'aws_secret_access_key = ⟦wJalrXUtnFEMI/K7MDENG⟧',
  ])('the password or key in %s', (text) => check(text));

  test.each([
    'Authorization: Basic ⟦YTpi⟧\nAccept: */*',
    'proxy-authorization: Digest ⟦username="a", response="b"⟧',
    'authorization: ⟦opaque⟧',
    'Cookie: sid=⟦abc⟧; theme=⟦dark⟧',
    'Set-Cookie: sid=⟦abc⟧; Path=/; HttpOnly',
    'X-Api-Key: ⟦opaque⟧\nx-auth-token: ⟦abcd⟧',
    'curl -H \'Authorization: Bearer ⟦abc⟧\' -H "Cookie: a=⟦b⟧" /x',
    '{"Authorization":"Bearer ⟦abc⟧","cookie":"a=⟦1⟧; b=⟦2⟧"}',
    'It was sent as Bearer ⟦0123456789abcdefghij⟧ today',
  ])('the header in %s', (text) => check(text));

  test('a private key, on its lines or not', () => {
    const body = KEY_LINES.join('\n');
    check(PRIVATE_KEY.replace(body, `⟦${body}⟧`));
    check(`${PRIVATE_KEY.split('\n')[0]} ⟦${KEY_LINES[0]}⟧`);
  });

  test('e-mail addresses, only on request', () => {
    const text =
      "Write to '⟦ann.o+x@mail.example.org⟧', ?to=⟦bo%40example.com⟧ or \\n⟦é@example.fr⟧. logo@2x.png ws@8.1.0";
    check(text, withEmails);
    check(text.replace(/[⟦⟧]/g, ''));
  });
});

test.each([
  `Order ${CARD_DIGITS}, order number: ${CARD}, ORD-${CARD_DIGITS}, "invoice_id":"${CARD_DIGITS}"`,
  'Order 112-4242424-4242424 and 4242 4242 4242 4241 and 1234 5678 9012 3452',
  `e3b0c442a${CARD_DIGITS}f4c8996fb92427ae41e4649b934ca495991b7852b855`,
  '42424242-4242-4242-4242-424242424242',
  '1735248755123 1735248755123456 20241226213235 2024-12-26T21:32:35Z',
  `0.${CARD_DIGITS} ${CARD_DIGITS}.5 ${CARD_DIGITS}42`,
  'ISBN 978-3-16-148410-0, EAN 4006381333931, IMEI 490154203237518',
  'sk-learn-is-a-library-for-machine-learning-in-2024 npm_config_registry pk_live_0123456789abcdefghijklmn',
  'data:application/json;base64,eyJ2ZXJzaW9uIjozLCJzb3VyY2VzIjpbXX0=',
  'Password: at least 8 characters. Forgot your password: [Reset](e4)',
  'textbox "Password:" [e3] password\nbutton "Sign in" [e4]',
  'ZipFile.open(name, pwd=None), connect(user=user, password=password), bypass=1, first pass: 120000ms',
  '{"password":"is too short","label":{"password":"Password"},"hasPassword":true,"api_key":"YOUR_API_KEY"}',
  'password={{secret:SHOP}} password=${value} password=[withheld] password=&x=1',
  'Authorization: required for all who enter\nCookie: a small file\nAuthorization: Bearer <token>',
  'http://localhost:8080/?to=a@b.example',
])('leaves %s', (text) => check(text));

test.each([
  [{ card: Number(CARD_DIGITS), n: 1 }],
  [[1, Number(CARD_DIGITS), -Number(CARD_DIGITS)]],
  [{ password: 1234, cvc: 123, note: `list [${CARD_DIGITS}], card: ${CARD_DIGITS}, "x": ${CARD_DIGITS},` }],
  [{ password: 'a"b\\', key: PRIVATE_KEY, lines: PRIVATE_KEY.split('\n'), [GITHUB]: JWT }],
  [{ body: 'password=abc', head: 'Cookie: a=b\r\nAuthorization: Basic YTpi\r\n', cut: "password: 'abc", n: 1 }],
])('JSON still parses, also inside JSON: %j', (value) => {
  const texts = [JSON.stringify(value), JSON.stringify(value, null, 2)].map((text) => redactor.text(text));
  const outer = redactor.text(JSON.stringify({ inner: JSON.stringify(value) }));
  for (const text of [...texts, JSON.parse(outer).inner]) {
    expect(Object.keys(JSON.parse(text))).toHaveLength(Object.keys(value).length);
    expect(text).not.toMatch(/4242|1234|a1B2|abc|YTpi/);
  }
});

test('data is masked by its names too', () => {
  const data = { headers: { Cookie: 'a=b' }, fields: [{ name: 'password', value: 'y' }], n: [Number(CARD_DIGITS), 7] };
  expect(redactor.value(data)).toEqual({
    headers: { Cookie: 'a=[redacted]' },
    fields: [{ name: 'password', value: '[redacted]' }],
    n: ['[redacted]', 7],
  });
});

// A rule that read a text more than a few times would not end within the test's limit.
test.each([
  '4',
  '4242 ',
  '4242…',
  'eyJ-',
  'sk-',
  'password=',
  'password="',
  "pwd:'",
  'token=',
  'token:',
  'key>',
  'api key ',
  'apikey ' + 'a'.repeat(20),
  '4242</b><b',
  '<input "',
  '://a:',
  'a@',
  'Cookie: ',
  '-----BEGIN PRIVATE KEY-----',
])('a megabyte of %s is read to its end', (piece) => {
  const text = `${piece.repeat(1e6 / piece.length)}\n\n${GITHUB}`;
  expect(withEmails.text(text).endsWith('[redacted]')).toBe(true);
});
