import type { LogFields, Logger } from '../protocol/host';
import type { UsedSecrets } from './usedSecrets';

/** No entry is meant to hold page text, but a host's name or an error's message may be a page's choice. */
export function maskedLogger(log: Logger, secrets: UsedSecrets): Logger {
  const logAt =
    (level: keyof Logger) =>
    (message: string, fields?: LogFields): void =>
      log[level](secrets.mask(message), secrets.maskTexts(fields));
  return { debug: logAt('debug'), info: logAt('info'), warn: logAt('warn'), error: logAt('error') };
}
