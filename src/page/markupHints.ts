// Pages often tell what a control does, or that it is the chosen one, only by how they style it.

const ACTION_WORDS =
  /(?:^|[\s_#-])((?:toggle|select|check)[_-]?all|close|delete|destroy|remove|trash|edit|add|plus|minus|menu|more|search|filter|sort|resize|handle|next|prev|previous|back|play|pause|copy|share|download|settings|star|like|expand|collapse|clear|save|send|up|down|left|right)(?=$|[\s_-])/i;
/** Utility classes such as `left-0` place things, and say nothing of purpose. */
const UTILITY_CLASSES = /\S*(text|float|pull|align|-\d)\S*/g;
/** What a toolbar's picker sets. Its button is an icon, and the class is on the box around it. */
const PICKED_PROPERTY = /(?:^|\s)(?!text-|vertical-)(?:\w+-)?(colou?r|background|align|font|size)(?:-picker)?(?=$|\s)/;
const PLAIN_VALUE = /^(#[\da-f]{3,8}|[a-z]{3,12})$/i;
/** `active`, `is-active` or `tab--selected`, but neither `not-active` nor `active:underline`. */
const CHOSEN_CLASS = /(?:^|\s)(?:[\w-]+[-_])?(?<!(?:not?|non|un|in)[-_])(active|selected)(?=$|\s)/;

/** What the markup suggests that a control without a name does. */
export function purposeHintOf(element: Element): string | undefined {
  if (getComputedStyle(element).cursor.endsWith('-resize')) return 'resize';
  const marked = [element, ...[...element.querySelectorAll('i, svg, span, use')].slice(0, 3)];
  const clues = marked.flatMap((node) =>
    ['class', 'id', 'data-testid', 'data-icon', 'href'].map((name) => node.getAttribute(name)),
  );
  const words = clues.join(' ').replace(UTILITY_CLASSES, '');
  return ACTION_WORDS.exec(words)?.[1]?.toLowerCase() ?? pickedPropertyOf(element) ?? offeredValueOf(element);
}

function pickedPropertyOf(element: Element): string | undefined {
  if (!element.hasAttribute('aria-expanded')) return undefined;
  return PICKED_PROPERTY.exec(element.parentElement?.getAttribute('class') ?? '')?.[1];
}

/** One of a palette's swatches, or of a picker's icons. */
function offeredValueOf(element: Element): string | undefined {
  return PLAIN_VALUE.exec(element.getAttribute('data-value') ?? element.getAttribute('data-color') ?? '')?.[0];
}

export function chosenHintOf(element: Element): string | undefined {
  const classes = element.getAttribute('class') ?? '';
  // Most controls have neither word, and this test is much the faster.
  return /active|selected/.test(classes) ? CHOSEN_CLASS.exec(classes)?.[1] : undefined;
}
