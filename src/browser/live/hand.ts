import { Emitter } from '../../protocol/emitter';
import type { Picker } from '../../protocol/liveApi';
import type { LiveEvent } from '../../protocol/uiLive';
import type { PageDocument } from '../pageDocument';
import type { FileChooser, Tab } from '../tab';
import { CursorWatch } from './cursorWatch';
import type { PersonDrag } from './personDrag';
import { PersonFiles } from './personFiles';

/** What a person is in the middle of in one tab. */
export class Hand {
  /** What the page makes of their input. */
  readonly onEvent = new Emitter<LiveEvent>();
  readonly cursor: CursorWatch;
  readonly files: PersonFiles;
  /** Set while the left button is down. */
  drag: PersonDrag | undefined;
  /** The picker that they were last shown. */
  picker: { document: PageDocument; kind: Picker['kind'] } | undefined;
  chooser: FileChooser | undefined;

  constructor(tab: Tab) {
    this.cursor = new CursorWatch(tab, (cursor) => this.onEvent.emit({ kind: 'cursor', cursor }));
    this.files = new PersonFiles(tab);
  }
}

const hands = new WeakMap<Tab, Hand>();

export function handOn(tab: Tab): Hand {
  const hand = hands.get(tab) ?? new Hand(tab);
  hands.set(tab, hand);
  return hand;
}
