// Reads the items of a list by its pattern.

import type { FieldPattern, ListItem, ListPage, ListPattern } from '../shared/protocol';
import { clean } from '../shared/text';
import { around, HEADING } from './around';
import { documentVersion } from './changes';
import { allElements, scrolls } from './dom';
import { timersDueIn } from './endless';
import { labelOf } from './labels';
import { frames } from './native';
import { withNested } from './nesting';
import { chainTo, childrenOf, fits, follow, isShown, kindOf, parentElementOf, readPlace, type Step, wordsOf } from './places';
import { quiet } from './rest';
import { sweep } from './sweep';
import { hasState, OF_HEADING } from './traits';
import { beginEpoch } from './work';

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
  const all = standingAt(readPlace(pattern.item)).filter((el) => !isHeadings(el) && !isBand(el) && (pattern.under === undefined || headingOver(el) === pattern.under));
  // A "Load more" button is often built like an item.
  return all.length > 1 && isOnlyButton(all[all.length - 1]) && !isOnlyButton(all[0]) ? all.slice(0, -1) : all;
}

/** A row whose one cell spans the table holds a group's name or a message, and no record. */
function isBand(row: Element): boolean {
  return row instanceof HTMLTableRowElement && row.cells.length === 1 && row.cells[0].colSpan > 1;
}

function isOnlyButton(item: Element): boolean {
  return item.querySelector('button')?.textContent.trim() === item.textContent.trim();
}

export function itemsOf(pattern: ListPattern): Element[] {
  const items = [...new Set(outerItemsOf(pattern).flatMap(withNested))];
  // A virtual list may keep its rows in any order.
  const isPlaced = items.length > 1 && getComputedStyle(items[0]).position === 'absolute';
  return isPlaced ? items.sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top) : items;
}

/** Returns the words of the heading that stands before an item's list, without its count. It looks no further out than `within`. */
export function headingOver(item: Element, within: Element | null = null): string {
  return clean(headingElementOver(item, within)?.textContent.replace(/[\d()]/g, '') ?? '');
}

export function headingElementOver(item: Element, within: Element | null = null): Element | undefined {
  for (const box of chainTo(item, within).reverse().slice(1)) {
    const first = box.firstElementChild;
    const before = [first, box.previousElementSibling, box.previousElementSibling?.previousElementSibling];
    const heading = before.map((el) => (el?.matches(HEADING) ? el : el?.matches('header') && el.querySelector(HEADING))).find(Boolean);
    if (heading) return heading;
  }
  return undefined;
}

/** The items that the last read gave, so that a list which only grows is not read again from its start. */
let lastRead: { el: Element; text: string }[] = [];

/** Returns null if the page has neither the list nor the place where it stood. */
export async function readList(pattern: ListPattern, goesOn: boolean): Promise<ListPage | null> {
  const drawn = itemsOf(pattern);
  const skipped = goesOn && hasGrown(drawn) ? lastRead.length : 0;
  const read = readerOf(pattern);
  const found = new Map<number, ListItem>();
  const container = drawn[0] && parentElementOf(drawn[0]);
  let looks = 0;
  const whole = !container || await sweep(container, () => (looks++ < 2 ? drawn : itemsOf(pattern)), (el, place) => place >= skipped && found.set(place, read(el)));
  lastRead = drawn.map((el) => ({ el, text: el.textContent }));

  const items = [...found.values()].filter(({ values }) => values.some((texts, index) => texts.length && !pattern.fields[index].of));
  const isEmpty = !items.length && !skipped;
  const holder = isEmpty ? placeOfEmptyList(pattern, drawn) : container;
  if (!holder) return null;
  const shown = looks > 2 ? itemsOf(pattern) : drawn;
  const isLacking = (_: FieldPattern, index: number) => items.every(({ values }) => !values[index].length);
  return {
    items,
    grown: skipped > 0,
    partial: !whole,
    size: Math.max(0, Number(shown[0]?.getAttribute('aria-setsize')) || 0),
    moved: pattern.fields.filter(isLacking).filter((field) => standsElsewhere(field, pattern, shown)).map(({ name }) => name),
    replaced: isEmpty && !isHolder(holder, readPlace(pattern.item).slice(0, -1)) && !holder.matches('table'),
    around: around({ holder, items: isEmpty ? [] : shown, swept: looks > 2 }),
  };
}

/** A list has grown if the same elements stand first. A few of them may have changed, as an age does. */
function hasGrown(drawn: Element[]): boolean {
  const unchanged = lastRead.filter(({ el, text }) => el.textContent === text);
  return drawn.length > lastRead.length && lastRead.every(({ el }, index) => drawn[index] === el) && unchanged.length > lastRead.length / 2;
}

function placeOf(place = '.'): Step[] {
  return place === '.' ? [] : readPlace(place);
}

