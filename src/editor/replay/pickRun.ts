import { basename } from 'node:path';
import * as vscode from 'vscode';
import { PERSON } from '../../protocol/caller';
import { shorten } from '../../protocol/shorten';
import { startingAt } from '../../recording/playable';
import { recordOf } from '../../recording/sessionRecord';
import { readRunFile } from '../../store/runFile';
import type { Run } from '../../store/runFormat';
import type { Workbench } from '../actions/action';
import { withProgress } from '../actions/asPerson';
import { pickOne, sessionOfRow, type Choice } from '../actions/pickTarget';
import { sessionFacts, sessionName, tabName } from '../labels';
import { notify } from '../notify';
import { count, withoutIcons } from '../plainText';

export const RUN_FILE_ENDING = '.tiller.json';
const MAX_FILES = 100;
const MAX_NAME_LENGTH = 60;

export interface PickedRun {
  name: string;
  /** A file is read anew each time, since the person may edit it. */
  load: () => Promise<Run>;
  /** The values that its session still has for its placeholders. */
  secrets: Map<string, string>;
}

type Source = { session: string } | { file: string };

/** The run of the row's session or of the explorer's file, else the only run, else the one that the person picks. */
export async function pickRun(
  workbench: Workbench,
  row: unknown,
  title: string,
  offersFiles: boolean,
): Promise<PickedRun | undefined> {
  const given = row instanceof vscode.Uri ? { file: row.fsPath } : sessionOfRow(row);
  const choices = given ? [] : [...sessionChoices(workbench), ...(offersFiles ? await fileChoices() : [])];
  if (!given && choices.length === 0) {
    notify('information', 'There is no run yet. Whatever you or an agent do in a page is recorded.');
  }
  const source = given ?? (await pickOne(title, choices));
  if (!source) return undefined;
  if ('file' in source) {
    return { name: basename(source.file), load: () => readRunFile(source.file), secrets: new Map() };
  }

  const { runs } = await (await workbench.runtime.require()).start();
  const recorded = await withProgress('Reading the run', () => runs.get(PERSON, source.session, true));
  const run = startingAt(recorded);
  const secrets = [...recorded.secrets].flatMap(([name, { value }]) => (value ? [[name, value] as const] : []));
  const name = shorten(run.title ?? `session ${source.session}`, MAX_NAME_LENGTH);
  return { name, load: () => Promise.resolve(run), secrets: new Map(secrets) };
}

function sessionChoices({ runtime }: Workbench): Choice<Source>[] {
  const open = runtime.sessions.flatMap((session) => {
    const { entries, isReplay } = recordOf(session);
    if (isReplay || entries.lastId === 0) return [];
    return {
      label: withoutIcons(sessionName(session)),
      description: `${sessionFacts(session)} · ${count(entries.lastId, 'step')}`,
      detail: withoutIcons(session.tabs.map(tabName).join(', ')),
      value: { session: session.id },
    };
  });
  const runs = runtime.state.phase === 'ready' ? runtime.state.held.current?.runs : undefined;
  const closed = (runs?.closed(PERSON) ?? []).map(({ id, creator, run }) => ({
    label: withoutIcons(shorten(creator.name, MAX_NAME_LENGTH)),
    description: `${id} · ${count(run.steps.length, 'step')} · closed`,
    detail: withoutIcons(run.title ?? ''),
    value: { session: id },
  }));
  return [...open, ...closed];
}

async function fileChoices(): Promise<Choice<Source>[]> {
  if (!vscode.workspace.isTrusted) return [];
  const files = await vscode.workspace.findFiles(`**/*${RUN_FILE_ENDING}`, '**/node_modules/**', MAX_FILES);
  return files.map((file) => ({
    label: withoutIcons(basename(file.fsPath)),
    description: withoutIcons(vscode.workspace.asRelativePath(file)),
    value: { file: file.fsPath },
  }));
}
