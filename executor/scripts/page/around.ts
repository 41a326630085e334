// Gathers what a page shows beside a list: its counter, its messages, its pager, and any sign that it is still loading.

import type { Around, Line } from '../shared/protocol';
import { clean } from '../shared/text';
import { CONTROL, drawnChildren } from './dom';
import { noticesScrolling, timersDueIn } from './endless';
import { chainTo, isShown } from './places';
import { elementOf } from './refs';
import { sight } from './sight';

export const HEADING = 'h1, h2, h3, h4, h5, h6, [role=heading], caption, legend';
const LANDMARK = 'nav, header, footer, aside, [role=navigation], [role=banner], [role=contentinfo], [role=complementary]';
const NAVIGATION = 'nav, [role=navigation]';
const COLUMN_HEADING = 'thead th, tr:first-child > th:nth-child(2), [role=columnheader]';
const TABLE = 'table, [role=table], [role=grid], [role=treegrid]';
const DECLARED_BUSY = '[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:not([value])';
const PHRASING = /^(span|b|strong|i|em|small|bdi|font|time|data|u|mark|code)$/;

/** How many lines are taken on each side of a list, and how long one may be. */
const MOST_LINES = 25;
const LONGEST_LINE = 200;
/** A picture that is taller than this many pixels is content. */
const LARGEST_ICON = 48;

/** A Place is where a list stands. */
export interface Place {
  /** The box that holds the items, or that would hold them. */
  holder: Element;
  items: Element[];
  /** The list has a box of its own that has just been scrolled to its end. */
  swept: boolean;
}

let lastPlace: Place | undefined;

export function around(place: Place): Around {
  lastPlace = place;
  const { holder, items } = place;
  const outer = chainTo(holder, null);
  const ownItems = new Set(items);
  const isInItem = (el: Element) => chainTo(el, null).some((part) => ownItems.has(part));
  const lines = linesAround(place);
  const loading = lines.some((line) => saysLoading(line, place)) || loaders().some((el) => !isInItem(el) && standsBeside(el, place));
  const endIsHidden = (items.at(-1)?.getBoundingClientRect().bottom ?? 0) > Math.min(innerHeight, ...outer.filter(clips).map((box) => box.getBoundingClientRect().bottom));
  const dueIn = timersDueIn();
  const related = (rel: string) => [...document.querySelectorAll<HTMLAnchorElement>(`:is(a, link)[rel~=${rel}][href]`)].find((link) => leadsThroughList(link, place));
  return {
    lines: lines.map(({ text, kind, apart, el }) => ({ text, kind, apart, within: holder.contains(el), marksEmpty: !items.length && isNamedEmpty(el, outer), offset: offsetSentBy(el) })),
    busy: outer.some((box) => box.getAttribute('aria-busy') === 'true'),
    loading,
    mayGrow: loading || (!place.swept && (dueIn > 0 || ((endIsHidden || hasRoomForMore(items)) && noticesScrolling(outer)))),
    scrolled: scrollY > 0 && !place.swept && noticesScrolling(outer),
    dueIn,
    next: related('next')?.href,
    hasPrevious: !!related('prev'),
  };
}

/** A form's button may say where in the list the page that it asks for begins, as name="first[20]" or name="offset" value="20" does. */
function offsetSentBy(el: Element): number {
  const button = el.closest('button');
  return Number(/^(?:first|offset|start|skip)\W+(\d+)\W*$/i.exec(`${button?.name}=${button?.value}`)?.[1] ?? 0);
}

/** Returns those of the refs whose controls may belong to the list that was read last. With `justAfter`, they must stand where its pager would. */
export function ownControls(refs: string[], justAfter: boolean): string[] {
  return refs.filter((ref) => {
    const control = elementOf(ref);
    if (!control || !lastPlace?.holder.isConnected) return !justAfter;
    return isOwnControl(control, lastPlace) && (!justAfter || standsJustAfter(control, lastPlace));
  });
}

/** Only controls and a counter stand between a list and its pager. A carousel has its pictures or its words there. */
function standsJustAfter(control: Element, place: Place): boolean {
  const last = place.items.at(-1);
  const box = control.closest('aside, [role=complementary], [aria-roledescription], .disabled');
  if (!last || !precedes(last, control) || (box && !box.contains(last)) || leadsElsewhere(control)) return false;
  if (between(HEADING, last, control).some((heading) => !heading.closest(NAVIGATION)) || between('img, video, canvas', last, control).some((picture) => picture.clientHeight > LARGEST_ICON)) return false;
  const passed = linesAround(place).filter(({ el, isAfter }) => isAfter && precedes(el, control) && !el.contains(last) && !place.holder.contains(el));
  const plain = passed.filter(({ kind, text }) => kind === 'plain' && /[\p{L}\d]/u.test(text));
  return passed.length < MOST_LINES && (!plain.length || plain.some(({ text }) => /\d/.test(text)));
}

