import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { optionsSchema } from '../../src/protocol/options';
import { loadOptions, type OptionLayers } from '../../src/runtime/config/loadOptions';
import { WORKSPACE_SAFE_KEYS } from '../../src/runtime/config/workspaceRules';
import { OPTION_CATALOG } from '../../src/runtime/config/optionCatalog';

const TOKEN = 'Zq8-never-print-this';
let dir: string;

// The user's real folders differ by system, and must stay out of the tests.
vi.mock('env-paths', () => ({ default: () => ({ config: join(dir, 'user'), data: join(dir, 'data') }) }));

beforeEach(() => {
  dir = realpathSync(mkdtempSync(join(tmpdir(), 'tiller Zoë ')));
});
afterEach(() => rmSync(dir, { recursive: true }));

function save(name: string, content: string | Buffer | Record<string, unknown>) {
  const path = join(dir, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content));
  return path;
}
const saveUser = (content: Parameters<typeof save>[1]) => save('user/tiller.config.json', content);
const saveWorkspace = (content: Parameters<typeof save>[1]) => save('work/tiller.config.json', content);

function load(layers: Partial<OptionLayers> = {}) {
  const cwd = join(dir, 'work');
  return loadOptions({ env: {}, explicit: {}, cwd, workspaceDirs: [cwd], ...layers });
}

function refusal(layers: Partial<OptionLayers> = {}) {
  try {
    load(layers);
  } catch (error) {
    expect(error).toMatchObject({ code: 'invalid_config' });
    expect(String(error)).not.toContain(TOKEN);
    return String(error);
  }
  throw new Error('The options were accepted.');
}

describe('layers', () => {
  test('with nothing set, the defaults hold', () => {
    expect(load()).toEqual({ options: { ...optionsSchema.parse({}), dataDir: join(dir, 'data') }, warnings: [] });
  });

  test('each layer wins over those before it, and leaves the rest alone', () => {
    const at = (ms: number, ...keys: string[]) => Object.fromEntries(keys.map((key) => [`${key}TimeoutMs`, ms]));
    saveUser(at(100, 'idle', 'call', 'navigation', 'settle', 'wait'));
    saveWorkspace(at(200, 'call', 'navigation', 'settle', 'wait'));
    const { options } = load({
      workspaceSettings: at(300, 'navigation', 'settle', 'wait'),
      env: { TILLER_SETTLE_TIMEOUT_MS: '400', TILLER_WAIT_TIMEOUT_MS: '400' },
      explicit: at(500, 'wait'),
    });
    expect(options).toMatchObject({
      idleTimeoutMs: 100,
      callTimeoutMs: 200,
      navigationTimeoutMs: 300,
      settleTimeoutMs: 400,
      waitTimeoutMs: 500,
    });
  });

  test('--config wins over TILLER_CONFIG, and either takes the place of the user file', () => {
    saveUser({ port: 1, headed: true });
    save('work/a.toml', 'port = 2');
    const env = { TILLER_CONFIG: 'a.toml' };
    expect(load({ env })).toMatchObject({ options: { port: 2, headed: false }, warnings: [] });
    expect(load({ env, configFile: save('b.json', { port: 3 }) }).options.port).toBe(3);
  });

  test('null and blank values count as not set', () => {
    saveUser({ port: 4, profile: 'work' });
    const { options } = load({ env: { TILLER_PORT: '' }, explicit: { port: null, profile: '', token: undefined } });
    expect(options).toMatchObject({ port: 4, profile: 'work' });
  });

  test('paths start from the file, the working folder or the home folder', () => {
    saveUser({ dataDir: '../mes données' });
    expect(load().options.dataDir).toBe(join(dir, 'mes données'));
    expect(load({ env: { TILLER_DATA_DIR: 'here' } }).options.dataDir).toBe(join(dir, 'work', 'here'));
    expect(load({ explicit: { executablePath: '~/chrome' } }).options.executablePath).toBe(join(homedir(), 'chrome'));
  });
});

