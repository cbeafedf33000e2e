import { passwordsOf } from '../browser/actions/filledPasswords';
import { REDACTED } from '../policy/redaction/spans';
import { holdsToken } from '../policy/secretWords';
import { TEXT_KEYS, type FoundQuery } from '../protocol/locator';
import { shorten } from '../protocol/shorten';
import { steadyPart } from '../protocol/volatileText';
import type { Run, RunCheck, RunLocator, RunSettings, RunStep, RunText } from '../store/runFormat';
import type { Entry, Secret, SeenCheck } from './entry';
import { Placeholders } from './placeholders';
import type { SessionRecord } from './sessionRecord';
import { vaultNameOf } from './vaultPlaceholders';

/** Tiller's own words, which a secret may happen to be. */
const RUNS_OWN_FIELDS = new Set(['format', 'action', 'by', 'way', 'expect', 'outcome', 'at', 'is', 'role', 'secret']);

const MAX_TITLE_LENGTH = 200;
/** These words are HTML's own, though somebody's password may be one of them. */
const PLAIN_MARKUP = /^[a-z\d]+(\[type="[a-z-]+"\])?$/;

/** A session's record with no secret in it. */
export interface Recorded {
  run: Run;
  /** Where each step's tab was before it, by the step's number. */
  pages: Map<number, RunText>;
}

/** `secrets` has the values of the placeholders. It must not outlive the session, unless the person asks for that. */
export function toRun(record: SessionRecord): Recorded & { secrets: Map<string, Secret> } {
  const { session, entries, unrecorded } = record;
  const placeholders = new Placeholders(secretsOf(record), session.redactor);
  // These go first, so that no other placeholder takes one of their names.
  for (const secret of vaultSecretsOf(record)) placeholders.byName.set(secret.label, secret);
  const ended = entries.after(0).filter(({ outcome }) => outcome !== undefined);
  // Addresses go first, since a page may repeat the secrets that are found in them.
  const addresses = new Map(ended.map((entry) => [entry, addressOf(entry, placeholders)]));
  const steps = ended.map((entry) => stepOf(entry, addresses.get(entry), placeholders, record.observer.ticking));
  const run: Run = {
    format: 'tiller-run',
    version: 1,
    title: record.title && shorten(placeholders.hide(record.title), MAX_TITLE_LENGTH),
    viewport: session.options.viewport,
    dropped: entries.dropped || undefined,
    unrecorded: unrecorded.size > 0 ? [...unrecorded] : undefined,
    steps,
  };
  const pages = new Map(ended.map(({ id, page }) => [id, session.secrets.maskTexts(placeholders.url(page))]));
  return { run: session.secrets.maskTexts(run, RUNS_OWN_FIELDS), pages, secrets: placeholders.byName };
}

/** They count as the person's, so that no agent's replay enters one anywhere but through the vault. */
function vaultSecretsOf({ session }: SessionRecord): Secret[] {
  return session.secrets.all.map(({ name, value }) => ({ label: name, value, isPersons: true }));
}

function secretsOf(record: SessionRecord): Secret[] {
  const { session, secrets } = record;
  const { token } = session.options;
  const agents = [...passwordsOf(session), ...(token ? [token] : [])];
  return [
    ...vaultSecretsOf(record),
    ...secrets,
    ...session.control.typed.lines.map((value) => ({ label: 'typed', value, isPersons: true })),
    // The owner's token is the person's too, so that no agent's replay types it.
    ...agents.map((value) => ({ label: 'password', value, isPersons: value === token })),
  ];
}

function addressOf({ action, value = '' }: Entry, placeholders: Placeholders): RunText | undefined {
  const isAddress = action === 'navigate' || (action === 'upload' && /^https?:\/\/\S+$/i.test(value));
  return isAddress ? placeholders.url(value) : undefined;
}

