import { ignoreCdpError } from '../../cdp/cdpSession';
import { TillerError } from '../../protocol/errors';
import { stepGuardOf } from '../approvals/stepGuard';
import type { FileChooser } from '../tab';
import type { Target } from '../target';
import { dropFiles } from './drop';
import { giveFiles } from './giveFiles';
import { locate, noted, patiently, reach } from './locate';
import { clickOn } from './mouse';
import type { StepContext, StepResult } from './step';
import { notesOf } from './stepNotes';
import { filesToUpload } from './uploadFiles';

const FILE_ROLES = new Set(['file']);
const CHOOSER_MS = 1000;
const REACTION_MS = 300;

export async function upload(context: StepContext): Promise<StepResult> {
  const { turn, settler } = context;
  const target = await locate(context, FILE_ROLES);
  const { document } = target;
  const files = await filesToUpload(context);
  await stepGuardOf(turn)?.beforeUpload(target, files);
  await settler.watch(document);

  const input = await turn.call(document, 'fileInput', target.id);
  if (input) {
    refuseSeveral(files, input.multiple);
    if (input.id !== target.id) noted(turn, 'to', { document, id: input.id });
    await patiently(turn, () => reach(turn, { document, id: input.id }, 'click'));
    await turn.act(() =>
      document.withElement(input.id, (objectId) => giveFiles(turn.tab.session, document.cdp, { objectId }, files)),
    );
    return { patienceMs: REACTION_MS };
  }

  const { takesDrops } = await turn.call(document, 'facts', target.id);
  notesOf(turn)?.way(takesDrops ? 'drop' : 'chooser');
  if (takesDrops) {
    if (!turn.tab.session.browser.capabilities.has('uploads')) {
      throw new TillerError('unsupported', "This browser cannot be given files by a drop. Use the page's file input.");
    }
    await dropFiles(turn, target, files);
    return { patienceMs: REACTION_MS };
  }

  const { cdp, backendNodeId, multiple } = await openChooser(context, target);
  refuseSeveral(files, multiple);
  await turn.act(() => giveFiles(turn.tab.session, cdp, { backendNodeId }, files));
  return { patienceMs: REACTION_MS };
}

async function openChooser({ turn, settler }: StepContext, target: Target): Promise<FileChooser> {
  const { tab } = turn;
  const { cdp } = target.document;
  const choosers: FileChooser[] = [];
  const undo = tab.onFileChooser.on((chooser) => choosers.push(chooser));
  try {
    await turn.run(() => cdp.send('Page.setInterceptFileChooserDialog', { enabled: true }));
    await clickOn(turn, target);
    const hasOpened = (): Promise<boolean> => turn.until(() => choosers.length > 0, CHOOSER_MS, [tab.onFileChooser]);
    // Some pages first ask their server where the file is to go.
    if (!(await hasOpened()) && settler.unanswered.length > 0) await settler.settle().then(hasOpened);
    if (choosers.length === 0 && tab.notices.has('fileChooser')) {
      const cause = 'The page asks through showOpenFilePicker, which cannot be given a file.';
      throw new TillerError('action_failed', `${cause} Use its file input or drop zone, if it has one.`);
    }
  } finally {
    undo();
    tab.notices.take('fileChooser');
    if (tab.session.hasWindow) {
      void cdp.send('Page.setInterceptFileChooserDialog', { enabled: false }).catch(ignoreCdpError);
    }
  }
  const [chooser] = choosers;
  if (chooser) return chooser;
  throw new TillerError(
    'action_failed',
    'The target was clicked, but no file chooser opened. Use the control that asks for the file.',
  );
}

function refuseSeveral(files: string[], takesSeveral: boolean): void {
  if (files.length > 1 && !takesSeveral) throw new TillerError('invalid_input', 'This input takes one file.');
}
