// Asking every element for its pseudo-elements would double the time of a snapshot, and no element tells what a hover
// would show. So the style sheets say which elements to look at.

export const HAS_WORDS = /attr\(|"[^"]*[\p{L}\p{N}\p{Sc}]|^" ?[-−+%]"/u;
const PSEUDO = /::?(before|after)\b/g;
/** `nav li:hover > ul` gives `nav li`. */
const HOVERED_ANCESTOR = /(?:^|,)\s*([^,()]+?):hover[\s>+~]+[^\s,]/g;

/** Libraries that follow the pointer put no listener on a drop zone, so only its markup tells. */
const DROP_ZONES = '.ui-droppable, .droppable, .dropzone, .drop-zone, [aria-dropeffect], [data-rfd-droppable-id]';

interface Selectors {
  generators: string[];
  revealers: string[];
}

const selectorsOfSheet = new WeakMap<CSSStyleSheet, Selectors & { ruleCount: number }>();

/** The elements that match some selectors. They are looked for on first use, since a reading of text needs only one kind. */
class Matches {
  readonly #found = new WeakSet<Element>();
  readonly #searches: [root: Document | ShadowRoot, selectors: string[]][] = [];

  add(root: Document | ShadowRoot, selectors: string[]): void {
    if (selectors.length > 0) this.#searches.push([root, selectors]);
  }

  has(element: Element): boolean {
    if (this.#searches.length > 0) this.#search();
    return this.#found.has(element);
  }

  #search(): void {
    for (const [root, selectors] of this.#searches.splice(0)) {
      for (const element of root.querySelectorAll(`:is(${selectors.join(',')})`)) this.#found.add(element);
    }
  }
}

let generators = new Matches();
let revealers = new Matches();
let dropZones = new Matches();

export function refreshStyleHints(): void {
  generators = new Matches();
  revealers = new Matches();
  dropZones = new Matches();
  addStyleHints(document);
}

export function addStyleHints(root: Document | ShadowRoot): void {
  const sheets = [...root.styleSheets, ...root.adoptedStyleSheets].flatMap(withImports).map(selectorsIn);
  const selectorsOf = (kind: keyof Selectors): string[] => sheets.flatMap((sheet) => sheet[kind]);
  generators.add(root, selectorsOf('generators'));
  revealers.add(root, selectorsOf('revealers'));
  dropZones.add(root, [DROP_ZONES]);
}

export function isMarkedAsDropZone(element: Element): boolean {
  return dropZones.has(element);
}

/** A style sheet may put words before or after its content. */
export function mayGenerateText(element: Element): boolean {
  return generators.has(element);
}

/** A style sheet may show something else while the pointer is on it. */
export function mayRevealOnHover(element: Element): boolean {
  return revealers.has(element);
}

/** Only layer statements can stand before a sheet's imports. */
function withImports(sheet: CSSStyleSheet): CSSStyleSheet[] {
  const sheets = [sheet];
  for (const rule of readableRules(sheet)) {
    if (rule instanceof CSSLayerStatementRule) continue;
    if (!(rule instanceof CSSImportRule)) break;
    if (rule.styleSheet) sheets.push(...withImports(rule.styleSheet));
  }
  return sheets;
}

function selectorsIn(sheet: CSSStyleSheet): Selectors {
  const rules = readableRules(sheet);
  const known = selectorsOfSheet.get(sheet);
  if (known?.ruleCount === rules.length) return known;
  const found = { generators: [], revealers: [], ruleCount: rules.length };
  gather(rules, found);
  selectorsOfSheet.set(sheet, found);
  return found;
}

function readableRules(sheet: CSSStyleSheet): CSSRuleList | [] {
  try {
    return sheet.cssRules;
  } catch (error) {
    // A sheet from another origin keeps its rules to itself.
    if (error instanceof DOMException) return [];
    throw error;
  }
}

function gather(rules: Iterable<CSSRule>, found: Selectors): void {
  for (const rule of rules) {
    if (!(rule instanceof CSSStyleRule)) {
      if (rule instanceof CSSGroupingRule) gather(rule.cssRules, found);
      continue;
    }
    const selector = rule.selectorText;
    if (/:(before|after)/.test(selector) && HAS_WORDS.test(rule.style.content)) {
      found.generators.push(selector.replace(PSEUDO, ':is(*)'));
    }
    if (selector.includes(':hover') && reveals(rule.style)) {
      found.revealers.push(...[...selector.matchAll(HOVERED_ANCESTOR)].map(([, ancestor = '']) => ancestor));
    }
  }
}

function reveals({ display, visibility, opacity, maxHeight }: CSSStyleDeclaration): boolean {
  const unfolds = maxHeight !== '' && parseFloat(maxHeight) !== 0;
  return (display !== '' && display !== 'none') || visibility === 'visible' || opacity === '1' || unfolds;
}
