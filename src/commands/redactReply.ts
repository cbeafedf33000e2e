import type { Redactor } from '../policy/redaction/redactor';
import { REDACTED } from '../policy/redaction/spans';
import type { Reply } from './command';
import { OWN_FIELDS } from './control/maskReply';

export const REDACTION_NOTE = `Sensitive values show as ${REDACTED}.`;

/** The last step of every reply to an agent or a program. It says so if anything in it is masked, here or earlier. */
export function redactReply(redactor: Redactor, { isExact, ...reply }: Reply): Reply {
  if (isExact === true || !redactor.isOn) return reply;
  const text = redactAround(redactor, reply.text, reply.data?.cdpUrl);
  let holdsMask = text.includes(REDACTED);
  const redactField = ([name, value]: [string, unknown]): [string, unknown] => [
    name,
    OWN_FIELDS.has(name) ? value : redactor.value(value, () => (holdsMask = true)),
  ];
  const data = reply.data && Object.fromEntries(Object.entries(reply.data).map(redactField));
  // A quick action's text is only in its data, and so is what Tiller has to say.
  if (holdsMask && Array.isArray(data?.remarks)) data.remarks.push(REDACTION_NOTE);
  const needsNote = text.includes(REDACTED) && !text.includes(REDACTION_NOTE);
  return { ...reply, text: needsNote ? `${text}\n${REDACTION_NOTE}` : text, ...(data && { data }) };
}

/** A session's own address holds the token that its caller has asked for. */
function redactAround(redactor: Redactor, text: string, kept: unknown): string {
  if (typeof kept !== 'string') return redactor.text(text);
  const parts = text.split(kept).map((part) => redactor.text(part));
  return parts.join(kept);
}
