import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import express from 'express';
import { APPS_DIR } from './installApps.mjs';
import { libraryApi } from './libraryApi.mjs';

const PAGES_DIR = fileURLToPath(new URL('pages', import.meta.url));

/** Serves the apps and a fresh API on loopback, lends the origin and the API's state, and closes. */
export async function withSite(use) {
  const { router, library } = libraryApi();
  const app = express();
  app.use('/api', router);
  app.use('/npm', express.static(APPS_DIR));
  app.use(express.static(PAGES_DIR));
  const server = app.listen(0, '127.0.0.1');
  await once(server, 'listening');
  try {
    return await use({ origin: `http://127.0.0.1:${server.address().port}`, library });
  } finally {
    server.close().closeAllConnections();
  }
}
