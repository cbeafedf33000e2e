const STORAGE_DOMAINS = /^(Storage|DOMStorage|IndexedDB|CacheStorage|FileSystem|Database|Audits|Autofill)\./;
const COOKIE_METHODS = /^(Network|Page)\.(\w*Cookie\w*|clearBrowserCache)$/;

export const STORAGE_REFUSAL = "The cookies and site storage of the person's own browser are not lent.";

/** Whether a CDP method reads or changes what sites have stored. */
export function touchesStorage(method: string): boolean {
  return STORAGE_DOMAINS.test(method) || COOKIE_METHODS.test(method);
}
