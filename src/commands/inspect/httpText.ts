import { isUtf8 } from 'node:buffer';
import type { Content } from '../../browser/inspect/bodies';
import { headerValue, type HeaderMap, type RequestEntry } from '../../browser/inspect/requestEntry';
import { hasCode } from '../../protocol/errors';
import type { Header } from '../../protocol/uiViews';

/** The browser joins the values of a repeated header with line breaks. */
export function headerList(headers: HeaderMap): Header[] {
  return Object.entries(headers).flatMap(([name, values]) => values.split('\n').map((value) => ({ name, value })));
}

export function headerLines(headers: HeaderMap): string[] {
  return headerList(headers).map(({ name, value }) => `${name}: ${value}`);
}

/** The browser leaves the files of a form out of the body that it hands over. */
export function isWholeBody({ sent }: RequestEntry, content: Content): boolean {
  const length = headerValue(sent?.headers, 'content-length');
  return length === undefined || Number(length) === Buffer.byteLength(content);
}

/** A body as text, or a line that says it is none. */
export function bodyText(content: Content, headers: HeaderMap): string {
  if (content.length === 0) return '(empty body)';
  return textOf(content, headers) ?? `(binary body, ${content.length} bytes)`;
}

/** Undefined for a body that is not text. */
export function textOf(content: Content, headers: HeaderMap): string | undefined {
  if (typeof content === 'string') return content.includes('\0') ? undefined : content;
  const contentType = headerValue(headers, 'content-type') ?? '';
  const charset = /charset="?([\w-]+)/i.exec(contentType)?.[1];
  const isText = charset !== undefined || contentType.startsWith('text/') || (isUtf8(content) && !content.includes(0));
  try {
    return isText ? new TextDecoder(charset).decode(content) : undefined;
  } catch (error) {
    // Some servers name the charset "binary".
    if (!hasCode(error, 'ERR_ENCODING_NOT_SUPPORTED')) throw error;
    return undefined;
  }
}
