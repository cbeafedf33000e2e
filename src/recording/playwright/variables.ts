import type { RunLocator } from '../../store/runFormat';
import { locatorCode } from './literals';

/** What the code of one step can refer to. */
export interface Scene {
  /** The variable that holds the step's tab. */
  page: string;
  /** The source of a locator in that tab. */
  locator: (locator: RunLocator) => string;
  /** A name that no other variable has. */
  variable: (name: string) => string;
}

/** The variables of one test. Those for tabs and frames are declared when they are first asked for. */
export class Variables {
  /** By the tab's name in the run. */
  readonly pages = new Map<string, string>();
  /** By the source of the way into the frame. */
  readonly #frames = new Map<string, string>();
  readonly #counts = new Map<string, number>();
  readonly #declare: (line: string) => void;

  constructor(declare: (line: string) => void) {
    this.#declare = declare;
  }

  sceneOf(tab: string): Scene {
    const page = this.#pageOf(tab);
    return { page, locator: (locator) => this.#locator(page, locator), variable: (name) => this.#fresh(name) };
  }

  #pageOf(tab: string): string {
    const known = this.pages.get(tab);
    if (known) return known;
    const page = this.#fresh('page');
    if (page !== 'page') this.#declare(`const ${page} = await page.context().newPage();`);
    this.pages.set(tab, page);
    return page;
  }

  #locator(page: string, locator: RunLocator): string {
    const depth = locator.findLastIndex(({ frame }) => frame) + 1;
    if (depth === 0) return locatorCode(page, locator);
    return locatorCode(page, locator.slice(depth), this.#frameAt(locatorCode(page, locator.slice(0, depth))));
  }

  #frameAt(way: string): string {
    const known = this.#frames.get(way);
    if (known) return known;
    const frame = this.#fresh('frame');
    this.#declare(`const ${frame} = ${way};`);
    this.#frames.set(way, frame);
    return frame;
  }

  #fresh(name: string): string {
    const count = (this.#counts.get(name) ?? 0) + 1;
    this.#counts.set(name, count);
    return count === 1 ? name : `${name}${count}`;
  }
}