function stepOf(
  entry: Entry,
  address: RunText | undefined,
  placeholders: Placeholders,
  ticking: ReadonlySet<string>,
): RunStep {
  const { id, action, tab, by, outcome = 'ok', secret, startedAt, endedAt = startedAt } = entry;
  const endsWithEnter = action === 'type' && entry.value?.endsWith('\n');
  const hidden = secret && [placeholders.of(secret), ...(endsWithEnter ? ['\n'] : [])];
  // It is not known what a refused step's value was meant for.
  const keepsValue = outcome === 'ok' || entry.description !== undefined || entry.hadSentInput || isSearch(entry);
  const checks = [entry.expected ?? [], entry.checks.filter(({ shape = '' }) => !ticking.has(shape))].flat();
  const written = checks.flatMap((check) => checkOf(check, tab, placeholders) ?? []);
  const requests = entry.requests.map((request) => ({ ...request, url: placeholders.place(request.url) }));
  const url = entry.url && placeholders.place(entry.url);
  return {
    number: id,
    action,
    tab,
    by,
    target: entry.target && locatorOf(entry.target, placeholders, id),
    position: entry.position,
    to: entry.to && locatorOf(entry.to, placeholders, id),
    toPosition: entry.toPosition,
    unreachable: entry.unreachable || undefined,
    value: (action !== 'dialog' && hidden) || (address ?? (keepsValue ? valueOf(entry, placeholders) : undefined)),
    promptText:
      entry.promptText === undefined || !keepsValue ? undefined : (hidden ?? placeholders.text(entry.promptText)),
    base64: outcome === 'ok' ? entry.base64 : undefined,
    expect: entry.expect,
    timeoutMs: entry.timeoutMs,
    way: entry.way,
    settings: entry.settings && settingsOf(entry.settings, placeholders),
    outcome,
    at: new Date(startedAt).toISOString(),
    ms: endedAt - startedAt,
    url: url === placeholders.place(entry.page) ? undefined : url,
    opens: entry.opens,
    download: entry.download && placeholders.hide(entry.download),
    checks: distinct(written),
    exceptions: distinct(entry.exceptions.map((text) => placeholders.hide(text))),
    requests: distinct(requests),
  };
}

function isSearch({ action, expect }: Entry): boolean {
  return (action === 'wait' || action === 'assert') && expect !== 'value';
}

function valueOf(entry: Entry, placeholders: Placeholders): RunText | undefined {
  const { action, value, id } = entry;
  if (value === undefined || vaultNameOf(entry) !== undefined) return value;
  // These are Tiller's own words, which somebody may have typed too.
  if (/^(click|dblclick|press|scroll|dialog)$/.test(action)) return value;
  const text = placeholders.text(value, action === 'select' ? id : undefined);
  return isSearch(entry) && typeof text === 'string' ? steadyPart(text) || text : text;
}

function locatorOf(queries: FoundQuery[], placeholders: Placeholders, step?: number): RunLocator {
  return queries.map(({ whole, ...query }) => {
    const isCutSecret = whole !== undefined && typeof placeholders.text(whole, step) !== 'string';
    const texts = TEXT_KEYS.flatMap((key) => {
      const text = query[key];
      if (text === undefined || (key === 'css' && PLAIN_MARKUP.test(text))) return [];
      const isTheCutOne = isCutSecret && (key === 'hasText' || query.hasText === undefined);
      return [[key, placeholders.shown(isTheCutOne ? whole : text, step)] as const];
    });
    return { ...query, ...Object.fromEntries(texts) };
  });
}

/** A check may repeat what a person entered in a step, but no other secret. */
function checkOf(
  { target, is, value, tab }: SeenCheck,
  stepsTab: string,
  placeholders: Placeholders,
): RunCheck | undefined {
  const texts = [value, ...target.flatMap((query) => [query.whole, ...TEXT_KEYS.map((key) => query[key])])];
  // The page shows something else than the reading that the check was made from.
  if (texts.some((text) => text?.includes(REDACTED))) return undefined;
  const secrets = texts.flatMap((text) => (text === undefined ? [] : placeholders.secretsIn(text)));
  if (secrets.some(({ isPersons, step }) => !isPersons || step === undefined)) return undefined;
  if (texts.some((text) => text !== undefined && holdsToken(text) && !target.some(({ whole }) => whole === text))) {
    return undefined;
  }
  return {
    tab: tab === stepsTab ? undefined : tab,
    target: locatorOf(target, placeholders),
    is,
    value: value === undefined ? undefined : placeholders.shown(value),
  };
}

/** Any header may be a key. */
function settingsOf(settings: RunSettings, placeholders: Placeholders): RunSettings {
  const hide = (label: string, value: RunText): RunText =>
    typeof value === 'string' ? [placeholders.of({ label, value, isPersons: false })] : value;
  const { headers, credentials, origin } = settings;
  return {
    ...settings,
    origin: origin && URL.parse(origin)?.origin,
    headers: headers?.map(({ name, value }) => ({ name, value: hide(name, value) })),
    credentials: credentials && { username: credentials.username, password: hide('password', credentials.password) },
  };
}

function distinct<Item>(items: Item[]): Item[] | undefined {
  return items.length > 0 ? [...new Map(items.map((item) => [JSON.stringify(item), item])).values()] : undefined;
}
