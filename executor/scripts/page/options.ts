// Finds the options of anything that offers a choice. They are whatever a click on it has brought to light.

import { showsWhole, withoutCount } from '../shared/choices';
import { clean, fold } from '../shared/text';
import { allElements, isTickBox, shownText } from './dom';
import { faceAt, shownInSelect } from './faces';
import { mute } from './mutations';
import { statedByClass } from './looks';
import { frames } from './native';
import { sightOf } from './sight';
import { resultOf } from './state';
import { checkedOf } from './toggles';

const OPTION = '[role=option], [role^=menuitem], [role=treeitem], [role=radio], [role=tab], li, label, a, button';
const IN_PLACE = '[role=option], [role=radio], [role=tab], label:has(input[type=radio], input[type=checkbox])';

let owner: Element;
let seenBefore = new WeakSet<Element>();
let linesBefore: string[] = [];
/** The options that were ticked when they were to be picked, so that the page need show nothing new for them. */
let tickedBefore = new Set<string>();

function isShown(el: Element): boolean {
  const { width, height } = el.getBoundingClientRect();
  return width > 1 && height > 1 && el.checkVisibility({ visibilityProperty: true }) && (el.checkVisibility({ opacityProperty: true }) || isFadingIn(el)) && !isClipped(el);
}

function isFadingIn(el: Element): boolean {
  return document.getAnimations().some(({ effect }) => (effect as KeyframeEffect | null)?.target?.contains(el));
}

function isClipped(el: Element): boolean {
  for (let box = el.parentElement, up = 0; box && up < 3; box = box.parentElement, up++) {
    if (box.clientHeight <= 1 && getComputedStyle(box).overflow === 'hidden') return true;
  }
  return false;
}

function writers(root: ParentNode): Element[] {
  return allElements(root).filter((el) => [...el.childNodes].some((node) => node instanceof Text && node.data.trim()) && isShown(el));
}

/** Notes what is shown before a widget is opened, and reports whether its options are shown already. */
export function beforeOpening(el: Element): boolean {
  owner = el;
  tickedBefore = new Set();
  seenBefore = new WeakSet(writers(document));
  const { lines, values } = sightOf(document.body);
  linesBefore = [...lines, ...values];
  return statedOptions().length > 0;
}

/** Returns the options that the widget holds, or says that it controls. */
function statedOptions(): Element[] {
  const ids = [owner, ...owner.querySelectorAll('[aria-controls], [aria-owns]')].flatMap((el) => el.getAttribute('aria-controls') ?? el.getAttribute('aria-owns') ?? []);
  const lists = [owner, ...ids.flatMap((id) => (owner.getRootNode() as Document).getElementById(id) ?? [])];
  // A virtual list may state a few options for screen readers, and draw others beside them.
  const drawn = owner.matches('[aria-expanded=true], :has([aria-expanded=true])') ? lists.slice(1).filter((list) => !list.clientHeight).flatMap((list) => writers(list.parentElement ?? list)) : [];
  return [...lists.flatMap((list) => [...list.querySelectorAll(IN_PLACE)]).filter(isShown), ...drawn];
}

/** Returns the elements that show words now, and did not before. */
export function appeared(): Element[] {
  const frame = owner.getBoundingClientRect();
  const isOwnValue = (el: Element) => {
    const { top, bottom } = el.getBoundingClientRect();
    return owner.contains(el) && top < frame.bottom - 1 && bottom > frame.top + 1;
  };
  return writers(document).filter((el) => !seenBefore.has(el) && !isOwnValue(el));
}

/** Keeps what the widget has opened out of the call's outcome. */
export function muteOpened(): void {
  for (const el of appeared()) {
    for (let box: Element | null = el; box && !box.contains(owner); box = box.parentElement) {
      if (/^(absolute|fixed)$/.test(getComputedStyle(box).position)) mute(box);
    }
  }
}

function options(): Element[] {
  const stated = statedOptions();
  if (stated.length) return stated;
  // The tags of what has been chosen appear too, but only the list floats.
  const fresh = appeared();
  const floating = fresh.filter((el) => floats(el));
  return floating.length ? floating : fresh;
}

/** Returns the widget that was opened last, if it still has the focus. */
export function openedWidget(): Element | null {
  return owner?.matches(':focus-within') ? owner : null;
}

/** Reports whether an element is a part of that widget, or of what it offers. */
export function isOfWidget(el: Element): boolean {
  if (!openedWidget()) return false;
  const parts = [owner, ...options().map(wholeOf), ...appeared().filter(floats)];
  return !!el.closest('[role=option], [role=listbox]') || parts.some((part) => part.contains(el) || el.contains(part));
}

function floats(el: Element): boolean {
  for (let box: Element | null = el; box && !box.contains(owner); box = box.parentElement) {
    if (/^(absolute|fixed)$/.test(getComputedStyle(box).position)) return true;
  }
  return owner.contains(el);
}

function wholeOf(option: Element): Element {
  const whole = option.closest(OPTION);
  return whole && !whole.contains(owner) && whole !== owner ? whole : option;
}

