// Reads the items of a list by its pattern.

import type { FieldPattern, ListItem, ListPage, ListPattern } from '../shared/protocol';
import { clean } from '../shared/text';
import { allElements, scrolls } from './dom';
import { labelOf } from './labels';
import { frames } from './native';
import { withNested } from './nesting';
import { chainTo, childrenOf, fits, follow, isShown, parentElementOf, readPlace, type Step, wordsOf } from './places';
import { sweep } from './sweep';
import { beginEpoch } from './work';

const HEADING = 'h1, h2, h3, h4, h5, h6, [role=heading], caption, legend';
const SAYS_EMPTY = /\b(no|none|nothing|empty|0|keine?|nichts|leer|aucune?|vide|ningún|ninguna|nessun[ao]?|nenhuma?|geen|brak)\b|нет|ничего|пуст|没有|暂无|ありません|없/i;

/** An element that has the last step's class may have any tag, as where one card of many is a link. */
function standingAt(steps: Step[]): Element[] {
  const last = steps.at(-1);
  if (!last) return [];
  const fitsLast = (el: Element) => fits(el, last.classes.length ? { ...last, tag: el.localName } : last);
  const hasAncestors = (el: Element) => {
    let at: Element | null = el;
    return steps.slice(0, -1).toReversed().every((step) => {
      at = at && parentElementOf(at);
      return !!at && fits(at, step);
    });
  };
  const mayFit = (el: Element) => (last.classes.length ? el.classList.contains(last.classes[0]) : el.localName === last.tag);
  return allElements(document).filter((el) => mayFit(el) && fitsLast(el) && hasAncestors(el) && isShown(el));
}

/** Returns the items that stand at the pattern's place, without those nested in them. */
export function outerItemsOf(pattern: ListPattern): Element[] {
  const isHeadings = (el: Element) => !!el.querySelector(':scope > th, :scope > [role=columnheader]') && !el.querySelector(':scope > td, :scope > [role$=cell]');
  return standingAt(readPlace(pattern.item)).filter((el) => !isHeadings(el) && (pattern.under === undefined || headingOver(el) === pattern.under));
}

export function itemsOf(pattern: ListPattern): Element[] {
  const items = [...new Set(outerItemsOf(pattern).flatMap(withNested))];
  // A virtual list may keep its rows in any order.
  const isPlaced = items.length > 1 && getComputedStyle(items[0]).position === 'absolute';
  return isPlaced ? items.sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top) : items;
}

/** Returns the words of the heading that stands before an item's list, without its count. It looks no further out than `within`. */
export function headingOver(item: Element, within: Element | null = null): string {
  for (const box of chainTo(item, within).reverse().slice(1)) {
    const first = box.firstElementChild;
    const before = [first, box.previousElementSibling, box.previousElementSibling?.previousElementSibling];
    const heading = before.map((el) => (el?.matches(HEADING) ? el : el?.matches('header') && el.querySelector(HEADING))).find(Boolean);
    if (heading) return clean(heading.textContent.replace(/[\d()]/g, ''));
  }
  return '';
}

/** The items that the last read gave, so that a list which only grows is not read again from its start. */
let lastRead: { el: Element; text: string }[] = [];

/** Returns null if the page has neither the list nor a sign that it is empty. */
export async function readList(pattern: ListPattern, goesOn: boolean): Promise<ListPage | null> {
  const drawn = itemsOf(pattern);
  const hasGrown = goesOn && drawn.length > lastRead.length && lastRead.every(({ el, text }, index) => drawn[index] === el && el.textContent === text);
  const skipped = hasGrown ? lastRead.length : 0;
  const read = readerOf(pattern);
  const found = new Map<number, ListItem>();
  const container = drawn[0] && parentElementOf(drawn[0]);
  let looks = 0;
  const whole = !container || await sweep(container, () => (looks++ < 2 ? drawn : itemsOf(pattern)), (el, place) => place >= skipped && found.set(place, read(el)));
  lastRead = drawn.map((el) => ({ el, text: el.textContent }));

  const items = [...found.values()].filter(({ values }) => values.some((texts) => texts.length));
  if (!items.length && !skipped && !looksEmpty(pattern, drawn)) return null;
  return { items, grown: skipped > 0, partial: !whole || (looks <= 2 && hasRoomForMore(drawn)) };
}

