import * as z from 'zod';
import { printPdf } from '../../browser/capture/printPdf';
import { takeScreenshot } from '../../browser/capture/screenshot';
import { whileCovered } from '../../browser/control/whileCovered';
import { accessibilityTree } from '../../browser/extract/accessibilityTree';
import { Extractor } from '../../browser/extract/extractor';
import { renderedHtml } from '../../browser/extract/renderedHtml';
import { readPage } from '../../browser/snapshot/readPage';
import { controlsOnly } from '../../browser/snapshot/renderLine';
import type { Command, TabCall } from '../command';
import { extract } from '../extract/extractionReply';
import { extractAs, type Extraction, type Format } from '../extract/formats';
import { accessibilityNodeOutput, fileOutput, linksOutput, markdownOutput } from '../outputs/contentOutputs';
import { warningFor } from '../replies/untrusted';
import { defineQuickCommand } from './quickCommand';

async function extracted(call: TabCall, format: Format, scope: 'main' | 'all'): Promise<Extraction> {
  return (await extract(call, { format }, (reader) => extractAs(format, reader, scope))).extraction;
}

function withWarning(text: string, remarks: string[] = []): string[] {
  const warning = warningFor(text);
  return warning ? [warning, ...remarks] : remarks;
}

const markdown = defineQuickCommand({
  name: 'quick_markdown',
  title: 'Page as Markdown',
  description: "A page's main content as Markdown. A PDF or a text file reads as text.",
  input: { fullPage: z.boolean().optional().describe('With its menus, header and footer.') },
  output: () => ({ markdown: z.string(), ...markdownOutput() }),
  readsDownloads: true,
  async take(call, { fullPage }) {
    const { text, data, remarks } = await extracted(call, 'markdown', fullPage ? 'all' : 'main');
    return { data: { markdown: text, ...data }, remarks: withWarning(text, remarks) };
  },
});

const snapshot = defineQuickCommand({
  name: 'quick_snapshot',
  title: 'Page as an agent sees it',
  description: 'The whole snapshot of a page.',
  input: { mode: z.enum(['full', 'interactive']).optional().describe('interactive: controls only.') },
  output: () => ({ snapshot: z.string() }),
  async take({ turn }, { mode }) {
    const { lines } = await readPage(turn);
    const shown = mode === 'interactive' ? lines.flatMap((line) => controlsOnly(line) ?? []) : lines;
    const text = shown.map((line) => line.text).join('\n');
    return { data: { snapshot: text }, remarks: withWarning(text) };
  },
});

const content = defineQuickCommand({
  name: 'quick_content',
  title: 'Page as HTML',
  description: "A page's whole HTML once its scripts have run, with its hidden parts.",
  input: {},
  output: () => ({ html: z.string() }),
  take: async ({ turn }) => ({ data: { html: await renderedHtml(turn) } }),
});

const tree = defineQuickCommand({
  name: 'quick_accessibility_tree',
  title: 'Accessibility tree',
  description: 'The tree that Chromium gives a screen reader, through visible frames.',
  input: {},
  output: () => ({ tree: accessibilityNodeOutput() }),
  take: async ({ turn }) => ({ data: { tree: await accessibilityTree(turn) } }),
});

const links = defineQuickCommand({
  name: 'quick_links',
  title: 'Links of a page',
  description: "A page's visible links, with absolute addresses.",
  input: {},
  output: () => ({ links: linksOutput() }),
  readsDownloads: true,
  async take(call) {
    const { data = {}, remarks } = await extracted(call, 'links', 'all');
    return { data, remarks };
  },
});

const screenshot = defineQuickCommand({
  name: 'quick_screenshot',
  title: 'Screenshot of a page',
  description: 'A picture of the viewport or of the whole page.',
  input: {
    fullPage: z.boolean().optional(),
    format: z.enum(['png', 'jpeg']).optional().describe('By default png.'),
    ocr: z.boolean().optional().describe('Mask sensitive values in canvases and images too.'),
  },
  output: fileOutput,
  async take({ turn, host }, { fullPage, format = 'png', ocr }) {
    const request = {
      subject: fullPage ? 'fullPage' : 'viewport',
      format,
      hasMarks: false,
      isForFile: true,
      hasOcr: ocr,
    } as const;
    const shot = await whileCovered(turn, () => takeScreenshot(turn, new Extractor(host.assetsDir), request));
    return { data: { mimeType: shot.mimeType, base64: shot.base64 }, remarks: shot.remarks };
  },
});

const pdf = defineQuickCommand({
  name: 'quick_pdf',
  title: 'Page as PDF',
  description: 'A page as it prints.',
  input: {},
  output: fileOutput,
  async take({ turn, host }) {
    const bytes = await whileCovered(turn, () => printPdf(turn, host.assetsDir));
    return { data: { mimeType: 'application/pdf', base64: bytes.toString('base64') } };
  },
});

export const QUICK_COMMANDS: readonly Command[] = [markdown, snapshot, content, tree, links, screenshot, pdf];
