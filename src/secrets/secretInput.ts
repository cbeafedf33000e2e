import { MIN_MASKED_LENGTH } from '../policy/typedPattern';
import { TillerError } from '../protocol/errors';

/** What every keychain has room for, along with the origin. */
export const MAX_SECRET_BYTES = 1200;

const NAME = /^[a-z]\w{0,63}$/i;
const PLACEHOLDER = /^\{\{ *secret: *([^{}]*?) *\}\}$/i;

export function mentionsSecret(text: string): boolean {
  return /\{\{ *secret:/i.test(text);
}

export function placeholderOf(name: string): string {
  return `{{secret:${name}}}`;
}

/** The name, as it was written, if the text is one placeholder and nothing else. */
export function nameInPlaceholder(text: string): string | undefined {
  return PLACEHOLDER.exec(text.trim())?.[1];
}

export function isSecretName(text: string): boolean {
  return NAME.test(text);
}

/** Names are in capitals, as those of a run's placeholders and of environment variables are. */
export function parseSecretName(text: string): string {
  if (isSecretName(text)) return text.toUpperCase();
  const rule = 'a letter, then up to 63 letters, digits and underscores, such as SHOP_PASSWORD';
  throw new TillerError('invalid_input', `That is not a name for a secret. A name is ${rule}.`);
}

/** Takes any address of the origin. The scheme is never guessed, since it is a part of what is trusted. */
export function parseSecretOrigin(text: string): string {
  const url = /^https?:\/\/[^*]+$/i.test(text.trim()) ? URL.parse(text) : null;
  if (url && url.username === '' && url.password === '') return url.origin;
  const examples = 'https://shop.example or http://localhost:5173';
  throw new TillerError('invalid_input', `Give one origin with its scheme, and no login or *, such as ${examples}.`);
}

export function parseSecretValue(value: string): string {
  if (Buffer.byteLength(value) > MAX_SECRET_BYTES) {
    throw new TillerError('too_large', `A secret has at most ${MAX_SECRET_BYTES} bytes. Give a shorter value.`);
  }
  if (/\p{Cc}/u.test(value)) {
    throw new TillerError('invalid_input', 'A secret is one line, without tabs or control characters.');
  }
  if (Array.from(value.trim()).length < MIN_MASKED_LENGTH) {
    const reason = 'a shorter one cannot be told from other text, and so cannot be withheld';
    throw new TillerError('invalid_input', `A secret has at least ${MIN_MASKED_LENGTH} characters: ${reason}.`);
  }
  return value;
}
