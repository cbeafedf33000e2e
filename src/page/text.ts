// Control characters, soft hyphens, and the characters that hide or reorder text without showing themselves.
// Joiners and direction marks stay, because some scripts need them.
const UNSEEN = /(?![\t\n\r\f])\p{Cc}|[\u00ad\u200b\ufeff\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu;

export function withoutUnseen(text: string): string {
  return text.replace(UNSEEN, '');
}

export function collapse(text: string): string {
  return withoutUnseen(text).replace(/\s+/g, ' ');
}

export function tidy(text: string | null | undefined): string {
  return text ? collapse(text).trim() : '';
}

export function isBlank(text: string): boolean {
  return !/\S/.test(text);
}
