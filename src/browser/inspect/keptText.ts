/** As much of a page's text as a log keeps, and a word on the rest. */
export function keptText(text: string, limit: number): string {
  if (text.length <= limit) return text;
  // A slice would keep the whole string alive, so the start is copied.
  const start = Buffer.from(text.slice(0, limit)).toString();
  return `${start}… (${text.length - limit} more characters were not kept)`;
}
