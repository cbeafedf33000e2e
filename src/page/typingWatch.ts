import { STOP_TYPING_WATCH, TYPING_BINDING, type TypingReport } from '../protocol/typingReport';
import { isPassword } from './states';
import { isTextEntry, textOf } from './typedFields';

/** One stretch of typing in one field. Each report of it replaces the last, so no half-typed text is kept. */
interface Entry {
  id: string;
  value: string;
  /** What the field held beforehand, which is not the person's. */
  earlierLines: Set<string>;
}

const MAX_LINES = 50;

/** Reports what a person puts in this document's fields. It runs in a world of its own, while they hold the tab. */
export function watchTyping(): void {
  if (Reflect.get(globalThis, STOP_TYPING_WATCH)) return;
  const watch = new TypingWatch();
  const listening = new AbortController();
  const options = { capture: true, passive: true, signal: listening.signal };
  for (const type of ['pointerdown', 'keydown', 'paste', 'beforeinput']) {
    addEventListener(type, (event) => watch.before(event), options);
  }
  addEventListener('input', (event) => watch.after(event), options);
  addEventListener('focusout', () => watch.endEntries(), options);
  Reflect.set(globalThis, STOP_TYPING_WATCH, () => {
    watch.compare();
    listening.abort();
    Reflect.deleteProperty(globalThis, STOP_TYPING_WATCH);
  });
}

class TypingWatch {
  readonly #entries = new Map<Element, Entry>();
  /** The fields around the last key, as they were. A script may spread one key or paste over several. */
  #before = new Map<Element, string>();

  before(event: Event): void {
    if (!event.isTrusted) return;
    this.compare();
    report({});
    const [target] = event.composedPath();
    if (event.type === 'pointerdown' || !(target instanceof Element)) return;
    if (event instanceof KeyboardEvent && event.key === 'Enter') {
      this.endEntries();
      return;
    }
    if (event instanceof InputEvent && !isTextEntry(target)) this.#followUnseenField(target, event);
    const before = new Map(fieldsAround(target).map((field) => [field, textOf(field)]));
    this.#before = before;
    setTimeout(() => {
      this.compare();
      before.clear();
    });
  }

  after(event: Event): void {
    const [target] = event.composedPath();
    // Autofill changes a field with no event beforehand.
    const isUnannounced = target instanceof HTMLInputElement && isTextEntry(target) && !this.#before.has(target);
    if (event.isTrusted && isUnannounced) this.#note(target, '', target.value);
    this.compare();
  }

  compare(): void {
    for (const [field, before] of this.#before) {
      const value = textOf(field);
      if (value === before) continue;
      this.#before.set(field, value);
      const known = this.#entries.get(field);
      // A page that empties the field as it sends the text must not erase the record of it.
      if (value || (known?.value.length ?? 0) <= 1) this.#note(field, before, value);
    }
  }

  endEntries(): void {
    this.compare();
    this.#entries.clear();
  }

  /** A field in a closed shadow root cannot be read from outside, so its text is put together from the events. */
  #followUnseenField(host: Element, { inputType, data }: InputEvent): void {
    const before = this.#entries.get(host)?.value ?? '';
    this.#note(host, before, inputType === 'deleteContentBackward' ? before.slice(0, -1) : before + (data ?? ''));
  }

  #note(field: Element, before: string, value: string): void {
    const known = this.#entries.get(field);
    const entry = known?.value === before ? known : newEntry(before);
    entry.value = value;
    this.#entries.set(field, entry);
    const lines = linesOf(value).filter((line) => !entry.earlierLines.has(line));
    report({
      entry: entry.id,
      lines: lines.slice(0, MAX_LINES),
      passwordAt: isPassword(field) ? self.origin : undefined,
    });
  }
}

function newEntry(value: string): Entry {
  // A one-line field that is typed in is the person's, even if it ends up as it was.
  const earlier = value.includes('\n') ? linesOf(value) : [];
  return { id: crypto.getRandomValues(new Uint32Array(2)).join(), value, earlierLines: new Set(earlier) };
}

function fieldsAround(target: Element): Element[] {
  const root = target.getRootNode();
  const inputs = (root instanceof ShadowRoot ? root : document).querySelectorAll('input');
  return [target, ...inputs].filter(isTextEntry);
}

function linesOf(text: string): string[] {
  return text.split('\n').flatMap((line) => line.trim() || []);
}

function report(message: TypingReport): void {
  const binding: unknown = Reflect.get(globalThis, TYPING_BINDING);
  if (typeof binding === 'function') Reflect.apply(binding, undefined, [JSON.stringify(message)]);
}
