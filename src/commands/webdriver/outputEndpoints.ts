import * as z from 'zod';
import { closedEntries } from '../../browser/approvals/closedContent';
import { printAsItIs } from '../../browser/capture/printPdf';
import { takeScreenshot } from '../../browser/capture/screenshot';
import type { ConsoleEntry } from '../../browser/consoleLog';
import { whileCovered } from '../../browser/control/whileCovered';
import { Extractor } from '../../browser/extract/extractor';
import { webDriverError } from '../../protocol/webdriver';
import { parseInput } from '../parseInput';
import type { TabRequest } from './driver';
import { ask, currentDocument, elementOf } from './inFrame';

const CM_PER_INCH = 2.54;
const POINT_CM = CM_PER_INCH / 72;
const LEVELS = { debug: 'DEBUG', info: 'INFO', warning: 'WARNING', error: 'SEVERE' };
const SOURCES = { console: 'console-api', exception: 'javascript', browser: 'other' };

const length = (centimetres: number, least = 0): z.ZodDefault<z.ZodNumber> =>
  z.number().min(least).default(centimetres);
const inches = (centimetres: number): number => centimetres / CM_PER_INCH;
const printSchema = z.object({
  orientation: z.enum(['portrait', 'landscape']).default('portrait'),
  scale: z.number().min(0.1).max(2).default(1),
  background: z.boolean().default(false),
  page: z.object({ width: length(21.59, POINT_CM), height: length(27.94, POINT_CM) }).prefault({}),
  margin: z.object({ top: length(1), bottom: length(1), left: length(1), right: length(1) }).prefault({}),
  pageRanges: z.array(z.union([z.int().min(1), z.string().regex(/^\s*\d*\s*-?\s*\d*\s*$/)])).default([]),
});

export async function screenshot(request: TabRequest): Promise<Buffer> {
  const { call, turn, params } = request;
  const facts = params.element ? await ask<{ id: number }>(request, 'facts', elementOf(request)) : undefined;
  const subject = facts ? { document: await currentDocument(request), id: facts.id } : 'viewport';
  const wanted = { subject, format: 'png', hasMarks: false, isForFile: true, isExact: true } as const;
  const { base64 } = await whileCovered(turn, () => takeScreenshot(turn, new Extractor(call.host.assetsDir), wanted));
  return Buffer.from(base64, 'base64');
}

export function printPage({ turn, body }: TabRequest): Promise<Buffer> {
  const { orientation, scale, background, page, margin, pageRanges } = parseInput('Print Page', printSchema, body);
  return whileCovered(turn, () =>
    printAsItIs(turn, {
      landscape: orientation === 'landscape',
      scale,
      printBackground: background,
      pageRanges: pageRanges.join(),
      paperWidth: inches(page.width),
      paperHeight: inches(page.height),
      marginTop: inches(margin.top),
      marginBottom: inches(margin.bottom),
      marginLeft: inches(margin.left),
      marginRight: inches(margin.right),
    }),
  );
}

/** What the window has logged since it was last asked. */
export function browserLog({ driver, turn: { tab }, body }: TabRequest): object[] {
  if (body.type !== 'browser') throw webDriverError('invalid argument', 'The only type of log is browser.');
  const { entries } = tab.console;
  const news = entries.after(driver.logCursors.get(tab) ?? 0);
  driver.logCursors.set(tab, entries.lastId);
  const isClosed = closedEntries(tab);
  const isOpen = (entry: ConsoleEntry): boolean => !isClosed(entry) && !tab.session.control.wasHeldAt(tab, entry.at);
  return news.filter(isOpen).map(({ level, source, text, url, at }) => {
    return { level: LEVELS[level], source: SOURCES[source], message: url ? `${url} - ${text}` : text, timestamp: at };
  });
}
