import * as z from 'zod';
import { navigate, type HistoryAction } from '../../browser/navigate';
import { statusOfPage } from '../../browser/pageRequest';
import { hasCode, messageOf } from '../../protocol/errors';
import { admitUrl } from '../admit';
import { parseInput } from '../parseInput';
import type { TabRequest } from './driver';
import { withPageLoad } from './waiting';

const wholeUrl = z.string().refine((text) => URL.parse(text) !== null, 'expected a whole URL, with its scheme');

export async function navigateTo(request: TabRequest): Promise<void> {
  const { url } = parseInput('Navigate To', z.object({ url: wholeUrl }), request.body);
  await go(request, await admitUrl({ ...request.call, turn: request.turn }, url));
}

export function go(request: TabRequest, where: URL | HistoryAction): Promise<void> {
  const { turn, driver } = request;
  driver.frame = undefined;
  return withPageLoad(request, () =>
    navigate(turn, where, 'commit').catch((error: unknown) => {
      // To WebDriver, neither the end of the history nor an answer with no page is a failure.
      const isHarmless = /no page to go|sent no content/.test(messageOf(error)) || statusOfPage(turn.tab) !== undefined;
      if (!hasCode(error, 'navigation_failed') || !isHarmless) throw error;
    }),
  );
}
