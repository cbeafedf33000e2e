import { buffer } from 'node:stream/consumers';
import type { DrawerHost } from './drawer';

export const MARKUP = '<img src=x class=injected>';
export const ORDER = `{"item":"Bob's $(echo rope) \`echo tar\`","note":"${MARKUP}"}`;
export const COOKIE = 'visit=abc123';

const SCRIPT = `function weigh() { console.warn('Heavy load'); }
function pay() { throw new TypeError('No card'); }
function checkOut() { pay(); }
console.debug('Starting');
console.log('Cart', ${JSON.stringify(MARKUP)});
weigh();
setTimeout(checkOut);`;

interface Received {
  method?: string;
  url?: string;
  cookie?: string;
  note?: string | string[];
  body: string;
}

/** Opens a page that makes a request of each outcome, and logs at each level. */
export async function openShop({ site, forbidden, call }: DrawerHost) {
  const orders: Received[] = [];
  site.route('/order', async (request, response) => {
    const { method, url, headers } = request;
    orders.push({ method, url, cookie: headers.cookie, note: headers['x-note'], body: `${await buffer(request)}` });
    response.writeHead(201, { 'content-type': 'application/json', 'x-shop': MARKUP });
    response.end(`{"id":12345678901234567890,"note":"${MARKUP}"}`);
  });
  site.route('/shop.js', (_request, response) => response.setHeader('content-type', 'text/javascript').end(SCRIPT));
  site.route('/logo.bin', (_request, response) => response.end(Buffer.from([0, 255, 254, 1])));
  site.route('/moved', (_request, response) => response.writeHead(302, { location: '/missing' }).end());

  const order = JSON.stringify({ method: 'POST', headers: { 'x-note': `it's "$HOME"` }, body: ORDER });
  const url = site.page(
    `<title>Shop</title><link rel="icon" href="data:,"><h1>Rope shop</h1><p>Ten metres of manila.</p>
    <button>Buy</button><script src="/shop.js"></script>
    <script>
      const ask = (...request) => fetch(...request).then((reply) => reply.arrayBuffer(), () => {});
      (async () => {
        await ask('/order?size[]=10&tag={a}', ${order});
        for (const url of ['/logo.bin', '/moved', '${forbidden.origin}/tracker']) await ask(url);
        document.body.append('All asked');
      })();
    </script>`,
    { 'set-cookie': `${COOKIE}; HttpOnly` },
  );
  await call('browser_page', { action: 'open', url });
  await call('browser_act', { steps: [{ action: 'wait', value: 'All asked' }] });
  return { orders };
}
