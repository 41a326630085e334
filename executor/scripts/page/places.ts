// A place says where an element stands below another, by tags and classes, so that it holds for other data.
//
//   div.meta > a.author     an author's link in the box "meta"
//   td:3                    the third cell; :-1 is the last
//   span[]                  a span with no class
//   span#                   a span whose text has a digit
//   span~                   a span whose number is struck out, with the new one after it
//
// A place is read by this module alone, and is never given to the browser as a selector.

import { clean } from '../shared/text';
import { drawnChildren, isPassword, isSpaced, isTextField, isTickBox, parentOf, setApartAs } from './dom';
import { valueOf } from './state';
import { inside, outermost, showsText, type Surroundings } from './visible';

export interface Step {
  tag: string;
  /** The classes that an element must have. With `bare`, it must have none. */
  classes: string[];
  bare?: boolean;
  numeric?: boolean;
  replaced?: boolean;
  /** Which of the elements that fit, from 1 or from -1. With none, all of them. */
  nth?: number;
}

export function writePlace(steps: Step[]): string {
  return steps.map(({ tag, classes, bare, numeric, replaced, nth }) => [tag, ...classes].join('.') + (bare ? '[]' : '') + (numeric ? '#' : '') + (replaced ? '~' : '') + (nth ? `:${nth}` : '')).join(' > ');
}

export function readPlace(place: string): Step[] {
  return place.split('>').filter((text) => text.trim()).map((text) => {
    const [, name = '', bare, numeric, replaced, nth] = /^(.*?)(\[\])?(#)?(~)?(?::(-?\d+))?$/.exec(text.trim()) ?? [];
    const [tag, ...classes] = name.split('.');
    return { tag, classes, bare: !!bare, numeric: !!numeric, replaced: !!replaced, nth: Number(nth) || undefined };
  });
}

const STATE = /^(is|has)-|^(active|selected|current|open|closed|unread|read|odd|even|first|last|hover|focus(ed)?|disabled|checked|expanded|loading|loaded|visible|show)$/;

/** Returns the classes that are likely to be the same tomorrow, and for another item. */
export function lastingClasses(el: Element): string[] {
  return [...el.classList].filter((name) => /^[\p{L}_][\p{L}\p{N}_-]*$/u.test(name) && !STATE.test(name) && !/\d{2}/.test(name));
}

/** Returns what elements of one kind have in common: their tag and their first class. */
export function kindOf(el: Element): string {
  return `${el.localName}.${lastingClasses(el)[0] ?? ''}`;
}

export function fits(el: Element, { tag, classes, bare, numeric, replaced = false }: Step): boolean {
  if (el.localName !== tag || (numeric && !/\d/.test(el.textContent))) return false;
  return classes.every((name) => el.classList.contains(name)) && !(bare && lastingClasses(el).length) && isReplaced(el) === replaced;
}

/** Reports whether an element is a struck number that another of the same form follows, as an old price is. */
export function isReplaced(el: Element): boolean {
  if (el.childElementCount > 1 || !/\d/.test(el.textContent)) return false;
  const next = el.nextSibling?.textContent?.trim() ? el.nextSibling : el.nextElementSibling;
  const formOf = (node: Node | null) => node?.textContent?.replace(/[\d.,]+/g, '0').trim();
  return formOf(el) === formOf(next) && setApartAs(el) === 'struck' && !(next instanceof Element && setApartAs(next) === 'struck');
}

export function childrenOf(el: Element): Element[] {
  return [...drawnChildren(el)].filter((child) => child instanceof Element);
}

export function parentElementOf(el: Element): Element | null {
  const parent = el.assignedSlot ?? parentOf(el);
  return parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : null;
}

/** Returns an element and its ancestors below another, the outermost first. */
export function chainTo(el: Element, above: Element | null): Element[] {
  const chain = [];
  for (let at: Element | null = el; at && at !== above; at = parentElementOf(at)) chain.unshift(at);
  return chain;
}

export function follow(from: Element[], steps: Step[]): Element[] {
  return steps.reduce((parents, step) => parents.flatMap((parent) => {
    const fitting = childrenOf(parent).filter((child) => fits(child, step));
    return step.nth ? fitting.at(step.nth > 0 ? step.nth - 1 : step.nth) ?? [] : fitting;
  }), from);
}

export function isShown(el: Element): boolean {
  return el.checkVisibility({ visibilityProperty: true }) || getComputedStyle(el).display === 'contents';
}

/** These only set a part of a text off. Any other element within a text may be a badge. */
export const FORMATTING = /^(a|b|strong|i|em|u|s|mark|code|kbd|abbr|time|sup|sub|bdi|wbr|br)$/;

/** Returns the words of an element that a person can see. With `own`, the badges that stand within them are left out. */
export function wordsOf(el: Element, own = false): string {
  if (!isShown(el)) return '';
  if (isTextField(el) || el instanceof HTMLSelectElement) return valueIn(el);
  const hasOwn = own && [...drawnChildren(el)].some((child) => child instanceof Text && /[\p{L}\p{N}]/u.test(child.data));
  return clean(textIn(el, outermost(), hasOwn)) || clean(el.getAttribute('alt') ?? el.getAttribute('aria-label') ?? el.getAttribute('title') ?? '');
}

function valueIn(field: Element): string {
  if (isPassword(field)) return '';
  return isTickBox(field) ? String((field as HTMLInputElement).checked) : clean(valueOf(field) ?? '');
}

function textIn(el: Element, outer: Surroundings, ownOnly: boolean): string {
  const style = getComputedStyle(el);
  if (style.display === 'none' || /^(script|style|template|select|textarea)$/.test(el.localName)) return '';
  const around = inside(el, style, outer);
  let text = '';
  for (const child of drawnChildren(el)) {
    if (child instanceof Text && showsText(el, style, around)) text += child.data;
    if (!(child instanceof Element) || isReplaced(child)) continue;
    const inner = textIn(child, around, false);
    const isBadge = !FORMATTING.test(child.localName) && /[\p{L}\p{N}]/u.test(inner);
    if (ownOnly && isBadge) text += ' ';
    else text += child.localName === 'br' || (!/^(a|code)$/.test(child.localName) && isSpaced(child, getComputedStyle(child))) ? ` ${inner} ` : inner;
  }
  return text;
}
