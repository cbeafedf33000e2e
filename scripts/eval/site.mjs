import { fileURLToPath } from 'node:url';
import express from 'express';
import { withListener } from '../withListener.mjs';
import { APPS_DIR } from './installApps.mjs';
import { libraryApi } from './libraryApi.mjs';

const PAGES_DIR = fileURLToPath(new URL('pages', import.meta.url));

/** Serves the apps and a fresh API on loopback, lends the origin and the API's state, and closes. */
export function withSite(use) {
  const { router, library } = libraryApi();
  const app = express();
  app.use('/api', router);
  app.use('/npm', express.static(APPS_DIR));
  app.use(express.static(PAGES_DIR));
  return withListener(app, (origin) => use({ origin, library }));
}
