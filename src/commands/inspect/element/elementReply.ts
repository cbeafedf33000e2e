import { locateByText } from '../../../browser/actions/locate';
import { targetOfRef } from '../../../browser/target';
import { Inspection, type Subject } from '../../../locate/element/inspection';
import { TillerError } from '../../../protocol/errors';
import type { Reply, TabCall } from '../../command';
import { pagedReply } from '../../replies/pageReply';
import { elementLayoutReport, pageLayoutReport } from './layoutReport';
import { propertyReport } from './propertyReport';
import { introduce, type Report } from './report';
import { sourceReport } from './sourceReport';
import { stylesReport } from './stylesReport';

export interface ElementRequest {
  kind: 'source' | 'styles' | 'layout';
  ref?: string | undefined;
  text?: string | undefined;
  find?: string | undefined;
  maxChars?: number | undefined;
}

export async function elementReply({ turn, host }: TabCall, request: ElementRequest): Promise<Reply> {
  const { kind, maxChars } = request;
  // Some models fill every optional field, with nothing.
  const [ref, text, find] = [request.ref, request.text, request.find].map((given) => given?.trim() ?? '');
  if (ref && text) throw new TillerError('invalid_input', 'Give either a ref or a text.');
  if (!ref && !text && kind !== 'layout') {
    throw new TillerError('invalid_input', `kind ${kind} needs an element: a ref, or the text that it shows.`);
  }
  const reportOn = (inspection: Inspection, subject: Subject): Promise<Report> => {
    if (kind === 'source') return sourceReport(inspection, subject);
    if (kind === 'layout') return elementLayoutReport(inspection, subject);
    return find ? propertyReport(inspection, subject, find) : stylesReport(inspection, subject);
  };
  const { remarks, lines, data } = await Inspection.run(turn, host.assetsDir, async (inspection) => {
    const target = text ? await locateByText(turn, text) : ref && targetOfRef(turn.tab, ref);
    if (!target) return pageLayoutReport(inspection);
    const subject = await inspection.subjectOf(target);
    const { text: heading, ...element } = await introduce(inspection, subject);
    const report = await reportOn(inspection, subject);
    return { remarks: report.remarks, lines: [heading, ...report.lines], data: { element, ...report.data } };
  });
  return pagedReply(turn.tab, lines.join('\n'), { maxChars, remarks, data, isSamePlace: true });
}
