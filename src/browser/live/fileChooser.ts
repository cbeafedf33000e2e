import { ignoreCdpError } from '../../cdp/cdpSession';
import { TillerError } from '../../protocol/errors';
import type { FileChooser, Tab } from '../tab';
import { giveFiles } from '../actions/giveFiles';
import type { Turn } from '../turn';
import { handOn } from './hand';

/** Hands the person a chooser that their own input opened. Its agent is not asked to answer it. */
export async function offerChooser(tab: Tab, chooser: FileChooser): Promise<void> {
  const { cdp, backendNodeId, multiple } = chooser;
  const hand = handOn(tab);
  hand.chooser = chooser;
  tab.notices.take('fileChooser');
  const described = await cdp.send('DOM.describeNode', { backendNodeId }).catch(ignoreCdpError);
  // Names and values take turns in this list.
  const attributes = described?.node.attributes ?? [];
  const valueOf = (name: string): string | undefined =>
    attributes.find((_value, index) => index % 2 === 1 && attributes[index - 1] === name);
  const wantsFolder = valueOf('webkitdirectory') !== undefined;
  hand.onEvent.emit({ kind: 'fileChooser', multiple, accept: valueOf('accept') ?? '', wantsFolder });
}

export async function answerChooser(turn: Turn, files: string[]): Promise<void> {
  const hand = handOn(turn.tab);
  const { chooser } = hand;
  hand.chooser = undefined;
  const gone = new TillerError('not_found', 'The page no longer asks for a file. Open its file chooser again.');
  if (!chooser) throw gone;
  const { cdp, backendNodeId } = chooser;
  const give = (): Promise<unknown> => giveFiles(turn.tab.session, cdp, { backendNodeId }, files);
  const isSet = await turn.run(() => give().then(() => true, ignoreCdpError));
  if (!isSet) throw gone;
}
