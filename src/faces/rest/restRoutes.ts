import { CRAWL_PLAN } from '../../commands/browserCrawl';
import type { Route } from '../http/face';

/** One route, and the command that it stands for. The OpenAPI document is derived from these and the registry. */
export interface RestRoute {
  readonly method: Route['method'];
  /** Each `:name` in it is the input field of that name. */
  readonly path: string;
  readonly command: string;
  /** The command's own title, unless the route is for one of its actions. */
  readonly summary?: string;
  /** Input that the route settles. */
  readonly fixed?: Readonly<Record<string, string>>;
  /** The rest of the input that has a meaning here: in the query, or for a POST in the body. By default all of it. */
  readonly takes?: readonly string[];
  readonly status?: 201 | 202;
  /** It answers with the file itself, of one of these types, unless JSON is asked for. */
  readonly fileTypes?: readonly string[];
}

const SESSION = '/v1/sessions/:session';
const TAB = `${SESSION}/tabs/:tab`;
const LISTING = ['after', 'find', 'maxChars', 'cursor'];

const post = (path: string, command: string): RestRoute => ({ method: 'POST', path, command });

const actionsOf =
  (command: string, field = 'action') =>
  (method: Route['method'], path: string, action: string, summary: string, takes?: string[]): RestRoute => {
    return { method, path, command, summary, takes, fixed: { [field]: action } };
  };
const session = actionsOf('browser_session');
const tab = actionsOf('browser_page');
const log = actionsOf('browser_inspect', 'kind');
const crawl = actionsOf('browser_crawl');

export const REST_ROUTES: readonly RestRoute[] = [
  post('/v1/markdown', 'quick_markdown'),
  post('/v1/snapshot', 'quick_snapshot'),
  post('/v1/content', 'quick_content'),
  post('/v1/accessibility-tree', 'quick_accessibility_tree'),
  post('/v1/links', 'quick_links'),
  { ...post('/v1/screenshot', 'quick_screenshot'), fileTypes: ['image/png', 'image/jpeg'] },
  { ...post('/v1/pdf', 'quick_pdf'), fileTypes: ['application/pdf'] },
  post('/v1/search', 'browser_search'),
  post('/v1/research', 'browser_research'),

  {
    ...crawl('POST', '/v1/crawl', 'start', 'Start a crawl', [...CRAWL_PLAN, 'waitMs', 'list', 'maxChars']),
    status: 202,
  },
  crawl('GET', '/v1/crawl/:id', 'status', "A crawl's state, and its pages so far", [
    'waitMs',
    'list',
    'cursor',
    'maxChars',
  ]),
  crawl('DELETE', '/v1/crawl/:id', 'cancel', 'Cancel a crawl, and keep what it has read', []),

  {
    ...session('POST', '/v1/sessions', 'create', 'Make a session', [
      'profile',
      'headed',
      'source',
      'incognito',
      'allow',
      'deny',
    ]),
    status: 201,
  },
  session('GET', '/v1/sessions', 'list', 'List the sessions', []),
  session('GET', SESSION, 'info', 'One session, with its cdpUrl', []),
  session('DELETE', SESSION, 'close', 'Close a session, and delete its files', []),

  { ...tab('POST', `${SESSION}/tabs`, 'open', 'Open a tab', ['url', 'allow', 'deny']), status: 201 },
  tab('GET', `${SESSION}/tabs`, 'list', 'List the tabs', []),
  { method: 'GET', path: TAB, command: 'browser_snapshot' },
  tab('DELETE', TAB, 'close', 'Close a tab', []),
  post(`${TAB}/navigate`, 'browser_navigate'),
  post(`${TAB}/act`, 'browser_act'),
  post(`${TAB}/evaluate`, 'browser_evaluate'),
  log('GET', `${TAB}/console`, 'console', 'Console messages and exceptions', [...LISTING, 'level']),
  log('GET', `${TAB}/network`, 'network', 'Requests', [...LISTING, 'method', 'status', 'type']),
  log('GET', `${TAB}/network/:id`, 'request', 'One request, with its headers and body', ['maxChars', 'cursor']),
  log('GET', `${TAB}/downloads`, 'downloads', "The session's downloads", LISTING),

  { method: 'GET', path: '/v1/whoami', command: 'quick_whoami' },

  { ...post('/v1/stop', 'stop_agents'), takes: [] },
  { ...post('/v1/resume', 'resume_agents'), takes: [] },
  { method: 'GET', path: '/v1/audit', command: 'audit_list' },
  { method: 'GET', path: '/v1/audit/verify', command: 'audit_verify', takes: [] },
];
