import { extname } from 'node:path';
import type { Command } from 'commander';
import writeFileAtomic from 'write-file-atomic';
import * as z from 'zod';
import { toNavigableUrl } from '../policy/urls';
import { TillerError } from '../protocol/errors';
import { resolveTypedPath } from '../runtime/config/optionText';
import { storageFailure } from '../store/storageFailure';
import { printResult, type Printable } from './printResult';
import { withTools } from './toolRunner';

interface Flags {
  json?: boolean;
  profile?: string;
  device?: string;
  waitUntil?: string;
  waitFor?: string;
  fullPage?: boolean;
  interactive?: boolean;
  out?: string;
}

const pageSchema = z.looseObject({ url: z.string(), title: z.string(), remarks: z.array(z.string()) });
type Page = z.output<typeof pageSchema>;

const PICTURE_FORMATS: Record<string, string | undefined> = { '.png': 'png', '.jpg': 'jpeg', '.jpeg': 'jpeg' };

/** One page is soon done, so only a person at a terminal is told how it goes. */
async function takeFrom(url: string, command: Command, action: string, input: object): Promise<Page> {
  // A profile that is only configured is not used: `opts` has what was really typed.
  const { profile, device, waitUntil, waitFor } = command.opts<Flags>();
  const request = { url: toNavigableUrl(url).href, profile, device, waitUntil, waitFor, ...input };
  const showsProgress = process.stderr.isTTY;
  const page = pageSchema.parse((await withTools(command, (run) => run(action, request), { showsProgress })).data);
  if (showsProgress) for (const remark of page.remarks) console.error(remark);
  return page;
}

async function textOf(taking: Promise<Page>, field: string): Promise<Printable> {
  const { url, title, remarks, [field]: text } = await taking;
  const said = remarks.length > 0 ? { remarks } : {};
  return { text: String(text), json: { url, title, [field]: text, ...said, untrustedContent: true } };
}

async function fileOf(taking: Promise<Page>, out: string): Promise<Printable> {
  const { url, title, mimeType, base64 } = await taking;
  const path = resolveTypedPath(out, process.cwd());
  const bytes = Buffer.from(String(base64), 'base64');
  await writeFileAtomic(path, bytes).catch((error: unknown) => {
    throw storageFailure(path, error, 'choose another --out');
  });
  return { text: path, json: { url, title, path, mimeType, bytes: bytes.length } };
}

/** Named for the site and the moment, so that it replaces nothing. */
function newName(url: string, extension: string): string {
  const site = toNavigableUrl(url).hostname.replace(/[^\w.-]/g, '') || 'page';
  return `${site}-${new Date().toISOString().replace(/[:.]/g, '-')}${extension}`;
}

const PAGE_COMMANDS = {
  read(url: string, command: Command, { fullPage }: Flags): Promise<Printable> {
    return textOf(takeFrom(url, command, 'quick_markdown', { fullPage }), 'markdown');
  },
  snapshot(url: string, command: Command, { interactive }: Flags): Promise<Printable> {
    return textOf(takeFrom(url, command, 'quick_snapshot', { mode: interactive ? 'interactive' : 'full' }), 'snapshot');
  },
  async screenshot(url: string, command: Command, { fullPage, out = newName(url, '.png') }: Flags): Promise<Printable> {
    const format = PICTURE_FORMATS[extname(out).toLowerCase()];
    if (!format) throw new TillerError('invalid_input', '--out has to end in .png or .jpg.');
    return fileOf(takeFrom(url, command, 'quick_screenshot', { fullPage, format }), out);
  },
  async pdf(url: string, command: Command, { out = newName(url, '.pdf') }: Flags): Promise<Printable> {
    if (extname(out).toLowerCase() !== '.pdf') throw new TillerError('invalid_input', '--out has to end in .pdf.');
    return fileOf(takeFrom(url, command, 'quick_pdf', {}), out);
  },
};

export type PageCommandName = keyof typeof PAGE_COMMANDS;

export function runPageCommand(name: PageCommandName, url: string, command: Command): Promise<void> {
  const flags = command.opts<Flags>();
  return printResult(PAGE_COMMANDS[name](url, command, flags), flags.json ?? false);
}
