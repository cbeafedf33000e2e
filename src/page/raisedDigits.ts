/** Run together, "19" and a raised "99" would read as 1999. Call it where the text so far ends in a digit. */
export function markBeforeDigits(element: Element, { verticalAlign }: CSSStyleDeclaration): string {
  if (verticalAlign === 'baseline' || verticalAlign === 'middle' || !/^[\d−-]/.test(element.textContent)) return '';
  return verticalAlign === 'sub' ? '_' : '^';
}

export function endsInDigit(text: string): boolean {
  const last = text.charAt(text.length - 1);
  return last >= '0' && last <= '9';
}
