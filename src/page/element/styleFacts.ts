import type { StyleFacts } from '../../protocol/elementApi';
import { hyphenated } from '../text';

export function styleFactsOf(element: Element, properties: string[]): StyleFacts {
  const style = getComputedStyle(element);
  const longhands = properties.map((property): [string, string[]] => [property, longhandsOf(property, style)]);
  return {
    longhands: Object.fromEntries(longhands),
    writingMode: style.writingMode,
    direction: style.direction,
    animations: element.getAnimations().flatMap(describeAnimation),
  };
}

/** The browser expands shorthands and aliases itself. Nothing for a property that it does not know. */
function longhandsOf(property: string, computed: CSSStyleDeclaration): string[] {
  if (property.startsWith('--')) return [property];
  if (property === 'all') return [...computed].filter((name) => !/^(--|direction$|unicode-bidi$)/.test(name));
  const { style } = document.createElementNS('http://www.w3.org/1999/xhtml', 'div');
  style.setProperty(property, 'initial');
  return [...style];
}

function describeAnimation(animation: Animation): StyleFacts['animations'] {
  if (!(animation.effect instanceof KeyframeEffect) || animation instanceof CSSTransition) return [];
  const keys = animation.effect.getKeyframes().flatMap((keyframe) => Object.keys(keyframe));
  const properties = [...new Set(keys)]
    .filter((key) => !/^(offset|computedOffset|easing|composite)$/.test(key))
    .map(hyphenated);
  return [
    { name: animation instanceof CSSAnimation ? `@keyframes ${animation.animationName}` : 'a script', properties },
  ];
}
