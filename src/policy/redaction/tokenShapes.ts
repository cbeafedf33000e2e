import { matchAt, scan, startsWord, type Span } from './spans';

interface Shape {
  /** The source of a pattern, with no capturing group. */
  prefix: string;
  /** The fewest characters after the prefix. */
  length: number;
  /** What follows the prefix. It never fails, so nothing is read twice. */
  body?: RegExp;
  /** For a prefix that ordinary words have too. */
  fits?: RegExp;
}

const LETTERS_AND_DIGITS = /[A-Za-z\d]*/y;
/** Markdown puts a backslash before some underscores. */
const WORD = /[\w-]*(?:\\_[\w-]*){0,20}/y;
const DOTTED_WORD = /[\w-]*(?:(?:\\_|\.(?=[\w\\-]))[\w-]*){0,20}/y;
const PATH = /[\w/-]*/y;
/** No slug or class name: it has a digit, and a capital or a long unbroken run. */
const GENERATED = /^(?=\D*\d)(?:[^A-Z]*[A-Z]|.{0,20}[a-z\d]{20})/;

const SHAPES: Shape[] = [
  // JSON web tokens.
  { prefix: 'eyJ', length: 20, body: DOTTED_WORD, fits: /^[^.]{8,}\.(?:eyJ|[^.]*\.)/ },
  // GitHub and GitLab.
  { prefix: 'gh[pousr]_', length: 30, body: DOTTED_WORD },
  { prefix: 'github_pat_', length: 30 },
  { prefix: 'gl(?:pat|dt|rt|ptt)-', length: 20, body: DOTTED_WORD, fits: GENERATED },
  // AWS.
  { prefix: 'A[KS]IA', length: 16, body: LETTERS_AND_DIGITS, fits: /^[A-Z\d]{16}$/ },
  // Slack.
  { prefix: 'x(?:ox[abeoprs]|app)-', length: 16, fits: /^\d/ },
  { prefix: String.raw`hooks\.slack\.com/(?:services|workflows|triggers)/`, length: 30, body: PATH },
  // Stripe. Its publishable keys are no secret.
  { prefix: '[sr]k_(?:live|test)_', length: 16, body: LETTERS_AND_DIGITS },
  { prefix: 'whsec_', length: 24 },
  // Google.
  { prefix: 'AIza', length: 30 },
  { prefix: String.raw`ya29\.`, length: 20, body: DOTTED_WORD },
  { prefix: 'GOCSPX-', length: 20 },
  // Anthropic, OpenAI and those who follow them.
  { prefix: 'sk-(?:ant|proj|svcacct|admin)-', length: 24 },
  { prefix: 'sk-', length: 30, fits: GENERATED },
  // npm, PyPI, Docker Hub and Hugging Face.
  { prefix: 'npm_', length: 36, body: LETTERS_AND_DIGITS },
  { prefix: 'pypi-AgE', length: 40 },
  { prefix: 'dckr_pat_', length: 20 },
  { prefix: 'hf_', length: 34, body: LETTERS_AND_DIGITS },
  // SendGrid, Shopify, DigitalOcean and HashiCorp Vault.
  { prefix: String.raw`SG\.`, length: 60, body: DOTTED_WORD, fits: /^[^.]{20,24}\./ },
  { prefix: 'shp(?:at|ca|pa|ss)_', length: 32, body: LETTERS_AND_DIGITS },
  { prefix: 'do[opr]_v1_', length: 64, body: LETTERS_AND_DIGITS },
  { prefix: String.raw`hvs\.`, length: 24, fits: GENERATED },
];

const PREFIX = new RegExp(SHAPES.map(({ prefix }) => prefix).join('|'), 'g');
const WHOLE_PREFIXES = SHAPES.map(({ prefix }) => new RegExp(`^(?:${prefix})$`));
/** Of a token that a reply has cut short, this much is worth hiding. */
const MIN_CUT_LENGTH = 5;

/** Tokens that are known by how their issuers write them. */
export function findTokens(text: string, found: Span[]): void {
  scan(PREFIX, text, ({ 0: prefix, index: start }) => {
    const shape = startsWord(text, start) && SHAPES[WHOLE_PREFIXES.findIndex((whole) => whole.test(prefix))];
    if (!shape) return start;
    const body = matchAt(shape.body ?? WORD, text, start + prefix.length)?.[0] ?? '';
    const end = start + prefix.length + body.length;
    const isWhole = body.length >= shape.length && (shape.fits?.test(body) ?? true);
    const isCut = text[end] === '…' && body.length >= MIN_CUT_LENGTH && /[A-Z\d]/.test(body);
    if (!isWhole && !isCut) return end;
    found.push({ start, end });
    // Chromium's preview of an object leaves out the middle of a long string.
    const tail = (text[end] === '…' && matchAt(DOTTED_WORD, text, end + 1)?.[0]) || '';
    if (tail) found.push({ start: end, end: end + 1 + tail.length });
    return end + tail.length;
  });
}

const KEY_START = /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g;
const KEY_RUN = /\\[nrt]|((?:[A-Za-z\d+/=]|\\\/)+)/g;
const BLANK = /^(?:\s|\\+[nrt])*$/;
const MAX_KEY_LENGTH = 20_000;
const MIN_KEY_LINE = 20;

/** The base64 of a private key's block. What is between its lines stays unless it is blank, as it may be JSON or HTML. */
export function findPrivateKeys(text: string, found: Span[]): void {
  if (!text.includes('PRIVATE KEY')) return;
  scan(KEY_START, text, (opening) => {
    const from = opening.index + opening[0].length;
    const dashes = text.indexOf('-----', from);
    const to = Math.min(dashes < 0 ? text.length : dashes, from + MAX_KEY_LENGTH);
    const isClosed = text.startsWith('-----END', to);
    let line: Span | undefined;
    for (const { 1: run, index } of text.slice(from, to).matchAll(KEY_RUN)) {
      if (run === undefined) continue;
      const span = { start: from + index, end: from + index + run.length };
      const follows = line !== undefined && BLANK.test(text.slice(line.end, span.start));
      const isLine = run.length >= MIN_KEY_LINE || text[span.end] === '…';
      if (isLine || follows) found.push(line && follows ? { start: line.start, end: span.end } : span);
      else if (!isClosed) break;
      line = isLine ? span : undefined;
    }
    return to;
  });
}
