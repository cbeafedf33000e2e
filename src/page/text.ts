// Control characters, soft hyphens, and the characters that hide or reorder text without showing themselves.
// Joiners and direction marks stay, because some scripts need them.
const UNSEEN = /[^\P{Cc}\t\n\r\f]|[\u00ad\u200b\ufeff\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu;

export function withoutUnseen(text: string): string {
  return text.replace(UNSEEN, '');
}

/** Most text is printable ASCII with single spaces, which this finds much faster than the full rules would. */
const NEEDS_CARE = /[^ -~]| {2}/;

export function collapse(text: string): string {
  if (!NEEDS_CARE.test(text)) return text;
  return withoutUnseen(text).replace(/\s+/g, ' ');
}

export function tidy(text: string | null | undefined): string {
  return text ? collapse(text).trim() : '';
}

export function isBlank(text: string): boolean {
  return !/\S/.test(text);
}

/** `backgroundColor` gives `background-color`. */
export function hyphenated(camelCase: string): string {
  return camelCase.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
}
