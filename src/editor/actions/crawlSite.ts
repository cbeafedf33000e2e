import * as vscode from 'vscode';
import { admitPath } from '../../commands/admit';
import type { Services } from '../../commands/command';
import { redactorFor } from '../../policy/redaction/redactor';
import { toNavigableUrl } from '../../policy/urls';
import { PERSON } from '../../protocol/caller';
import { DEFAULT_CRAWL_DEPTH, DEFAULT_CRAWL_PAGES, MAX_CRAWL_DEPTH, MAX_CRAWL_PAGES } from '../../protocol/crawl';
import { messageOf } from '../../protocol/errors';
import type { CrawlJob } from '../../research/crawl/crawlJob';
import { savePage } from '../../store/savePage';
import { notify, SHOW_LOG } from '../notify';
import { count, withoutLinks } from '../plainText';
import type { Workbench } from './action';
import { complaintOf } from './complaintOf';

const TITLE = 'Tiller: Crawl a Site';

interface Extent extends vscode.QuickPickItem {
  input: { maxPages: number; maxDepth: number; include?: string[] };
}

export async function crawlSite({ runtime, channel }: Workbench): Promise<void> {
  const url = await askForUrl();
  const extent =
    url &&
    (await vscode.window.showQuickPick(extentsFor(url), {
      title: TITLE,
      placeHolder: 'How much?',
      ignoreFocusOut: true,
    }));
  if (!url || !extent) return;
  const services = await (await runtime.require()).start();
  const folder = services.host.roots().length > 0 ? await askForFolder(services, url) : '';
  if (folder === undefined) return;

  const { data } = await services.pipeline.run(PERSON, 'browser_crawl', { url: url.href, ...extent.input });
  const job = services.crawls.get(PERSON, String(data?.id));
  await job.ended;
  for (const error of job.errors) channel.warn(`The crawl could not read ${error.url}: ${error.message}`);
  if (job.pages.length === 0) {
    if (job.failure) throw job.failure;
    return;
  }
  await (folder ? save(services, job, folder) : openUnsaved(job));
  tellOutcome(job, folder);
}

async function askForUrl(): Promise<URL | undefined> {
  const typed = await vscode.window.showInputBox({
    title: TITLE,
    prompt: 'The page to start at. The crawl stays on its origin, and obeys robots.txt.',
    placeHolder: 'example.com/docs/',
    ignoreFocusOut: true,
    validateInput: (text) => (text.trim() ? complaintOf(() => toNavigableUrl(text)) : undefined),
  });
  return typed?.trim() ? toNavigableUrl(typed) : undefined;
}

function extentsFor(url: URL): Extent[] {
  const extent = (maxPages: number, maxDepth: number): Extent => ({
    label: `Up to ${maxPages} pages`,
    description: `${maxDepth} links deep`,
    input: { maxPages, maxDepth },
  });
  const most = extent(MAX_CRAWL_PAGES, MAX_CRAWL_DEPTH);
  const section = url.pathname.slice(0, url.pathname.lastIndexOf('/') + 1);
  const below = { ...most, label: `${most.label} under ${section}`, input: { ...most.input, include: [section] } };
  return [extent(DEFAULT_CRAWL_PAGES, DEFAULT_CRAWL_DEPTH), most, ...(section === '/' ? [] : [below])];
}

/** Empty to save nothing, and undefined if the person backed out. */
async function askForFolder(services: Services, { hostname }: URL): Promise<string | undefined> {
  const complaint = (error: unknown): string => withoutLinks(messageOf(error));
  const typed = await vscode.window.showInputBox({
    title: TITLE,
    prompt: 'A folder of the workspace for the Markdown files, or nothing to read the pages without saving them.',
    value: `crawls/${hostname.replace(/[^\w.-]/g, '_')}`,
    ignoreFocusOut: true,
    validateInput: (text) =>
      text.trim() ? admitPath(services, text.trim(), 'write').then(() => undefined, complaint) : undefined,
  });
  return typed?.trim();
}

async function save(services: Services, { pages }: CrawlJob, given: string): Promise<void> {
  // Checked again, since the folder may have become a link while the crawl ran.
  const folder = await admitPath(services, given, 'write');
  const files: string[] = [];
  const redactor = redactorFor(services.options);
  for (const [index, page] of pages.entries()) {
    files.push(await savePage(folder, { ...page, url: redactor.text(page.url) }, index));
  }
  await vscode.window.showTextDocument(vscode.Uri.file(files[0] ?? folder));
}

async function openUnsaved({ pages }: CrawlJob): Promise<void> {
  const content = pages.map(({ url, markdown }) => `<${url}>\n\n${markdown}\n`).join('\n---\n\n');
  await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ language: 'markdown', content }));
}

function tellOutcome({ pages, errors, state, reason }: CrawlJob, folder: string): void {
  const kept = count(pages.length, 'page');
  const sentences = [
    folder ? `Saved ${kept} in ${folder}.` : `Read ${kept}.`,
    errors.length > 0 && `${errors.length} could not be read.`,
    state === 'cancelled' ? 'The crawl was cancelled.' : reason,
  ];
  const isWhole = errors.length === 0 && state !== 'failed';
  notify(isWhole ? 'information' : 'warning', sentences.filter(Boolean).join(' '), errors.length > 0 ? [SHOW_LOG] : []);
}