function readerOf(pattern: ListPattern): (item: Element) => ListItem {
  const placeOf = (place = '.') => (place === '.' ? [] : readPlace(place));
  const places = pattern.fields.map(({ at }) => placeOf(at));
  const link = pattern.link === undefined ? undefined : placeOf(pattern.link);
  const textsOf = (item: Element, field: FieldPattern, place: Step[]) => {
    const holders = follow([item], place).filter((el) => !field.label || labelOf(el, item) === field.label);
    return holders.map((el) => partOf(wordsOf(el, !field.whole), field)).filter(Boolean);
  };
  return (item) => ({
    values: pattern.fields.map((field, index) => textsOf(item, field, places[index])),
    url: link && (follow([item], link)[0] ?? item).closest<HTMLAnchorElement>('a[href]')?.href,
    text: clean(item.textContent).slice(0, 300),
  });
}

function partOf(text: string, { after, before }: FieldPattern): string {
  const start = after && text.includes(after) ? text.indexOf(after) + after.length : 0;
  const rest = text.slice(start).trimStart();
  const end = before ? rest.indexOf(/^\p{Script=Latin}/u.test(before) && rest.includes(` ${before}`) ? ` ${before}` : before, 1) : -1;
  return clean(end < 0 ? rest : rest.slice(0, end));
}

/** Tells a list with no items from a page that is not the list's, or that has been redesigned. */
function looksEmpty(pattern: ListPattern, drawn: Element[]): boolean {
  const steps = readPlace(pattern.item);
  const saysEmpty = (box: Element) => SAYS_EMPTY.test(wordsOf(box));
  if (drawn.length) return drawn.length === 1 && saysEmpty(drawn[0]);
  if (document.querySelector('input[type=password]')?.checkVisibility()) return false;

  const isOwn = (box: Element) => pattern.under === undefined || headingOver(box.firstElementChild ?? box) === pattern.under || headingOver(box) === pattern.under
    || clean(box.previousElementSibling?.textContent.replace(/[\d()]/g, '') ?? '') === pattern.under;
  const filled = (box: Element) => childrenOf(box).filter((child) => wordsOf(child) && !child.querySelector('th'));
  const holders = [...allElements(document)].filter((el) => isHolder(el, steps.slice(0, -1)) && isOwn(el));
  if (holders.length && holders.every((box) => !filled(box).length)) return true;

  // The list may have given way to a message, but not to another list.
  for (let depth = steps.length - 1; depth > 0; depth--) {
    const boxes = standingAt(steps.slice(0, depth));
    if (boxes.some((box) => box.localName === 'table' && !box.querySelector('td'))) return true;
    if (boxes.length) return boxes.some((box) => saysEmpty(box) && (depth < steps.length - 1 ? !holdsRows(box) : filled(box).length === 1));
  }
  return false;
}

/** An empty box has no height, so it is not asked whether it shows. */
function isHolder(el: Element, steps: Step[]): boolean {
  const chain = chainTo(el, null).slice(-steps.length);
  return chain.length === steps.length && chain.every((part, index) => fits(part, steps[index]));
}

function holdsRows(box: Element): boolean {
  const isRich = (el: Element) => el.childElementCount > 1 && !el.closest('nav, header, footer, form, [role=navigation], [role=menu]') && isShown(el);
  return [box, ...allElements(box)].some((parent) => {
    const kinds = childrenOf(parent).filter(isRich).map((el) => `${el.localName} ${el.className} ${el.childElementCount}`);
    return kinds.length - new Set(kinds).size >= 2;
  });
}

/** A list that the window scrolls, and that draws only what is in sight, is far taller than its rows. */
function hasRoomForMore(drawn: Element[]): boolean {
  const [first, last] = [drawn[0], drawn.at(-1)];
  const box = first?.parentElement;
  if (!box || !last || drawn.some((el) => el.parentElement !== box)) return false;
  return box.getBoundingClientRect().bottom - last.getBoundingClientRect().bottom > Math.max(innerHeight, 5 * last.clientHeight);
}

/** Scrolls the last item to the top, so that an endless or virtual list draws more. It reports whether anything moved. */
export async function scrollPast(pattern: ListPattern | null, table: Element | null): Promise<boolean> {
  const last = (pattern ? itemsOf(pattern) : [...table?.querySelectorAll('tr, [role=row]') ?? []]).at(-1);
  if (!last) return false;
  beginEpoch();
  const boxes = [...chainTo(last, null).filter(scrolls), document.scrollingElement ?? document.documentElement];
  const from = boxes.map((box) => box.scrollTop).join();
  // The browser would follow the rows as the list moves them, and so run past some.
  for (const box of [...boxes, document.body]) (box as HTMLElement).style.overflowAnchor = 'none';
  last.scrollIntoView({ block: 'start', behavior: 'instant' });
  const moved = boxes.map((box) => box.scrollTop).join() !== from;
  // A list that does not fill its box yet can only be told that someone tried.
  if (!moved) boxes.forEach((box) => (box === document.scrollingElement ? document : box).dispatchEvent(new Event('scroll', { bubbles: true })));
  await frames(3);
  return moved;
}
