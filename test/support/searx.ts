import { spawn } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { freePorts } from './freePorts';

/** Whole settings, with none of searx's own engines: it can contact nothing but the one given. */
function settingsFor(port: number, engineUrl: string) {
  const engine = {
    name: 'own',
    shortcut: 'own',
    engine: 'json_engine',
    categories: 'general',
    enable_http: true,
    search_url: `${engineUrl}?q={query}`,
    results_query: 'results',
    url_query: 'url',
    title_query: 'title',
    content_query: 'content',
  };
  return {
    general: { debug: false, instance_name: 'searx' },
    brand: {},
    // A failure of the engine is not held against it in the next test.
    search: { safe_search: 0, autocomplete: '', default_lang: '', ban_time_on_fail: 0, max_ban_time_on_fail: 0 },
    server: {
      port,
      bind_address: '127.0.0.1',
      secret_key: 'only-for-tests',
      base_url: false,
      image_proxy: false,
      http_protocol_version: '1.0',
      method: 'GET',
    },
    ui: {
      static_path: '/usr/share/python3-searx/static',
      templates_path: '/usr/share/python3-searx/templates',
      default_theme: 'simple',
      default_locale: '',
    },
    outgoing: { request_timeout: 20, useragent_suffix: '' },
    engines: [engine],
    locales: { en: 'English' },
    doi_resolvers: { none: 'http://127.0.0.1/' },
    default_doi_resolver: 'none',
  };
}

/** Debian's searx on loopback. Its engine answers `?q=` with `{ results: [{ url, title, content }] }`. */
export async function startSearx(engineUrl: string) {
  const folder = await mkdtemp(join(tmpdir(), 'tiller-searx-'));
  const [port] = await freePorts(1);
  const settingsPath = join(folder, 'settings.yml');
  await writeFile(settingsPath, JSON.stringify(settingsFor(port, engineUrl)));
  const env = { PATH: process.env.PATH, SEARX_SETTINGS_PATH: settingsPath };
  const child = spawn('searx-run', { env, cwd: folder, stdio: ['ignore', 'ignore', 'pipe'] });
  let log = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => (log += text));
  child.on('error', (error) => (log += `${error.message}. Install it: sudo apt-get install searx`));
  const ended = new Promise((resolve) => child.on('close', resolve));
  const close = async () => {
    child.kill();
    await ended;
    await rm(folder, { recursive: true, force: true });
  };

  const origin = `http://127.0.0.1:${port}`;
  while (!(await fetch(`${origin}/healthz`).catch(() => undefined))?.ok) {
    if (child.exitCode !== null || child.signalCode !== null) {
      await close();
      throw new Error(`searx did not start: ${log}`);
    }
    await delay(100);
  }
  return { origin, close };
}
