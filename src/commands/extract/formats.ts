import type { FormWithRefs, PageReader } from '../../browser/extract/pageReader';
import { renderControl } from '../../browser/snapshot/renderLine';
import type { Link, Markdown, Metadata, Table } from '../../protocol/extractApi';

export const FORMATS = ['markdown', 'text', 'html', 'links', 'metadata', 'forms', 'tables', 'data'] as const;
export type Format = (typeof FORMATS)[number];

/** Menus this short are not worth a line in every reply. */
const MIN_REPORTED_OMISSION = 200;

export interface Extraction {
  text: string;
  data?: Record<string, unknown>;
  remarks?: string[];
}

/** The structured field that holds a format's bare text. */
export function fieldOf(format: Format): string {
  return format === 'markdown' || format === 'html' ? format : 'content';
}

export async function extractAs(format: Format, reader: PageReader, scope: 'main' | 'all'): Promise<Extraction> {
  switch (format) {
    case 'markdown':
      return markdownExtraction(await reader.markdown(scope), 'Pass fullPage for all.');
    case 'text':
      return { text: await reader.text() };
    case 'html':
      return { text: await reader.html() };
    case 'links':
      return linksExtraction(await reader.links());
    case 'metadata':
      return metadataExtraction(await reader.metadata());
    case 'forms': {
      const forms = await reader.forms();
      return { text: forms.map(writeForm).join('\n\n'), data: { forms: forms.map(publishForm) } };
    }
    case 'tables': {
      const tables = await reader.tables();
      return { text: tables.map(writeTable).join('\n\n'), data: { tables } };
    }
    case 'data': {
      const { problems, ...found } = await reader.data();
      const lines = Object.entries(found)
        .filter(([, value]) => Object.keys(value).length > 0)
        .map(([kind, value]) => `${kind}: ${JSON.stringify(value)}`);
      return { text: [...problems, ...lines].join('\n'), data: { ...found, problems } };
    }
  }
}

export function markdownExtraction({ markdown, scope, leftOut }: Markdown, remedy: string): Extraction {
  const what = scope === 'article' ? 'around the article' : 'of menus, header and footer';
  const remarks = leftOut >= MIN_REPORTED_OMISSION ? [`Left out ${leftOut} characters ${what}. ${remedy}`] : [];
  return { text: markdown, data: { scope, leftOut }, remarks };
}

export function linksExtraction(links: Link[]): Extraction {
  return { text: links.map(({ text, url }) => (text ? `${text}: ${url}` : url)).join('\n'), data: { links } };
}

export function metadataExtraction(metadata: Partial<Metadata> & { pages?: number }): Extraction {
  const { feeds = [], alternates = {}, meta = {}, ...facts } = metadata;
  const lines = [
    ...Object.entries(facts).map(([name, value]) => (value ? `${name}: ${value}` : '')),
    ...feeds.map(({ text, url }) => `feed: ${url} ${text}`.trim()),
    ...Object.entries(alternates).map(([language, url]) => `alternate ${language}: ${url}`),
    ...Object.entries(meta).map(([name, value]) => `meta ${name}: ${value}`),
  ];
  return { text: lines.filter(Boolean).join('\n'), data: { metadata } };
}

function writeForm({ target, fields }: FormWithRefs): string {
  const name = target?.name ? ` ${JSON.stringify(target.name)}` : '';
  const heading = target ? `form${name} ${target.method} ${target.action}`.trim() : 'outside any form';
  const lines = fields.map((field) => {
    const type = field.type && field.type !== field.role && field.type !== 'text' ? ` type=${field.type}` : '';
    return `${renderControl(field, field.ref)}${field.key ? ` name=${JSON.stringify(field.key)}` : ''}${type}`;
  });
  return [heading, ...lines].join('\n');
}

function publishForm({ target, fields }: FormWithRefs): Record<string, unknown> {
  const published = fields.map(({ ref, role, name, key, type, value, states = [], options }) => {
    return { ref, role, label: name, name: key, type, value, states, options };
  });
  return { ...target, fields: published };
}

function writeTable({ ref, caption, headers, rows, totalRows }: Table): string {
  const line = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  const count = totalRows
    ? `${rows.length} of ${totalRows} rows: scroll for more`
    : `${rows.length} ${rows.length === 1 ? 'row' : 'rows'}`;
  const heading = ['table', caption && JSON.stringify(caption), ref && `[${ref}]`, count].filter(Boolean).join(' ');
  const head = headers.length > 0 ? [line(headers), line(headers.map(() => '---'))] : [];
  return [heading, ...head, ...rows.map(line)].join('\n');
}
