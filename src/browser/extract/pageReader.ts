import { hasCode } from '../../protocol/errors';
import type {
  Digest,
  Form,
  FormField,
  Link,
  Markdown,
  Marking,
  Metadata,
  ResultList,
  Needs,
  StructuredData,
  Supplies,
  Table,
} from '../../protocol/extractApi';
import type { ElementId } from '../../protocol/pageApi';
import { within } from '../../protocol/within';
import { openFrame } from '../approvals/closedContent';
import { withholdFields } from '../control/withholdFields';
import type { PageDocument } from '../pageDocument';
import { readMain } from '../readMain';
import type { Target } from '../target';
import type { Turn } from '../turn';
import type { Extractor } from './extractor';

/** A frame in another process can be stuck while the page is not. */
const REMOTE_FRAME_LIMIT_MS = 3000;

export interface FormWithRefs extends Form {
  fields: (FormField & { ref: string })[];
}

type Read<Result> = (document: PageDocument, root: ElementId | null) => Promise<Result>;

/** Extracts from a tab, or from one element in it, through all its frames. The work is done in the page's process. */
export class PageReader {
  /** How many visible frames did not answer. */
  silentFrames = 0;
  readonly #turn: Turn;
  readonly #extractor: Extractor;
  readonly #root: Target | undefined;

  constructor(turn: Turn, extractor: Extractor, root?: Target) {
    this.#turn = turn;
    this.#extractor = extractor;
    this.#root = root;
  }

  /** With `links` marked, a link leads to its ref in place of its address. */
  markdown(scope: 'main' | 'all', marking: Marking = 'nothing'): Promise<Markdown> {
    return this.#fromSeen(marking, (document, supplies) => this.#extractor.call(document, 'markdown', supplies, scope));
  }

  digest(): Promise<Digest> {
    return this.#read(async (document) => {
      await withholdFields(this.#turn.tab, document);
      let needs = await this.#extractor.call(document, 'seeContent');
      if (needs.mayHaveClosedRoots && (await document.unseenFacts.updateClosedRoots())) {
        needs = await this.#extractor.call(document, 'seeContent');
      }
      const supplies = await this.#supply(document, needs, 'nothing');
      return this.#extractor.call(document, 'digest', supplies);
    });
  }

  text(): Promise<string> {
    return this.#fromSeen('nothing', (document, supplies) => this.#extractor.call(document, 'text', supplies));
  }

  html(): Promise<string> {
    return this.#fromSeen('nothing', (document, supplies) => this.#extractor.call(document, 'html', supplies));
  }

  links(): Promise<Link[]> {
    return this.#fromSeen('nothing', (document, supplies) => this.#extractor.call(document, 'links', supplies));
  }

  resultList(): Promise<ResultList> {
    return this.#fromSeen('nothing', (document, supplies) => this.#extractor.call(document, 'resultList', supplies));
  }

  tables(): Promise<Table[]> {
    return this.#fromSeen('tables', (document, supplies) => this.#extractor.call(document, 'tables', supplies));
  }

  forms(): Promise<FormWithRefs[]> {
    return this.#read((document, root) => this.#formsIn(document, root));
  }

  metadata(): Promise<Metadata> {
    return this.#read((document) => this.#extractor.call(document, 'metadata'));
  }

  data(): Promise<StructuredData> {
    return this.#read(async (document, root) => {
      await this.#prepare(document);
      return this.#extractor.call(document, 'data', root);
    });
  }

  async #read<Result>(read: Read<Result>): Promise<Result> {
    const turn = this.#turn;
    const root = this.#root;
    if (root) return turn.run(() => read(root.document, root.id));
    return readMain(turn, (main) => {
      this.silentFrames = 0;
      return read(main, null);
    });
  }

  #fromSeen<Result>(
    marking: Marking,
    write: (document: PageDocument, supplies: Supplies) => Promise<Result>,
  ): Promise<Result> {
    return this.#read(async (document, root) => write(document, await this.#see(document, root, marking)));
  }

  async #prepare(document: PageDocument): Promise<void> {
    await document.unseenFacts.update();
    await withholdFields(this.#turn.tab, document);
  }

  async #see(document: PageDocument, root: ElementId | null, marking: Marking): Promise<Supplies> {
    await this.#prepare(document);
    return this.#supply(document, await this.#extractor.call(document, 'see', root, marking), marking);
  }

  async #supply(document: PageDocument, { frames, marked }: Needs, marking: Marking): Promise<Supplies> {
    const pack = async (inner: PageDocument): Promise<string> =>
      this.#extractor.call(inner, 'pack', await this.#see(inner, null, marking));
    return {
      refs: marked.map((id) => document.refs.refOf(id)),
      frames: await Promise.all(frames.map((id) => this.#inFrame({ document, id }, pack))),
    };
  }

  async #formsIn(document: PageDocument, root: ElementId | null): Promise<FormWithRefs[]> {
    await this.#prepare(document);
    const { forms, frames } = await this.#extractor.call(document, 'forms', root);
    const own = forms.map((form) => ({
      ...form,
      fields: form.fields.map((field) => ({
        ...field,
        ...(field.value && { value: this.#turn.tab.session.redactor.text(field.value, field.name) }),
        ref: document.refs.refOf(field.id),
      })),
    }));
    const framed = frames.map((id) => this.#inFrame({ document, id }, (inner) => this.#formsIn(inner, null)));
    return [...own, ...(await Promise.all(framed)).flatMap((found) => found ?? [])];
  }

  async #inFrame<Result>(owner: Target, read: (document: PageDocument) => Promise<Result>): Promise<Result | null> {
    try {
      const document = await openFrame(this.#turn, owner);
      if (!document) return null;
      if (document.cdp === owner.document.cdp) return await read(document);
      const result = await within(REMOTE_FRAME_LIMIT_MS, read(document));
      if (result !== undefined) return result;
    } catch (error) {
      // The frame navigated or was removed as it was read.
      if (!hasCode(error, 'stale_ref')) throw error;
    }
    this.silentFrames++;
    return null;
  }
}
