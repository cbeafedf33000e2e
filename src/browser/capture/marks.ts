import type { Mark } from '../../protocol/extractApi';
import type { Box, Point } from '../../protocol/pageApi';
import { isInteractive } from '../../protocol/roles';
import { shorten } from '../../protocol/shorten';
import type { Extractor } from '../extract/extractor';
import { ignoreDocumentGone, type PageDocument } from '../pageDocument';
import { readPage } from '../snapshot/readPage';
import { isControl, renderControl } from '../snapshot/renderLine';
import type { Turn } from '../turn';
import { common, shownBoxesOf } from './boxes';

const MAX_NAME = 60;

export interface NamedMark extends Mark {
  /** The control as a snapshot writes it. */
  line: string;
}

/** The controls that can be seen in an area of the page, in reading order. `scroll` is where the viewport is. */
export async function findMarks(turn: Turn, extractor: Extractor, area: Box, scroll: Point): Promise<NamedMark[]> {
  const { lines, documents } = await readPage(turn);
  const controls = lines
    .flatMap(({ source, refs }) =>
      source.parts.filter(isControl).map((control, index) => ({ control, ref: refs[index] ?? '' })),
    )
    .filter(({ control }) => isInteractive(control.role));

  const boxOfRef = new Map<string, Box | undefined>();
  const measure = async (document: PageDocument): Promise<void> => {
    const own = controls.filter(({ ref }) => document.refs.idOf(ref) !== undefined);
    if (own.length === 0) return;
    const boxes = await shownBoxesOf(
      turn,
      extractor,
      document,
      own.map(({ control }) => control.id),
    );
    for (const [index, { ref }] of own.entries()) {
      const box = boxes[index];
      if (box && !box.isCovered) boxOfRef.set(ref, common({ ...box, x: box.x + scroll.x, y: box.y + scroll.y }, area));
    }
  };
  await Promise.all(documents.map((document) => measure(document).catch(ignoreDocumentGone)));

  return controls.flatMap(({ control: { id, role, name }, ref }) => {
    const box = boxOfRef.get(ref);
    return box ? [{ ref, box, line: renderControl({ id, role, name: shorten(name, MAX_NAME) }, ref) }] : [];
  });
}