/** Returns the page's objections and alerts, without those that are a part of an item, as a red "Overdue" is. */
export function complaints(): { objections: string[]; alerts: string[] } {
  const { objections = [], alerts = [] } = sight() ?? {};
  const inItems = squeezed(lastPlace?.items.map((item) => item.textContent).join('') ?? '');
  const isThePages = (text: string) => !inItems.includes(squeezed(text));
  return { objections: objections.filter(isThePages), alerts: alerts.filter(isThePages) };
}

/** A list that the window scrolls, and that draws only what is in sight, is far taller than its rows. */
function hasRoomForMore(items: Element[]): boolean {
  const last = items.at(-1);
  const box = last?.parentElement;
  return !!box && box.getBoundingClientRect().bottom - last.getBoundingClientRect().bottom > Math.max(innerHeight, 5 * last.clientHeight);
}

function squeezed(text: string): string {
  return text.replace(/\s/g, '');
}

function clips(box: Element): boolean {
  return box !== document.documentElement && box !== document.body && /auto|scroll/.test(getComputedStyle(box).overflowY);
}

function leadsThroughList(link: HTMLAnchorElement, place: Place): boolean {
  if (link.href === location.href || link.getAttribute('href')?.startsWith('#')) return false;
  if (link.localName === 'link') {
    const pathname = URL.parse(link.href)?.pathname ?? '';
    return pathname === location.pathname || /\/page\/\d/.test(pathname);
  }
  return isShown(link) && !link.closest('[aria-disabled=true], .disabled') && isOwnControl(link, place);
}

/** A control is the list's own unless the page shows that it is an item's, another list's, or a link to the next chapter. */
function isOwnControl(control: Element, place: Place): boolean {
  const chain = chainTo(control, null);
  if (place.items.some((item) => chain.includes(item)) || chain.some((box) => isAnothersBox(box, place)) || followsAnotherTable(control, place)) return false;
  const main = place.holder.closest('main, [role=main]');
  return !leadsElsewhere(control) || !((main && !main.contains(control)) || between(HEADING, control, place.holder).some((heading) => !heading.closest(NAVIGATION)));
}

function leadsElsewhere(control: Element): boolean {
  return control instanceof HTMLAnchorElement && /^https?:/.test(control.href) && documentOf(control) !== documentOf(location);
}

/** Returns a path without the parts that count its pages. In /tickets/4 the number may as well be another record's. */
function documentOf({ pathname }: { pathname: string }): string {
  return pathname.replace(/[/_-](page|p)[/_-]?\d+(?=\/|\.\w+$|$)/gi, '').replace(/\/$/, '');
}

function precedes(el: Element, other: Element): boolean {
  return !!(el.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING);
}

function between(selector: string, a: Element, b: Element): Element[] {
  return [...document.querySelectorAll(selector)].filter((el) => precedes(el, a) !== precedes(el, b) && ![a, b].some((end) => el.contains(end) || end.contains(el)));
}

/** A box beside the list is about something else if it has a table of its own, or is a section with its own heading. */
function isAnothersBox(box: Element, { holder }: Place): boolean {
  if (!box.firstElementChild || holder.contains(box) || chainTo(holder, null).includes(box) || holder.closest(TABLE)?.contains(box)) return false;
  const isSection = box.matches('section, article, aside, [role=region], [role=complementary]') && !!box.querySelector(HEADING);
  return isSection || (!!box.querySelector(COLUMN_HEADING) && !!box.querySelector('td, [role$=cell]'));
}

/** Where tables and their pagers stand side by side with no boxes, a pager belongs to the table under the same heading. */
function followsAnotherTable(el: Element, { holder }: Place): boolean {
  const headings = between(HEADING, el, holder);
  const tables = headings.length ? [...document.querySelectorAll(TABLE)] : [];
  const columnsOf = (table: Element | null) => table?.querySelector('tr, [role=row]')?.textContent;
  const isAnother = (table: Element) => !!table.querySelector(COLUMN_HEADING) && !table.contains(holder) && columnsOf(table) !== columnsOf(holder.closest(TABLE));
  return tables.some((table) => isAnother(table) && table.parentElement?.contains(el) && !between(HEADING, el, table).length);
}

interface Found extends Pick<Line, 'text' | 'kind' | 'apart'> {
  el: Element;
  /** How many lines stand between it and the list. */
  distance: number;
  isAfter: boolean;
}

