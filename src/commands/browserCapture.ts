import { extname } from 'node:path';
import * as z from 'zod';
import { printPdf } from '../browser/capture/printPdf';
import { takeScreenshot, type Screenshot } from '../browser/capture/screenshot';
import { whileCovered } from '../browser/control/whileCovered';
import { Extractor } from '../browser/extract/extractor';
import { targetOfRef } from '../browser/target';
import type { Turn } from '../browser/turn';
import { TillerError } from '../protocol/errors';
import { saveNewFile } from '../store/saveNewFile';
import { admitPath } from './admit';
import { defineCommand, tabAddress, type Reply } from './command';
import { captureOutput } from './outputs/contentOutputs';
import { pagedReply } from './replies/pageReply';

const FORMATS = ['jpeg', 'png', 'pdf'] as const;
type Format = (typeof FORMATS)[number];

const FORMAT_OF_EXTENSION: Record<string, Format | undefined> = {
  '.jpg': 'jpeg',
  '.jpeg': 'jpeg',
  '.png': 'png',
  '.pdf': 'pdf',
};

export const browserCapture = defineCommand({
  name: 'browser_capture',
  title: 'Take a screenshot or a PDF',
  description: 'Screenshot of the viewport, the full page or one ref, or a PDF. Only for how things look.',
  effect: 'write',
  core: true,
  input: {
    ref: z.string().optional(),
    fullPage: z.boolean().optional(),
    marks: z.boolean().optional().describe('Draw refs on it'),
    ocr: z.boolean().optional().describe('Mask secrets in images too'),
    format: z.enum(FORMATS).optional(),
    path: z.string().optional().describe('Save to this new workspace file instead'),
    ...tabAddress,
  },
  output: captureOutput,
  scope: ({ path }) => (path === undefined ? 'read' : 'act'),
  async run(call, { ref, fullPage = false, marks = false, ocr, format: asked, path, ...address }) {
    const format = formatFor(asked, path);
    if (ref !== undefined && fullPage) throw new TillerError('invalid_input', 'Give either a ref or fullPage.');
    if (format === 'pdf' && (ref !== undefined || marks)) {
      throw new TillerError('invalid_input', 'A PDF is of the whole page, without marks. Use jpeg or png.');
    }
    const file = path === undefined ? undefined : await admitPath(call, path, 'write');
    return call.onTab(address, async (turn) => {
      const { assetsDir } = call.host;
      if (format === 'pdf') return pdfReply(turn, await whileCovered(turn, () => printPdf(turn, assetsDir, ocr)), file);
      const whole = fullPage ? 'fullPage' : 'viewport';
      const subject = ref === undefined ? whole : targetOfRef(turn.tab, ref);
      const request = { subject, format, hasMarks: marks, isForFile: file !== undefined, hasOcr: ocr } as const;
      const shot = await whileCovered(turn, () => takeScreenshot(turn, new Extractor(assetsDir), request));
      return screenshotReply(turn, shot, file);
    });
  },
});

/** A file's name has to say what it holds, so that no capture can pass for a source or a settings file. */
function formatFor(asked: Format | undefined, path: string | undefined): Format {
  if (path === undefined) return asked ?? 'jpeg';
  const named = FORMAT_OF_EXTENSION[extname(path).toLowerCase()];
  if (named && (asked ?? named) === named) return named;
  const endings = asked ? `.${asked}, to match the format` : '.jpg, .png or .pdf';
  throw new TillerError('invalid_input', `The path has to end in ${endings}.`);
}

async function screenshotReply({ tab }: Turn, shot: Screenshot, file: string | undefined): Promise<Reply> {
  const { mimeType, base64, box, marks } = shot;
  if (file) await saveNewFile(file, Buffer.from(base64, 'base64'));
  const size = box ? ` of ${Math.round(box.width)}x${Math.round(box.height)} CSS pixels` : '';
  const remarks = [`Screenshot${size}${file ? `, saved to ${file}` : ''}.`, ...shot.remarks];
  const data = { mimeType, box, path: file, marks: marks.map((mark) => ({ ref: mark.ref, box: mark.box })) };
  const reply = pagedReply(tab, marks.map(({ line }) => line).join('\n'), { remarks, data, isSamePlace: true });
  return file ? reply : { ...reply, image: { mimeType, base64 } };
}

async function pdfReply(turn: Turn, pdf: Buffer, file: string | undefined): Promise<Reply> {
  if (file) await saveNewFile(file, pdf);
  const remarks = [`PDF of ${pdf.length} bytes${file ? `, saved to ${file}.` : '. Pass a path to save it.'}`];
  const data = { mimeType: 'application/pdf', path: file, base64: file ? undefined : pdf.toString('base64') };
  return pagedReply(turn.tab, '', { remarks, data, isSamePlace: true });
}
