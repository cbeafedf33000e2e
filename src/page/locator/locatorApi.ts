import type { LocatorApi } from '../../protocol/locator';
import { identify, idFor } from '../registry';
import { checkOfControl, checkOfText, holds } from './checks';
import { describe, describeAt } from './describe';
import { find } from './matching';

const MAX_RESOLVED = 10;

export const locatorApi: LocatorApi = {
  describe,
  describeAt,
  checkOfText,
  checkOfControl,
  resolve: (locator) => find(locator, MAX_RESOLVED).map((element) => idFor(element, identify(element))),
  holds,
  idle: () => undefined,
};
