import { readFrameworkFacts } from '../../../locate/element/frameworkFacts';
import { findHandlers, type Handler } from '../../../locate/element/handlers';
import type { Inspection, Subject } from '../../../locate/element/inspection';
import { findWritten, type WrittenTag } from '../../../locate/element/written';
import { formatPlace, isOwnPlace, type SourcePlace } from '../../../protocol/sourcePlace';
import type { Report } from './report';

const MAX_HANDLERS_SHOWN = 12;

/** Where an element is written, and where its handlers are. `place` is the best of these to open in an editor. */
export async function sourceReport(
  inspection: Inspection,
  subject: Subject,
): Promise<Report & { place: SourcePlace | undefined; component: string | undefined }> {
  const facts = await readFrameworkFacts(inspection, subject);
  const [written, handlers] = await Promise.all([
    findWritten(inspection, subject, facts.renderings),
    findHandlers(inspection, subject.document, facts),
  ]);
  const remarks = [];
  if (written.length === 0) {
    const inBuild = 'Only a development build tells its component.';
    remarks.push(facts.framework ? inBuild : "Its tag was not found in the page's HTML: a script may have made it.");
  }
  if (handlers.length === 0) remarks.push("No handler of the app's own was found on it or around it.");
  if (handlers.length > MAX_HANDLERS_SHOWN) {
    remarks.push(`${handlers.length - MAX_HANDLERS_SHOWN} handlers further out are left out.`);
  }
  const own = handlers.filter(({ on }) => on === undefined);
  return {
    remarks,
    lines: [...written.map(writtenLine), ...handlers.slice(0, MAX_HANDLERS_SHOWN).map(handlerLine)],
    data: { framework: facts.framework, written, handlers },
    place: [...written, ...own].map(({ place }) => place).find(isOwnPlace),
    component: written[0]?.component,
  };
}

export function writtenLine({ component, place }: WrittenTag, index: number): string {
  const verb = index > 0 ? 'inside' : component ? 'rendered by' : 'written';
  return [verb, component, place && `at ${formatPlace(place)}`].filter(Boolean).join(' ');
}

function handlerLine({ events, on, keeper, place }: Handler): string {
  const how = [on && `on ${on}`, keeper && `(${keeper})`].filter(Boolean);
  return `${[events.join(', '), ...how].join(' ')}: ${formatPlace(place)}`;
}