/** Returns the lines on both sides of a list, the nearest first. */
function linesAround(place: Place): Found[] {
  const { holder } = place;
  const items = new Set(place.items);
  const outer = new Set(chainTo(holder, null));
  const before: Found[] = [];
  const after: Found[] = [];
  let side = before;

  function visit(el: Element, kind: Line['kind'], inLandmark: boolean): void {
    if (el === (place.items[0] ?? holder)) side = after;
    if (items.has(el) || after.length >= MOST_LINES || /^(script|style|select|textarea|svg|thead)$/.test(el.localName)) return;
    if (!outer.has(el) && (!isShown(el) || isAnothersBox(el, place))) return;
    const ownKind = outer.has(el) ? 'plain' : kindOf(el) ?? kind;
    const apart = inLandmark || (!outer.has(el) && el.matches(LANDMARK));
    let run = '';
    const endLine = () => {
      const text = clean(run);
      if (text && text.length <= LONGEST_LINE) side.push({ el, text, kind: ownKind, apart, distance: 0, isAfter: side === after });
      run = '';
    };
    for (const child of drawnChildren(el)) {
      if (child instanceof Text) run += child.data;
      if (!(child instanceof Element)) continue;
      if (!isPhrase(child) || items.has(child) || outer.has(child)) {
        endLine();
        visit(child, ownKind, apart);
      } else if (isShown(child)) {
        run += ` ${child instanceof HTMLElement ? child.innerText : ''} `;
      }
    }
    endLine();
  }
  visit(holder.closest('dialog, [role$=dialog]') ?? document.body, 'plain', false);

  const sides = [before.reverse().slice(0, MOST_LINES), after].map((lines) => {
    const heading = lines.findIndex((line) => line.kind === 'heading' && (lines !== after || place.items.length > 0));
    return lines.map((line, distance) => ({ ...line, distance, apart: line.apart || (heading >= 0 && distance > heading) }));
  });
  const isOwn = (line: Found) => !line.apart || !/\d/.test(line.text) || !followsAnotherTable(line.el, place);
  return sides.flat().filter(isOwn).sort((a, b) => a.distance - b.distance);
}

/** A column's heading and a value in the foot are the table's own parts, as its controls are, and no message. */
function kindOf(el: Element): Line['kind'] | undefined {
  if (el.matches(`${CONTROL}, th, [role=columnheader], tfoot td:not(:only-child)`)) return 'control';
  return el.matches(HEADING) ? 'heading' : undefined;
}

function isPhrase(el: Element): boolean {
  return PHRASING.test(el.localName) && !el.shadowRoot && !kindOf(el) && [...el.children].every(isPhrase);
}

function isNamedEmpty(el: Element, outer: Element[]): boolean {
  const names = (part: Element) => `${part.id} ${part.getAttribute('class')} ${part.getAttribute('data-testid')}`;
  return chainTo(el, null).some((part) => !outer.includes(part) && /empty|blank-?slate|no-?(data|results?|rows|items|records)/i.test(names(part)));
}

/** A few words that trail off say in any language that something is on its way. */
function saysLoading({ el, text, kind, apart, distance, isAfter }: Found, { items }: Place): boolean {
  const isInPlace = !items.length || (isAfter && distance === 0);
  const isPlaceholder = /^(select|search|choose|filter|type)\b/i.test(text) || !!el.nextElementSibling?.querySelector('[role=combobox]');
  const trailsOff = /^\p{L}+( \p{L}+){0,3} ?(…|\.\.\.)$/u.test(text) && !isPlaceholder;
  return kind === 'plain' && !apart && isInPlace && (trailsOff || /^loading( \p{L}+){0,2}$/iu.test(text));
}

/** Returns the spinners and skeletons that are showing: what declares work of no known length, or moves without end. */
export function loaders(): Element[] {
  const declared = document.querySelectorAll(DECLARED_BUSY);
  const endless = document.getAnimations().filter((animation) => animation.playState === 'running' && animation.effect?.getComputedTiming().iterations === Infinity);
  const moving = endless.flatMap((animation) => (animation.effect as KeyframeEffect).target ?? []).filter((el) => !el.textContent.trim() && !isDot(el) && !el.closest('a[href]'));
  return [...declared, ...moving].filter((el) => el.checkVisibility({ opacityProperty: true, visibilityProperty: true }));
}

/** A small dot that pulses beside a word says "live", and not "wait". */
function isDot(el: Element): boolean {
  return el.getBoundingClientRect().width <= 12 && !!el.parentElement?.textContent.trim();
}

/** How far from a list its loader may stand, in pixels. */
const LOADER_REACH = 200;

/** A loader counts right below the list's last item. Where the list has no items, one that the page declares counts anywhere in its section. */
function standsBeside(loader: Element, place: Place): boolean {
  const isOutside = (box: Element) => isAnothersBox(box, place) || (box.matches(LANDMARK) && !box.contains(place.holder));
  if (chainTo(loader, null).some(isOutside) || between(HEADING, loader, place.holder).length) return false;
  const last = place.items.at(-1)?.getBoundingClientRect();
  const own = loader.getBoundingClientRect();
  const box = place.holder.getBoundingClientRect();
  const isInColumn = own.right >= box.left && own.left <= box.right;
  if (last) return isInColumn && own.top >= last.top && own.top <= last.bottom + LOADER_REACH && !isPinned(loader);
  const isInMiddle = own.left <= innerWidth / 2 && own.right >= innerWidth / 2;
  return loader.matches(DECLARED_BUSY) || isInMiddle || (!isPinned(loader) && own.bottom >= box.top - LOADER_REACH && own.top <= box.bottom + LOADER_REACH);
}

/** What floats over the page, as a chat's bubble does, is no part of a list. */
function isPinned(el: Element): boolean {
  return chainTo(el, null).slice(-3).some((part) => getComputedStyle(part).position === 'fixed');
}
