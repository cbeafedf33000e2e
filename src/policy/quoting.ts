export function forShell(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

/** For use between double quotes. */
export function forBatch(text: string): string {
  return text.replaceAll('%', '%%');
}
