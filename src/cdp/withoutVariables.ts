const TARGET_KEYS = new Set(['targetInfo', 'targetInfos', 'scriptURL']);

/**
 * A replacer for `JSON.stringify`. VS Code names a debug session after its target's title or address, and runs any
 * `${command:…}` in that name. The page chooses both.
 */
export function withoutVariables(key: string, value: unknown): unknown {
  return TARGET_KEYS.has(key) ? JSON.parse(JSON.stringify(value).replaceAll('${', () => '$%7B')) : value;
}