function readerOf(pattern: ListPattern): (item: Element) => ListItem {
  const places = pattern.fields.map(({ at }) => placeOf(at));
  const link = pattern.link === undefined ? undefined : placeOf(pattern.link);
  // Where two fields would take one chip, the field that names more of its classes gets it, or else the first.
  const classesOf = (index: number) => places[index].at(-1)?.classes.length ?? 0;
  const order = [...pattern.fields.keys()].sort((a, b) => classesOf(b) - classesOf(a));

  function valuesOf(item: Element): string[][] {
    const taken: { el: Element; text: string }[] = [];
    const values: string[][] = [];
    for (const index of order) {
      const field = pattern.fields[index];
      if (field.of) {
        values[index] = traitOf(item, field.of, places[index]);
        continue;
      }
      const holders = follow([item], places[index]).filter((el) => !field.label || labelOf(el, item) === field.label);
      const parts = holders.map((el) => ({ el, text: partOf(wordsOf(el, !field.whole), field) }));
      const isTaken = ({ el, text }: (typeof parts)[number]) => taken.some((other) => other.el === el && other.text === text && text === wordsOf(el, !field.whole));
      const free = parts.filter((part) => part.text && !isTaken(part));
      taken.push(...free);
      values[index] = free.map(({ text }) => text);
    }
    return values;
  }
  return (item) => ({
    values: valuesOf(item),
    url: link && (follow([item], link)[0] ?? item).closest<HTMLAnchorElement>('a[href]')?.href,
    text: clean(item.textContent).slice(0, 300),
  });
}

function traitOf(item: Element, of: string, place: Step[]): string[] {
  if (of !== OF_HEADING) return follow([item], place).some((el) => hasState(el, of)) ? [of] : [];
  const heading = headingElementOver(item);
  return heading ? [wordsOf(heading).replace(/\s*\(\d+\)$/, '')] : [];
}

/** Reports whether an item shows a field's example in an element that no field reads, as it does once a site has renamed a class. */
function standsElsewhere({ example, of }: FieldPattern, pattern: ListPattern, items: Element[]): boolean {
  return !!example && !of && items.filter((item) => item.textContent.includes(example)).some((item) => {
    const read = pattern.fields.filter((field) => !field.of).flatMap(({ at }) => follow([item], placeOf(at)));
    return allElements(item).some((el) => wordsOf(el) === example && !read.some((other) => other.contains(el) || el.contains(other)));
  });
}

function partOf(text: string, { after, before }: FieldPattern): string {
  const start = after && text.includes(after) ? text.indexOf(after) + after.length : 0;
  const rest = text.slice(start).trimStart();
  const end = before ? rest.indexOf(/^\p{Script=Latin}/u.test(before) && rest.includes(` ${before}`) ? ` ${before}` : before, 1) : -1;
  return clean(end < 0 ? rest : rest.slice(0, end));
}

/** Returns the box in which a list with no items would have them. There is none on a page that is not the list's, or that has been redesigned. */
function placeOfEmptyList(pattern: ListPattern, drawn: Element[]): Element | null | undefined {
  const steps = readPlace(pattern.item);
  const hasWords = (el: Element) => !!wordsOf(el);
  if (drawn.length) return drawn.filter(hasWords).length <= 1 ? parentElementOf(drawn[0]) : undefined;
  if (document.querySelector('input[type=password]')?.checkVisibility()) return undefined;

  const isOwn = (box: Element) => pattern.under === undefined || headingOver(box.firstElementChild ?? box) === pattern.under || headingOver(box) === pattern.under
    || clean(box.previousElementSibling?.textContent.replace(/[\d()]/g, '') ?? '') === pattern.under;
  const filled = (box: Element) => childrenOf(box).filter((child) => hasWords(child) && !child.querySelector('th'));
  const holders = [...allElements(document)].filter((el) => isHolder(el, steps.slice(0, -1)) && isOwn(el));
  if (holders.length && holders.every((box) => !filled(box).length)) return holders[0];

  // The list may have given way to a message, but not to another list.
  const outer = pattern.within?.split(' ').map((id) => document.getElementById(id)).find(Boolean);
  const isInPlace = (box: Element) => isOwn(box) && (!outer || outer.contains(box) || box.contains(outer));
  for (let depth = steps.length - 1; depth > 0; depth--) {
    const boxes = standingAt(steps.slice(0, depth)).filter(isInPlace);
    if (boxes.length) return boxes.find((box) => !holdsRows(box) && (depth < steps.length - 1 || !hasTwoOfAKind(filled(box))));
  }
  return undefined;
}

function hasTwoOfAKind(children: Element[]): boolean {
  const kinds = children.filter((el) => el.childElementCount).map(kindOf);
  return new Set(kinds).size < kinds.length;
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

/**
 * Scrolls the last item to the top, so that an endless or virtual list draws more.
 * It reports whether anything moved, and whether the page took notice by changing or by setting a timer.
 */
export async function scrollPast(pattern: ListPattern | null, table: Element | null): Promise<{ moved: boolean; noticed: boolean }> {
  const last = (pattern ? itemsOf(pattern) : [...table?.querySelectorAll('tr, [role=row]') ?? []]).at(-1);
  if (!last) return { moved: false, noticed: false };
  beginEpoch();
  const boxes = [...chainTo(last, null).filter(scrolls), document.scrollingElement ?? document.documentElement];
  const from = boxes.map((box) => box.scrollTop).join();
  // The browser would follow the rows as the list moves them, and so run past some.
  for (const box of [...boxes, document.body]) (box as HTMLElement).style.overflowAnchor = 'none';
  const version = documentVersion();
  last.scrollIntoView({ block: 'start', behavior: 'instant' });
  const moved = boxes.map((box) => box.scrollTop).join() !== from;
  // A list that does not fill its box yet can only be told that someone tried.
  if (!moved) boxes.forEach((box) => (box === document.scrollingElement ? document : box).dispatchEvent(new Event('scroll', { bubbles: true })));
  await frames(3);
  await quiet(1000);
  return { moved, noticed: documentVersion() !== version || timersDueIn() > 0 };
}
