import * as z from 'zod';
import { refreshTitle } from '../../browser/live/refreshTitle';
import { LOAD_STAGES } from '../../browser/loadState';
import type { Turn } from '../../browser/turn';
import { TillerError } from '../../protocol/errors';
import { pastDialogs, visit } from '../../research/visit';
import { admitUrl } from '../admit';
import { browserAct } from '../browserAct';
import { browserEmulate } from '../browserEmulate';
import { describeWall } from '../challenge/meetChallenge';
import { defineCommand, type Call, type Command, type Reply, type TabCall } from '../command';
import { warmUp } from './warmUp';

const word = z.string().max(100);

const visitInput = {
  url: z.string().describe('Such as https://example.com/docs, example.com or localhost:5173.'),
  waitUntil: z.enum(LOAD_STAGES).optional().describe('By default it waits for the markup and what that sets off.'),
  waitFor: z.string().min(1).max(1000).optional().describe('A text that must show before the page is read.'),
  device: word.optional().describe('Such as iPhone 15.'),
  viewport: word.optional().describe('WIDTHxHEIGHT.'),
  profile: z.string().optional().describe('A named profile, whose logins are used and kept.'),
};
const visitSchema = z.object(visitInput);
type Visit = z.output<typeof visitSchema>;

/** What a quick action took from its page. */
interface Taken {
  data: Record<string, unknown>;
  remarks?: string[] | undefined;
}

interface Declaration<Shape extends z.ZodRawShape> {
  name: `quick_${string}`;
  title: string;
  description: string;
  input: Shape;
  output: () => z.ZodRawShape;
  /** It can read a PDF that the server sends as a download. */
  readsDownloads?: boolean;
  take(call: TabCall, input: z.output<z.ZodObject<Shape>>): Promise<Taken>;
}

/** A command that opens one page in a throw-away session, and takes one thing from it, whole. */
export function defineQuickCommand<Shape extends z.ZodRawShape>(declaration: Declaration<Shape>): Command {
  return defineCommand({
    ...declaration,
    effect: 'read',
    isQuick: true,
    input: { ...visitInput, ...declaration.input },
    output: () => ({
      url: z.string().describe('The address after redirects.'),
      title: z.string(),
      status: z.int().optional().describe("The page's HTTP status."),
      ...declaration.output(),
      remarks: z.array(z.string()).describe('What Tiller has to say of the result, such as what it left out.'),
      untrustedContent: z.literal(true),
    }),
    async run(call, input) {
      // The input has the declared shape and the visit's, which TypeScript cannot see through the generic.
      const own = input as z.output<z.ZodObject<Shape>>;
      const request = visitSchema.parse(input);
      return inThrowaway(call, request, async (turn, download) => {
        if (download !== undefined && !(declaration.readsDownloads && /\.pdf$/i.test(download))) {
          throw new TillerError(
            'unsupported',
            `${request.url} is a file to download, not a page. Use another program.`,
          );
        }
        return declaration.take({ ...call, turn }, own);
      });
    },
  });
}

async function inThrowaway(
  call: Call,
  { url: typed, waitUntil, waitFor, device, viewport, profile }: Visit,
  take: (turn: Turn, download: string | undefined) => Promise<Taken>,
): Promise<Reply> {
  // Admitted first, so that a refused address uses up no browser.
  const url = await admitUrl(call, typed);
  const request = { profile, warmUp: call.options.spareBrowser ? warmUp(call) : undefined };
  return call.sessions.throwaways.lend(call.caller, call.signal, request, async (session) => {
    const address = { session: session.id };
    if ((device ?? viewport) !== undefined) await browserEmulate.prepare({ ...address, device, viewport })(call);
    call.progress(`Opening ${url.host}`);
    const { status, download } = await call.onTab(address, (turn) => visit(turn, url, waitUntil));
    if (waitFor) await browserAct.prepare({ ...address, steps: [{ action: 'wait', value: waitFor }] })(call);
    call.progress('Reading the page');
    return call.onTab(address, async (turn) => {
      const read = (): Promise<[Taken, string[], unknown]> =>
        Promise.all([take(turn, download), describeWall(turn), refreshTitle(turn.tab)]);
      const [{ data, remarks = [] }, wall] = await pastDialogs(turn, read);
      const place = { url: download === undefined ? turn.tab.url : url.href, title: turn.tab.title, status };
      const said = [...wall, ...remarks];
      return {
        text: ['Done.', ...said].join('\n'),
        data: { ...place, ...data, remarks: said, untrustedContent: true },
      };
    });
  });
}
