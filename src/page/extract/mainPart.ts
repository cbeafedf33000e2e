const MIN_LENGTH = 200;

/** The one part that a page marks as its content, unless it is nearly empty or the page's title stands outside it. */
export function markedMainPart(): Element | undefined {
  const parts = [...document.querySelectorAll('main, [role=main]')].filter((part) => part.checkVisibility());
  const [outermost] = parts;
  if (!outermost || !parts.every((part) => outermost.contains(part))) return undefined;
  const lacksTitle = !outermost.querySelector('h1') && document.querySelector('h1') !== null;
  return lacksTitle || outermost.textContent.trim().length < MIN_LENGTH ? undefined : outermost;
}
