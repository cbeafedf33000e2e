import { redactorFor, type Redactor } from '../../policy/redaction/redactor';
import type { Session } from '../session';

/** What a session's pictures are searched for, and how. */
export interface Sieve {
  redactor: Redactor;
  /** The picture itself has to be read too. */
  needsOcr: boolean;
}

/** Undefined if there is nothing to look for. Asking for OCR asks for masks, whatever the options say. */
export function sieveOf({ options, isSignedIn }: Session, isOcrAskedFor = false): Sieve | undefined {
  const { redact, redactEmails, redactOcr } = options;
  if (!redact && !isOcrAskedFor) return undefined;
  const needsOcr = isOcrAskedFor || redactOcr === 'always' || (redactOcr === 'signedIn' && isSignedIn);
  return { redactor: redactorFor({ redact: true, redactEmails }), needsOcr };
}
