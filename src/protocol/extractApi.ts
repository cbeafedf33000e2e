import type { Box, Control, ElementId } from './pageApi';

/** Which elements are given refs. */
export type Marking = 'links' | 'tables' | 'nothing';

/** What a document needs from the runtime before the part that it has seen is complete. */
export interface Needs {
  frames: ElementId[];
  marked: ElementId[];
}

/** The answers, in the same order. A frame is its document's `pack`, or null if that could not be read. */
export interface Supplies {
  frames: (string | null)[];
  refs: string[];
}

export interface Markdown {
  markdown: string;
  /** `article` as Readability finds it, `content` the page less its menus, `all` everything. */
  scope: 'article' | 'content' | 'all';
  /** How many characters of visible text lie outside the scope. */
  leftOut: number;
}

export interface Link {
  text: string;
  url: string;
}

/** An address that a page leads to, whether or not its link can be seen. */
export interface Lead {
  url: string;
  /** Every link to it says `rel=nofollow`. */
  isNofollow: boolean;
}

/** All that a crawl or a piece of research needs of a page, from one look at it. */
export interface Digest {
  title: string;
  canonical?: string | undefined;
  markdown: string;
  links: Lead[];
  /** The content of each `meta` element that speaks to robots. */
  robots: string[];
  /** It has little text and a script, which may be about to add more. */
  mayGrow?: boolean;
}

/** A link that is a heading, with the text around it: the form that every search engine gives a result. */
export interface ListEntry {
  title: string;
  url: string;
  snippet: string;
  /** The page says that it is paid for. */
  isAd: boolean;
}

/** The main part of a page, read as a list of search results. */
export interface ResultList {
  entries: ListEntry[];
  /** Where all its links lead. */
  links: string[];
  /** The start of the whole page's text. */
  text: string;
}

export interface Table {
  ref?: string;
  caption?: string;
  /** One for each column, or none if the table has no header. */
  headers: string[];
  rows: string[][];
  /** How many rows a grid says it has, where it draws only some. */
  totalRows?: number;
}

export interface FormField extends Control {
  /** The `name` under which it is submitted. */
  key?: string;
  type?: string;
}

export interface Form {
  /** Undefined for the fields that belong to no form. */
  target?: { name: string; method: string; action: string };
  fields: FormField[];
}

export interface Metadata {
  url: string;
  title: string;
  description?: string;
  language?: string;
  canonical?: string;
  author?: string;
  published?: string;
  modified?: string;
  siteName?: string;
  image?: string;
  icon?: string;
  contentType: string;
  feeds: Link[];
  /** The page's translations, by language. */
  alternates: Record<string, string>;
  /** Every named `meta` element. */
  meta: Record<string, string>;
}

export interface MicrodataItem {
  type?: string[];
  id?: string;
  properties: Record<string, (string | MicrodataItem)[]>;
}

export interface StructuredData {
  jsonLd: unknown[];
  microdata: MicrodataItem[];
  /** A property that is given several times has a list. */
  openGraph: Record<string, string | string[]>;
  problems: string[];
}

/** `altered`: the browser shows its own view of the file, or may have decoded it wrongly. */
export type ShownFile = { kind: 'page' | 'altered' } | { kind: 'text'; text: string };

export interface ShownBox extends Box {
  isCovered: boolean;
}

export interface Mark {
  ref: string;
  /** In CSS pixels from the page's top left corner. */
  box: Box;
}

/** Boxes are in the same coordinates as marks. */
export interface Redrawing {
  /** What the given picture shows. */
  from: Box;
  /** What the new one is to show. */
  to: Box;
  /** Its pixels for each CSS pixel. */
  density: number;
  /** These are painted black. */
  masks: Box[];
  marks: Mark[];
  mimeType: string;
  quality: number;
}

/** All the text that a document may draw. */
export interface DrawnTexts {
  id: number;
  /** Its text nodes in order, with the breaks between them. */
  pieces: string[];
  /** Texts that are in no node, such as a field's value, and so are masked with their whole element. */
  wholes: { text: string; name: string; isPassword: boolean }[];
  frames: { id: ElementId; box: Box }[];
  showsPdf: boolean;
}

/** Parts of the `DrawnTexts` with this id, by their index. */
export interface DrawnParts {
  id: number;
  pieces: { piece: number; start: number; end: number }[];
  wholes: number[];
}

/** What the extraction bundle offers in a document's isolated world. Arguments and results are plain JSON. */
export interface ExtractApi {
  /** Notes what a person could see of the document or of one element. Those that take `Supplies` work on that. */
  see(root: ElementId | null, marking: Marking): Needs;
  /** The same for the part that the page marks as its content, or else for all of it. */
  seeContent(): Needs & { mayHaveClosedRoots: boolean };
  /** For the parent document's `Supplies`. */
  pack(supplies: Supplies): string;
  markdown(supplies: Supplies, scope: 'main' | 'all'): Markdown;
  digest(supplies: Supplies): Digest;
  text(supplies: Supplies): string;
  html(supplies: Supplies): string;
  links(supplies: Supplies): Link[];
  resultList(supplies: Supplies): ResultList;
  tables(supplies: Supplies): Table[];
  forms(root: ElementId | null): { forms: Form[]; frames: ElementId[] };
  metadata(): Metadata;
  data(root: ElementId | null): StructuredData;
  shownFile(): ShownFile;
  windowSize(): { width: number; height: number; pixelRatio: number };
  shownBoxes(ids: ElementId[]): (ShownBox | null)[];
  drawnTexts(): DrawnTexts;
  boxesOfDrawn(parts: DrawnParts): Box[] | null;
  /** Both pictures are base64. */
  redraw(picture: string, redrawing: Redrawing): Promise<string>;
}
