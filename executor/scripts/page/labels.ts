// An item may be made of lines such as "Paid: $5", any of which may be missing. Such a field is known by its label, not by its position.

import { clean } from '../shared/text';
import { follow, type Step, wordsOf } from './places';

const LEADING_LABEL = /^[^:：\d]{1,40}[:：](?!\/)/;

/** Returns the label that a field begins with, or that stands right before it. */
export function labelOf(field: Element, item: Element): string | undefined {
  const own = LEADING_LABEL.exec(wordsOf(field))?.[0];
  return labelBefore(field, item) ?? own;
}

function labelBefore(field: Element, item: Element): string | undefined {
  for (let part: Element | null = field; part && part !== item; part = part.parentElement) {
    let before = part.previousSibling;
    while (before && !before.textContent?.trim()) before = before.previousSibling;
    if (!before) continue;
    const words = clean(before.textContent ?? '');
    return before.nodeName === 'DT' || LEADING_LABEL.exec(words)?.[0] === words ? words : undefined;
  }
  return undefined;
}

/** Returns a place without the positions that a label makes needless. */
export function atAnyPosition(steps: Step[]): Step[] {
  return steps.map((step) => ({ ...step, nth: undefined, numeric: false }));
}

/** Reports whether some item has several labels at a place. A single one may as well be data, as a speaker's name is. */
export function hasSeveralLabels(items: Element[], steps: Step[]): boolean {
  return items.some((item) => new Set(follow([item], steps).flatMap((el) => labelOf(el, item) ?? [])).size > 1);
}
