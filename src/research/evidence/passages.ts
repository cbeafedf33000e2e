/** An unbroken run of one section's text. */
export interface Passage {
  /** The headings that it stands under, outermost first. */
  headings: string[];
  text: string;
}

interface Section {
  headings: string[];
  /** Paragraphs, lists and code blocks, each with the blank lines that follow it. */
  blocks: string[];
}

const FENCE = /^[ >]*(?:(?:-|\d+\.) )?(`{3,}|~{3,})([^`]*)$/;
const HEADING = /^(#{1,6}) (.+)/;
const CODE_SPAN = '``.{1,500}?``|`[^`]{1,500}`';
const ADDRESS = String.raw`\([a-z]+:(?:\\.|[^()\s\\]){0,4000}\)`;
const IMAGE = new RegExp(String.raw`(\\.|${CODE_SPAN})|!\[(?:\\.|[^[\]\\]){0,1000}\]${ADDRESS}`, 'g');
const LINK = new RegExp(
  String.raw`(\\.|${CODE_SPAN})|\[((?:\\.|\x60[^\x60]{0,500}\x60|[^[\]\\\x60]){0,1000})\]${ADDRESS}`,
  'g',
);
/** Where a text that is too long is cut, best first. */
const BREAKS = [/\n/g, /[.!?](?=\s)|[。！？]/g, /\s/g];

/** Cuts a page's Markdown into passages. Only pictures and the addresses of links are left out. */
export function passagesOf(markdown: string, maxLength: number): Passage[] {
  return sectionsOf(markdown).flatMap(({ headings, blocks }) =>
    pack(blocks, maxLength).map((text) => ({ headings, text })),
  );
}

function withoutAddresses(line: string): string {
  if (!line.includes('](')) return line;
  return line.replace(IMAGE, '$1').replace(LINK, '$1$2');
}

function plainHeading(text: string): string {
  const plain = text.replace(/\\(.)|`+([^`]+)`+|\*+/g, '$1$2');
  // Documentation ends a heading with a link to itself.
  return plain.replace(/ ?[¶§]$| #$/, '').trim();
}

function sectionsOf(markdown: string): Section[] {
  let section: Section = { headings: [], blocks: [] };
  const sections = [section];
  let trail: { level: number; text: string }[] = [];
  let fence: string | undefined;
  let startsBlock = true;
  for (const written of markdown.split('\n')) {
    const line = fence === undefined ? withoutAddresses(written) : written;
    const [, marks, heading] = (fence === undefined && HEADING.exec(line)) || [];
    if (marks && heading) {
      trail = [
        ...trail.filter(({ level }) => level < marks.length),
        { level: marks.length, text: plainHeading(heading) },
      ];
      section = { headings: trail.map(({ text }) => text), blocks: [] };
      sections.push(section);
      continue;
    }
    const isBlank = line.trim() === '';
    const block = startsBlock && !isBlank ? '' : (section.blocks.pop() ?? '');
    section.blocks.push(`${block}${line}\n`);
    fence = fenceAfter(line, fence);
    startsBlock = isBlank && fence === undefined;
  }
  return sections;
}

function fenceAfter(line: string, open: string | undefined): string | undefined {
  const [, marks, rest = ''] = FENCE.exec(line) ?? [];
  if (open === undefined) return marks;
  return marks?.startsWith(open) && rest.trim() === '' ? undefined : open;
}

/** Fills passages evenly, so that a section does not end in a scrap. */
function pack(blocks: string[], maxLength: number): string[] {
  const total = blocks.reduce((sum, block) => sum + block.length, 0);
  const evenLength = total / Math.ceil(total / maxLength);
  const texts: string[] = [];
  let text = '';
  for (const piece of blocks.flatMap((block) => cut(block, maxLength))) {
    if (text.length >= evenLength || text.length + piece.length > maxLength) {
      texts.push(text);
      text = '';
    }
    text += piece;
  }
  // The first line keeps its indentation, which matters in code.
  return [...texts, text].map((each) => each.replace(/^\s*\n|^ (?! )/, '').trimEnd()).filter(Boolean);
}

/** Pieces that add up to the text, none longer than the limit. */
export function cut(text: string, maxLength: number): string[] {
  const pieces: string[] = [];
  let rest = text;
  while (rest.length > maxLength) {
    const head = rest.slice(0, maxLength).replace(/(?<=.)[\ud800-\udbff]$/s, '');
    const ends = BREAKS.map((pattern) => ([...head.matchAll(pattern)].at(-1)?.index ?? -1) + 1);
    const end = ends.find((index) => index > maxLength / 2) ?? head.length;
    pieces.push(rest.slice(0, end));
    rest = rest.slice(end);
  }
  return [...pieces, rest];
}
