import { isUtf8 } from 'node:buffer';
import { forShell } from '../../../policy/quoting';
import type { Header } from '../../../protocol/uiViews';

export interface CurlRequest {
  method: string;
  url: string;
  headers: Header[];
  body: Buffer | undefined;
}

/** curl writes these itself. HTTP/2 reports its request line as headers that start with a colon. */
const CURLS_OWN = /^(:|proxy-|(host|connection|content-length|transfer-encoding|accept-encoding)$)/i;
/** A terminal acts on control characters however they are quoted, and invisible ones would hide what a command does. */
const UNFIT_TO_PASTE = /[\p{C}\p{Zl}\p{Zp}]/u;
/** Linux takes no argument of more than 128 KiB, but `printf` is built into the shell. */
const MAX_ARGUMENT_BYTES = 100_000;

/** A command for a POSIX shell that sends the request again. Nothing in the request can act on the shell or on curl. */
export function curlCommand({ method, url, headers, body }: CurlRequest): string {
  const has = (wanted: string): boolean => headers.some(({ name }) => name.toLowerCase() === wanted);
  // Without --globoff, brackets and braces in an address stand for many addresses.
  const lines = [`curl --globoff --url ${forShell(url)}`];
  if (method === 'HEAD') lines.push('--head');
  else if (method !== (body ? 'POST' : 'GET')) lines.push(`--request ${forShell(method)}`);
  if (has('accept-encoding')) lines.push('--compressed');
  for (const { name, value } of headers.filter((header) => !CURLS_OWN.test(header.name))) {
    // To curl, "Name:" means that the header is left out, and "Name;" that it is empty.
    lines.push(`--header ${headerArgument(value ? `${name}: ${value}` : `${name};`)}`);
  }
  if (body && !has('content-type')) lines.push(`--header 'Content-Type:'`);

  const isPiped = body && (body.length > MAX_ARGUMENT_BYTES || !isUtf8(body) || UNFIT_TO_PASTE.test(body.toString()));
  // Unlike --data, --data-raw reads no file when the text starts with @.
  if (body) lines.push(isPiped ? '--data-binary @-' : `--data-raw ${forShell(body.toString())}`);
  return `${isPiped ? `${printing(body)} | ` : ''}${lines.join(' \\\n  ')}`;
}

/** A header's characters are its bytes. */
function headerArgument(line: string): string {
  if (/^[ -~]*$/.test(line)) return forShell(line);
  return `"$(${printing(Buffer.from(line, /^[^\u0100-\uffff]*$/.test(line) ? 'latin1' : 'utf8'))})"`;
}

/** A command that prints the bytes, written in plain ASCII. */
function printing(bytes: Buffer): string {
  const octal = (character: string): string => `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`;
  return `printf '${bytes.toString('latin1').replace(/[^ -~]|[\\%'!]|^-/g, octal)}'`;
}
