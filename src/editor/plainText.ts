/** A notification turns `[text](command:…)` into a link, and a message may quote a page or a workspace's file. */
export function withoutLinks(text: string): string {
  return text.replaceAll('](', '] (');
}

/** A picker draws `$(name)` as an icon, unless a backslash comes first. */
export function withoutIcons(text: string): string {
  return text.replace(/\$\([\w~-]+\)/g, '\\$&');
}

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? '' : 's'}`;
}
