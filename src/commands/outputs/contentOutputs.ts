import * as z from 'zod';

// The structured fields of replies that hold a page's content.

const texts = (): z.ZodType => z.array(z.string());
const pdfPages = (): z.ZodType => z.int().optional().describe('Of a PDF.');
export const anyObject = (): z.ZodType => z.record(z.string(), z.unknown());

export function boxOutput(): z.ZodType {
  return z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() });
}

export function placeOutput(): z.ZodType {
  return z.looseObject({ file: z.string(), line: z.int(), column: z.int(), path: z.string().optional() });
}

function faultOutput(): z.ZodType {
  const answer = { status: z.int().optional(), body: z.string().optional() };
  return z.object({ kind: z.string(), id: z.int(), ...answer, places: z.array(placeOutput()) });
}

/** What every reply with a page's text has. Only some calls of a tool end in one, so each is optional. */
export function pageOutput(): z.ZodRawShape {
  return z
    .object({
      session: z.string(),
      tab: z.string(),
      url: z.string(),
      title: z.string(),
      content: z.string().describe("The page's text, without Tiller's remarks."),
      cursor: z.string().describe('Where the rest starts, if the text was cut.'),
      events: texts().describe('What happened in the tab since the last reply.'),
      faults: z.array(faultOutput()).describe('The exceptions, errors and failed requests among the events.'),
      untrustedContent: z.literal(true),
    })
    .partial().shape;
}

/** The same after something that may have led to another page. */
export function arrivalOutput(): z.ZodRawShape {
  return {
    ...pageOutput(),
    navigated: z.boolean().optional(),
    pages: pdfPages(),
    challenge: z.string().optional().describe('The kind of bot check or login wall that the page shows.'),
  };
}

export function markdownOutput(): z.ZodRawShape {
  return {
    scope: z.string().optional().describe('Which part of the page was taken.'),
    leftOut: z.int().optional().describe('How many characters were outside that part.'),
    pages: pdfPages(),
  };
}

export function linksOutput(): z.ZodType {
  return z.array(z.object({ text: z.string(), url: z.string() }));
}

export function extractionOutput(): z.ZodRawShape {
  const table = z.object({
    ref: z.string().optional(),
    caption: z.string().optional(),
    headers: texts(),
    rows: z.array(texts()),
    totalRows: z.int().optional(),
  });
  const formats = z.object({
    markdown: z.string(),
    html: z.string(),
    links: linksOutput(),
    metadata: anyObject(),
    forms: z.array(z.looseObject({ fields: z.array(z.looseObject({ ref: z.string(), role: z.string() })) })),
    tables: z.array(table),
    jsonLd: z.array(z.unknown()),
    microdata: z.array(anyObject()),
    openGraph: anyObject(),
    problems: texts(),
  });
  return { ...pageOutput(), ...markdownOutput(), ...formats.partial().shape };
}

export function captureOutput(): z.ZodRawShape {
  const box = boxOutput();
  return {
    ...pageOutput(),
    mimeType: z.string(),
    image: z.object(fileOutput()).optional(),
    base64: z.string().optional().describe('A PDF that was not saved.'),
    path: z.string().optional(),
    box: box.optional(),
    marks: z.array(z.object({ ref: z.string(), box })).optional(),
  };
}

export function fileOutput(): z.ZodRawShape {
  return { mimeType: z.string(), base64: z.string().meta({ contentEncoding: 'base64' }) };
}

export function accessibilityNodeOutput(): z.ZodType {
  const text = z.string().optional();
  return z.object({
    role: z.string(),
    name: text,
    value: text,
    description: text,
    properties: anyObject().optional(),
    children: z.array(anyObject()).optional().describe('Nodes like this one.'),
  });
}
