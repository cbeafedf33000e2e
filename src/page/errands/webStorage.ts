import type { StorageArea, StorageChange, StorageItem } from '../../protocol/errandApi';

// An item named "length" or "getItem" must not be mistaken for the property, so all goes through the prototype.

function storageOf(area: StorageArea): Storage {
  return area === 'local' ? localStorage : sessionStorage;
}

export function readStorage(area: StorageArea): StorageItem[] {
  const storage = storageOf(area);
  const items: StorageItem[] = [];
  for (;;) {
    const name = Storage.prototype.key.call(storage, items.length);
    if (name === null) return items.sort((a, b) => (a.name < b.name ? -1 : 1));
    items.push({ name, value: Storage.prototype.getItem.call(storage, name) ?? '' });
  }
}

export function changeStorage(area: StorageArea, { clear, remove = [], set = [] }: StorageChange): void {
  const storage = storageOf(area);
  if (clear) Storage.prototype.clear.call(storage);
  for (const name of remove) Storage.prototype.removeItem.call(storage, name);
  for (const { name, value } of set) Storage.prototype.setItem.call(storage, name, value);
}
