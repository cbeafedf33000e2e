/** What an entry says. It is for names and kinds: no field may hold a typed value, a page's text or a URL's path. */
export interface AuditFacts {
  /** Such as `call`, `reach`, `refusal`, `approval`, `cdp`, `stop` or `resume`. */
  event: string;
  /** The name of the token, never the token. */
  token?: string | undefined;
  /** What the client calls itself. */
  caller?: string | undefined;
  command?: string | undefined;
  /** Which of the command's fixed choices was asked for. */
  action?: string | undefined;
  /** The kind of each step. */
  steps?: string[] | undefined;
  session?: string | undefined;
  tab?: string | undefined;
  /** Of the page that the tab shows. */
  origin?: string | undefined;
  /** The origin that was asked for. */
  target?: string | undefined;
  /** The host that an approval was for. */
  site?: string | undefined;
  /** An error's code, or a decision. */
  outcome?: string | undefined;
}

export interface AuditEntry extends AuditFacts {
  v: number;
  /** Counts from 1, over all files. */
  seq: number;
  /** In ISO 8601. */
  at: string;
  /** Of a `rotation`: the number of the file that it begins, and of the oldest that is kept. */
  file?: number | undefined;
  oldestFile?: number | undefined;
  prev: string;
  hash: string;
}

export interface AuditProblem {
  kind: 'edited' | 'removed' | 'reordered' | 'cut_off' | 'head' | 'absent';
  /** Its name in the data folder. */
  file: string;
  line?: number | undefined;
  message: string;
}

export interface AuditVerdict {
  isWhole: boolean;
  entries: number;
  last?: Pick<AuditEntry, 'seq' | 'hash'> | undefined;
  /** The first of them. */
  problems: AuditProblem[];
  problemCount: number;
}

export function describeProblem({ file, line, message }: AuditProblem): string {
  return `${file}${line === undefined ? '' : `, line ${line}`}: ${message}`;
}

export type Who = Pick<AuditFacts, 'token' | 'caller'>;

export function whoOf({ caller, token }: Who): string {
  const needsToken = caller !== undefined && token !== undefined && !caller.endsWith(`(${token})`);
  return needsToken ? `${caller} (${token})` : (caller ?? token ?? '');
}

export function whatOf({ event, command, action, steps = [], outcome }: AuditFacts): string {
  const words = [event === 'call' ? undefined : event, command, action, steps.join(', '), outcome];
  return words.filter(Boolean).join(' ');
}

export function whereOf({ session, tab, origin, site, target = site }: AuditFacts): string {
  const place = [session, tab].filter(Boolean).join('/');
  return [place, origin, target && `→ ${target}`].filter(Boolean).join(' ');
}

export function describeEntry(entry: AuditEntry): string {
  return [entry.seq, entry.at, whoOf(entry), whatOf(entry), whereOf(entry)].filter(Boolean).join('  ');
}

export function describeVerdict({ isWhole, entries, last, problems, problemCount }: AuditVerdict): string {
  if (isWhole) {
    const end = last ? ` The last is number ${last.seq}, with the hash ${last.hash}.` : '';
    return `The audit log is whole: ${entries} ${entries === 1 ? 'entry' : 'entries'}.${end}`;
  }
  const more = problemCount > problems.length ? [`And ${problemCount - problems.length} more.`] : [];
  return ['The audit log is not whole.', ...problems.map(describeProblem), ...more].join('\n');
}
