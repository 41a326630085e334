// Some fields are no text of their item: the heading that it stands under, or a state such as "bold".

import type { FieldPattern } from '../shared/protocol';
import { allElements } from './dom';
import { statedByClass, writerIn } from './looks';
import { checkedOf } from './toggles';

export const OF_HEADING = 'heading';

const isWithin = (el: Element, test: (part: Element) => boolean) => [el, ...allElements(el)].some(test);

/** The states that a field may have as its example, in the view's words. */
const STATES = new Map<string, (el: Element) => boolean>([
  ['bold', (el) => Number(getComputedStyle(writerIn(el)).fontWeight) >= 600],
  ['unread', (el) => isWithin(el, (part) => statedByClass(part).includes('unread'))],
  ['checked', (el) => isWithin(el, (part) => checkedOf(part) === true)],
]);

export function asksForState({ example = '' }: FieldPattern): boolean {
  return STATES.has(example);
}

export function hasState(el: Element, state: string): boolean {
  return !!STATES.get(state)?.(el);
}
