import type { ExtractApi, Supplies } from '../../protocol/extractApi';
import type { ElementId } from '../../protocol/pageApi';
import { dispatcherOf } from '../joined/dispatcher';
import { lent } from '../joined/lent';
import { digestOf } from './digest';
import { boxesOfDrawn, drawnTexts } from './drawnTexts';
import { formsIn } from './forms';
import { tablesIn } from './grid';
import { htmlOf } from './html';
import { Kind } from './kinds';
import { linksIn } from './links';
import { markedMainPart } from './mainPart';
import { markdownOf } from './markdown';
import { readMetadata } from './metadata';
import { plainTextOf } from './plainText';
import { redraw } from './redraw';
import { resultListOf } from './resultList';
import { Seeing } from './see';
import type { SeenElement } from './seenTree';
import { shownBoxes } from './shownBoxes';
import { shownFile } from './shownFile';
import { readStructuredData } from './structuredData';

// The extraction bundle. It joins the page script in a document's isolated world when it is first needed.

let seeing: Seeing | undefined;

function takeTree(supplies: Supplies): SeenElement {
  const tree = seeing?.complete(supplies);
  seeing = undefined;
  if (!tree) throw new Error('Nothing has been seen yet.');
  return tree;
}

function rootOf(id: ElementId | null): Element | undefined {
  return id === null ? undefined : lent.verifiedElement(id);
}

const api: { [Method in keyof ExtractApi]: ExtractApi[Method] } = {
  see(root, marking) {
    seeing = new Seeing(rootOf(root), marking);
    return seeing.needs;
  },
  seeContent() {
    const part = markedMainPart();
    seeing = new Seeing(part, 'nothing', new Kind());
    return { ...seeing.needs, mayHaveClosedRoots: !part || seeing.hasMetCustomElement };
  },
  pack: (supplies) => JSON.stringify(takeTree(supplies)),
  markdown: (supplies, scope) => markdownOf(takeTree(supplies), scope),
  digest: (supplies) => digestOf(takeTree(supplies)),
  text: (supplies) => plainTextOf(takeTree(supplies)),
  html: (supplies) => htmlOf(takeTree(supplies)),
  links: (supplies) => linksIn(takeTree(supplies)),
  resultList: (supplies) => resultListOf(takeTree(supplies)),
  tables: (supplies) => tablesIn(takeTree(supplies)),
  forms: (root) => formsIn(rootOf(root)),
  metadata: readMetadata,
  data: (root) => readStructuredData(rootOf(root)),
  shownFile,
  windowSize: () => ({ width: innerWidth, height: innerHeight, pixelRatio: devicePixelRatio }),
  shownBoxes,
  drawnTexts,
  boxesOfDrawn,
  redraw,
};

const dispatchAtOnce = dispatcherOf(api);

export async function dispatch(method: keyof ExtractApi, args: unknown[]): Promise<string> {
  await lent.whenSized();
  return dispatchAtOnce(method, args);
}

export { ownBlob } from './shownFile';
