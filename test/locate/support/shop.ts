import { readFileSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import type { AddressInfo } from 'node:net';
import { join, resolve } from 'node:path';
import react from '@vitejs/plugin-react';
import { build, createServer, mergeConfig, preview, type Connect, type InlineConfig, type Plugin } from 'vite';

const SHOP = resolve('test/locate/support/shop');

/** `file:line` of the first line of one of the shop's files that holds the text. */
export function lineOf(file: string, text: string): string {
  const lines = readFileSync(join(SHOP, file), 'utf8').split('\n');
  const index = lines.findIndex((line) => line.includes(text));
  if (index < 0) throw new Error(`${file} does not hold ${text}`);
  return `${file}:${index + 1}`;
}

/** Where the shop's three faults are. "Apply coupon" throws, "Check out" gets a 422, and the banner is too wide. */
export const BUGS = {
  thrown: lineOf('src/pricing.js', 'coupon.percent'),
  thrownFrom: lineOf('src/Cart.jsx', 'discounted(total'),
  request: lineOf('src/api.js', 'fetch('),
  requestFrom: lineOf('src/Cart.jsx', 'await post('),
  overflow: lineOf('src/shop.css', 'min-width'),
  overflowRule: lineOf('src/shop.css', '.banner'),
};

/** An order needs `items`, and the shop sends `products`. */
const takeOrder: Connect.NextHandleFunction = (request, response) => {
  let body = '';
  request.on('data', (chunk) => (body += chunk));
  request.on('end', () => {
    const isValid = body.includes('"items"');
    response.writeHead(isValid ? 200 : 422, { 'content-type': 'application/json' });
    response.end(JSON.stringify(isValid ? { order: 1 } : { error: 'items is required' }));
  });
};

const orders: Plugin = {
  name: 'orders',
  configureServer: ({ middlewares }) => void middlewares.use('/api/orders', takeOrder),
  configurePreviewServer: ({ middlewares }) => void middlewares.use('/api/orders', takeOrder),
};

/** Serves a project with Vite: by its dev server, or as a minified build with maps. */
export async function serveWithVite(folder: string, mode: 'dev' | 'build', extra: InlineConfig = {}) {
  const listen = { host: '127.0.0.1', port: 0 };
  const own = { root: folder, configFile: false, logLevel: 'error', server: listen, preview: listen };
  const cacheDir = join(folder, 'node_modules/.vite');
  const config: InlineConfig = mergeConfig({ ...own, cacheDir, build: { sourcemap: true } }, extra);
  // Vite goes by this, which the test runner sets, to choose between a library's builds.
  const { NODE_ENV } = process.env;
  process.env.NODE_ENV = mode === 'dev' ? 'development' : 'production';
  try {
    if (mode === 'build') await build(config);
    const server = mode === 'dev' ? await (await createServer(config)).listen() : await preview(config);
    const { port } = server.httpServer?.address() as AddressInfo;
    return { url: `http://127.0.0.1:${port}${config.base ?? '/'}`, folder, close: () => server.close() };
  } finally {
    process.env.NODE_ENV = NODE_ENV;
  }
}

/** Copies the React shop into a folder, such as a runtime's root, and serves it. */
export async function startShop(folder: string, mode: 'dev' | 'build') {
  await cp(SHOP, folder, { recursive: true });
  const alias = { react: resolve('node_modules/react19'), 'react-dom': resolve('node_modules/react-dom19') };
  return serveWithVite(folder, mode, { plugins: [react(), orders], resolve: { alias } });
}