export function labelOf(option: Element): string {
  return clean(shownText(option).trim().split('\n')[0]);
}

export interface Offer {
  label: string;
  chosen: boolean;
  disabled: boolean;
  floats: boolean;
}

function offerOf(option: Element): Offer {
  const parts = [option, wholeOf(option), option.parentElement].filter((part): part is Element => !!part && clean(shownText(part)).startsWith(labelOf(option)) && !part.contains(owner));
  const box = wholeOf(option).querySelector('input');
  // "active" is mostly just where the keys or the mouse are.
  const isChosen = (part: Element) => part.getAttribute('aria-selected') === 'true' || !!checkedOf(part) || /(^|[\s_-])(selected|checked|chosen)($|\s)/.test(part.getAttribute('class') ?? '');
  return {
    label: labelOf(option),
    chosen: box && isTickBox(box) ? box.checked : parts.some(isChosen),
    disabled: parts.some((part) => part.matches(':disabled, [aria-disabled=true]') || statedByClass(part).includes('disabled')),
    floats: floats(option),
  };
}

export function offers(): Offer[] {
  const all = options();
  // Where options are ticked, "selected" is only the one that was last pointed at.
  return all.some(isTicked) ? all.map((option) => ({ ...offerOf(option), chosen: isTicked(option) })) : all.map(offerOf);
}

function isTicked(option: Element): boolean {
  const whole = wholeOf(option);
  return checkedOf(whole) ?? whole.classList.contains('checked');
}

/** Returns the option with these words. Loosely, it may have a count after them or a description below them, but never more words: "10,000" is not "10". */
export function findOption(wanted: string, loosely: boolean): Element | null {
  const all = options();
  const want = fold(wanted);
  const exact = all.filter((option) => fold(shownText(wholeOf(option))) === want);
  const byLabel = all.filter((option) => fold(labelOf(option)) === want && fold(shownText(wholeOf(option))).startsWith(want));
  const counted = all.filter((option) => withoutCount(fold(shownText(wholeOf(option)))) === want);
  const found = [exact, ...(loosely ? [byLabel, counted] : [])].find((some) => some.length) ?? [];
  if (new Set(found.map((option) => fold(shownText(wholeOf(option))))).size > 1) throw new Error(`several of its options begin with ${JSON.stringify(wanted)}: give one in full`);
  return found[0] ?? null;
}

/** Describes an option that is about to be picked. */
export function describeOption(option: Element): Offer {
  const offer = offerOf(option);
  if (isTicked(option)) tickedBefore.add(offer.label);
  return options().some(isTicked) ? { ...offer, chosen: isTicked(option) } : offer;
}

/** Scrolls the list by most of its height, or to its top. It reports whether the list moved. */
export async function scrollOptions(toTop: boolean): Promise<boolean> {
  let box = options().pop()?.parentElement;
  while (box && (box.scrollHeight <= box.clientHeight + 4 || getComputedStyle(box).overflowY === 'visible')) box = box.parentElement;
  if (!box || box === document.documentElement || box === document.body || (box.contains(owner) && box !== owner)) return false;
  const from = box.scrollTop;
  box.scrollTo({ top: toTop ? 0 : from + box.clientHeight * 0.9, behavior: 'instant' });
  await frames(2);
  return box.scrollTop !== from;
}

/** Returns the field in which the options can be searched, if the widget has put the focus into one. */
export function searchField(): Element | null {
  const field = document.activeElement;
  const isOurs = !!field && (owner.contains(field) || floats(field) || !!owner.parentElement?.contains(field));
  return field instanceof HTMLInputElement && isOurs && !field.readOnly && /^(text|search)$/.test(field.type) ? field : null;
}

export function takesSeveral(): boolean {
  return new Set(options().filter(isTicked).map(wholeOf)).size > 1
    || options().some((option) => option.closest('[aria-multiselectable=true]') || wholeOf(option).querySelector('[type=checkbox]'))
    || !!owner.closest('[class*=multi], [aria-multiselectable=true]');
}

/** Returns those of the labels that neither the widget, nor a new line of the page, shows as chosen. "Extra Large" does not show "Large", if it was offered too. */
export function notShown(labels: string[], offered: string[]): string[] {
  if (!document.body) return []; // the choice has led to a page that is still loading
  const { lines, values } = sightOf(document.body);
  const longerThan = (label: string) => offered.map(fold).filter((other) => other !== fold(label) && other.includes(fold(label)));
  const shows = (text: string, label: string) => showsWhole(longerThan(label).reduce((rest, other) => rest.replaceAll(other, ' '), fold(text)), fold(label));
  const count = (texts: string[], label: string) => texts.filter((text) => shows(text, label)).length;
  const inPlace = statedOptions().map(offerOf);
  const own = !owner.isConnected || inPlace.length ? '' : `${resultOf(owner).value} ${faceAt(owner) ? shownInSelect(owner).value : ''}`;
  const isChosen = (label: string) => tickedBefore.has(label) || inPlace.some((offer) => offer.chosen && offer.label === label);
  return labels.filter((label) => !count([own], label) && !isChosen(label) && count([...lines, ...values], label) <= count(linesBefore, label));
}
