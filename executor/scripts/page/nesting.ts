// Some lists hold items within items, as a thread holds replies to replies.

import { chainTo, childrenOf, isShown, kindOf, lastingClasses } from './places';

/** Returns an item, and after it all that are nested in it and built like it. */
export function withNested(item: Element): Element[] {
  const [name] = lastingClasses(item);
  const inner = name ? [...item.getElementsByClassName(name)] : [];
  return [item, ...inner.filter((other) => isShown(other) && areBuiltAlike(item, other))];
}

/** Returns the item at the top of the thread that an item is in, which may be itself. */
export function topOfThread(item: Element): Element {
  return chainTo(item, document.body).find((outer) => withNested(outer).includes(item)) ?? item;
}

/** One class on two boxes is not enough, since a class may only set the layout. They must share several places for words. */
function areBuiltAlike(a: Element, b: Element): boolean {
  if (kindOf(a) !== kindOf(b)) return false;
  const [first, second] = [a, b].map((item) => new Set(placesOfWords(item, kindOf(item))));
  const shared = first.intersection(second).size;
  return shared >= 2 && shared >= 0.6 * Math.max(first.size, second.size);
}

/** Returns the path to each element that has words of its own, but for those in a nested item. */
function placesOfWords(el: Element, itemKind: string): string[] {
  return childrenOf(el).filter((child) => kindOf(child) !== itemKind).flatMap((child) => {
    const hasWords = [...child.childNodes].some((node) => node instanceof Text && node.data.trim());
    const below = hasWords ? [''] : placesOfWords(child, itemKind);
    return below.map((path) => `${kindOf(child)} ${path}`);
  });
}