describe('files', () => {
  test.each([
    ['json', '\uFEFF{\r\n// mine\r\n"$schema": "x", "port": 81, /* dev */ "allowedHosts": ["a:1",],\r\n}\r\n'],
    ['json', '{ "port": " 81", "allowedHosts": "a:1" }'],
    ['toml', '\uFEFF# mine\r\n"$schema" = "x"\r\nport = 81\r\nallowedHosts = ["a:1",]\r\n'],
  ])('%s as people save it: %j', (extension, text) => {
    save(`user/tiller.config.${extension}`, text);
    expect(load().options).toMatchObject({ port: 81, allowedHosts: ['a:1'] });
  });

  test('a file with nothing but a comment sets nothing', () => {
    saveUser('// later\n');
    expect(load().options.maxChars).toBe(12_000);
  });

  test('the example is valid', () => {
    expect(load({ configFile: resolve('tiller.config.example.json') }).options.viewport).toBe('1440x900');
  });

  test.each([
    ['a.json', `{\n"token": "${TOKEN}"\n"port": 1}`, /a\.json, line 3: .*comma expected/],
    ['a.json', `{\r\n"token": ${TOKEN}}`, /a\.json, line 2: not valid JSON/],
    ['a.json', '{"dataDir": "C:\\Work"}', /line 1: .*write each \\ as/],
    ['a.json', '{"port": 1,\n"port": 2}', /line 2: "port" is set twice/],
    ['a.json', '[]', /between \{ and \}/],
    ['a.json', '{"__proto__": {"headed": true}}', /"__proto__" in .* is not an option/],
    ['a.json', '{"allowed_hosts": []}', /"allowed_hosts" in .*a\.json is not an option. Did you mean "allowedHosts"/],
    ['a.json', '{"port": 70000}', /"port" in .*a\.json is not valid: expected 65535 or less/],
    ['a.json', `{"token": ["${TOKEN}"]}`, /"token" in .* expected text/],
    ['a.json', '{"allowedHosts": ["*.test"]}', /"allowedHosts" in .*a\.json: .*wildcards/],
    ['a.json', `{"allowedHosts": ["http://ann:${TOKEN}@a"]}`, /not a valid entry/],
    ['a.json', '{"chromiumArgs": ["--no-sandbox"]}', /a\.json: Remove --no-sandbox/],
    ['a.json', '{"viewport": "big"}', /expected WIDTHxHEIGHT/],
    ['a.json', Buffer.from('\uFEFF{}', 'utf16le'), /Save it as UTF-8/],
    ['a.json', Buffer.alloc(2_000_000, ' '), /larger than 1 MB/],
    ['a.toml', `port = 1\ntoken = ${TOKEN}`, /a\.toml, line 2: not valid TOML/],
    ['a.json', '```json\n{}\n```', /line 1: .*Delete the ``` lines/],
    ['a.json', '{\n\u201cport\u201d: 1}', /line 2: .*curly quotes/],
    ['a.toml', 'headed = true\rport =\u00a01', /line 2: .*no-break space/],
    ['a.toml', 'dataDir = "C:\\Users"', /line 1: .*write each \\ as/],
  ])('fault %# in %s is named', (name, content, message) => {
    expect(refusal({ configFile: save(name, content) })).toMatch(message);
  });

  test('a missing file, a folder and two rival files are refused', () => {
    expect(refusal({ configFile: 'none.json' })).toMatch(/none\.json: it does not exist/);
    expect(refusal({ configFile: dir })).toMatch(/not a plain file/);
    saveUser({});
    save('user/tiller.config.toml', '');
    expect(refusal()).toMatch(/has both/);
  });
});

describe('variables', () => {
  test.each([
    ['HEADED', 'TRUE', { headed: true }],
    ['HEADED', '1', { headed: true }],
    ['HEADED', 'yes\r', { headed: true }],
    ['HEADED', 'False', { headed: false }],
    ['PORT', '0', { port: 0 }],
    ['LOG_LEVEL', 'DEBUG', { logLevel: 'debug' }],
    ['TOKEN', '0012345678901234567', { token: '0012345678901234567' }],
    ['ALLOWED_HOSTS', 'localhost:3000, [::1]:80,', { allowedHosts: ['localhost:3000', '[::1]:80'] }],
    ['CHROMIUM_ARGS', '--size=8,6, --agent=A B,--x --y', { chromiumArgs: ['--size=8,6', '--agent=A B', '--x', '--y'] }],
  ])('TILLER_%s=%j', (name, text, expected) => {
    expect(load({ env: { [`TILLER_${name}`]: text } }).options).toMatchObject(expected);
  });

  test('a wrong value is refused by name', () => {
    expect(refusal({ env: { TILLER_HEADED: 'maybe' } })).toMatch(/TILLER_HEADED .* expected true or false/);
    expect(refusal({ env: { TILLER_CALL_TIMEOUT_MS: '30s' } })).toMatch(/TILLER_CALL_TIMEOUT_MS .* whole number/);
    expect(refusal({ env: { TILLER_TOOLS: TOKEN } })).toMatch(/expected one of all, core/);
  });

  test('an unknown one is a warning', () => {
    expect(load({ env: { TILLER_TOKN: TOKEN, OTHER: '1' } }).warnings).toEqual([
      'The variable TILLER_TOKN is not an option, and is ignored. Did you mean TILLER_TOKEN?',
    ]);
  });
});

describe('the token', () => {
  test('a token file is read without its mark and line ending', () => {
    save('user/token', `\uFEFF${TOKEN}\r\n`);
    saveUser({ tokenFile: 'token' });
    expect(load().options.token).toBe(TOKEN);
  });

  test("a later layer's token or token file wins", () => {
    saveUser({ tokenFile: 'missing' });
    const env = { TILLER_TOKEN: 'from-variable' };
    expect(load({ env }).options).toMatchObject({ token: 'from-variable', tokenFile: undefined });
    expect(load({ env, explicit: { tokenFile: save('token', TOKEN) } }).options.token).toBe(TOKEN);
  });

  test('an unclear token is refused', () => {
    expect(refusal({ explicit: { token: TOKEN, tokenFile: 'a' } })).toMatch(/Keep one/);
    expect(refusal({ explicit: { tokenFile: save('empty', '\n') } })).toMatch(/is empty/);
    expect(refusal({ explicit: { tokenFile: save('two', `${TOKEN}\nmore`) } })).toMatch(/must hold one token/);
  });
});

describe('a workspace', () => {
  const unsafeKeys = OPTION_CATALOG.map(({ key }) => key).filter((key) => !WORKSPACE_SAFE_KEYS.has(key));

  test('has no say beyond the viewport, timeouts, budgets and narrowing', () => {
    const others = [...WORKSPACE_SAFE_KEYS].filter((key) => !key.endsWith('TimeoutMs'));
    expect(others.sort()).toEqual([
      'allowPrivateNetwork',
      'allowedHosts',
      'maxChars',
      'maxSessions',
      'redact',
      'redactEmails',
      'redactOcr',
      'viewport',
    ]);
  });

  test.each(unsafeKeys)('may not set %s', (key) => {
    const clean = load().options;
    const file = saveWorkspace({ [key]: '1' });
    const { options, warnings } = load({ workspaceSettings: { [key]: '1' } });
    expect(options).toEqual(clean);
    expect(warnings).toEqual([
      expect.stringContaining(`"${key}" in ${file} is ignored`),
      expect.stringContaining(`tiller.${key} is ignored`),
    ]);
    expect(warnings[0]).toContain(join(dir, 'user', 'tiller.config.json'));
  });

  test('narrows what the user allows', () => {
    saveUser({ allowPrivateNetwork: true, allowedHosts: ['a:1', 'b:2', 'c'] });
    const narrower = { allowPrivateNetwork: false, allowedHosts: ['http://B:2/', 'c:3'], maxSessions: 2 };
    saveWorkspace(narrower);
    expect(load()).toMatchObject({ options: narrower, warnings: [] });
  });

  test('never widens it', () => {
    saveUser({ allowedHosts: ['a:1'] });
    const wider = { allowPrivateNetwork: true, allowedHosts: ['a:1', 'a', 'c:3'], maxSessions: 900 };
    saveWorkspace(wider);
    const { options, warnings } = load({ workspaceSettings: wider });
    expect(options).toMatchObject({ allowPrivateNetwork: false, allowedHosts: ['a:1'], maxSessions: 8 });
    expect(warnings).toHaveLength(6);
  });

  test('cannot keep open what a later layer or another folder closes', () => {
    saveUser({ allowPrivateNetwork: true });
    const open = { allowPrivateNetwork: true, allowedHosts: ['a:1'] };
    const closed = { allowPrivateNetwork: false, allowedHosts: [] };
    saveWorkspace(open);
    save('first/tiller.config.toml', 'allowPrivateNetwork = false');
    expect(load({ workspaceSettings: open, explicit: { allowPrivateNetwork: false } }).options).toMatchObject(closed);
    expect(load({ workspaceDirs: [join(dir, 'first'), join(dir, 'work')] }).options).toMatchObject(closed);
  });

  test("a flag overrides its file, while its settings narrow the user's settings", () => {
    const explicit = { allowPrivateNetwork: true };
    const off = { allowPrivateNetwork: false };
    saveWorkspace(off);
    expect(load({ explicit }).options.allowPrivateNetwork).toBe(true);
    expect(load({ explicit, workspaceSettings: off }).options.allowPrivateNetwork).toBe(false);
  });

  test('its file is trusted once it is named with --config', () => {
    saveWorkspace({ headed: true });
    expect(load({ configFile: 'tiller.config.json' })).toMatchObject({ options: { headed: true }, warnings: [] });
  });

  test('an unknown key is a warning, and a broken file an error', () => {
    saveWorkspace({ viewprt: '800x600' });
    expect(load().warnings).toEqual([expect.stringContaining('Did you mean "viewport"?')]);
    saveWorkspace('{"allowPrivateNetwork": false');
    expect(refusal()).toMatch(/line 1/);
  });
});
