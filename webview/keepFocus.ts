const STAGE = '.stage';
const DIALOG_START = '.stage [data-first]';
const PAGE_KEYS = '.key-field input';
const CURRENT_TAB = '.tab-title[aria-current="true"]';
const CURRENT_VIEW = '.drawer-bar [role="tab"][tabindex="0"]';
const ADDRESS = '.address';

/** What has the focus, and where it is: once it has been removed, it cannot say. */
interface Holder {
  element: Element;
  stage: Element | null;
  isInDrawer: boolean;
}

/** When the control that has the keyboard's focus goes away, gives the focus to the nearest one that makes sense. */
export function keepFocus(): void {
  let holder: Holder | undefined;
  let hasHadFocus = false;

  const settle = (): void => {
    // A webview that called focus() now would take the keyboard from the editor.
    if (!document.hasFocus()) return;
    const active = document.activeElement;
    const isAdrift = active === document.body;
    // The stage only stands in, until the page has a picture.
    if (active?.matches(STAGE)) focusFirstOf([DIALOG_START, PAGE_KEYS]);
    else if (holder && isGone(holder.element) && (isAdrift || active === holder.element)) focusFirstOf(heirsOf(holder));
    else if (isAdrift && !hasHadFocus) focusFirstOf([DIALOG_START]);
  };

  document.addEventListener('focusin', ({ target: element }) => {
    if (!(element instanceof Element)) return;
    hasHadFocus = true;
    holder = { element, stage: element.closest(STAGE), isInDrawer: element.closest('.drawer') !== null };
    settle();
  });
  document.addEventListener('focusout', () =>
    // A control that is still there afterwards was left on purpose.
    queueMicrotask(() => {
      if (holder && !isGone(holder.element) && holder.element !== document.activeElement) holder = undefined;
    }),
  );
  addEventListener('focus', settle);
  new MutationObserver(settle).observe(document.body, {
    subtree: true,
    childList: true,
    attributeFilter: ['disabled'],
  });
}

function isGone(element: Element): boolean {
  return !element.isConnected || element.matches(':disabled');
}

function heirsOf({ stage, isInDrawer }: Holder): string[] {
  if (isInDrawer) return [CURRENT_VIEW];
  // A stage lasts as long as its session is on show. Keys that were meant for it reach no other page, nor the address.
  if (stage) return stage.isConnected ? [STAGE] : [CURRENT_TAB, STAGE];
  return [CURRENT_TAB, ADDRESS];
}

function focusFirstOf(selectors: string[]): void {
  const heir = selectors.map((selector) => document.querySelector<HTMLElement>(selector)).find(Boolean);
  heir?.focus({ preventScroll: true });
  if (heir instanceof HTMLInputElement && heir.matches(DIALOG_START)) heir.select();
}
