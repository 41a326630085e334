// Decides which elements react to the mouse, although no role says so.

import { CONTROL } from './dom';
import { type Gesture, Listening } from './listeners';
import { tooltipOf } from './names';
import { Sheets } from './sheets';

export interface Reaction {
  /** A call can aim at the element. */
  reacts: boolean;
  /** What it offers beyond a click, as states for the view. */
  offers: string[];
}

/** An element with more text than this is a region of the page, whatever it listens for. */
const LONGEST_ITEM = 600;
const STRUCTURE = 'table, tbody, thead, [role=grid], [role=treegrid], [role=table], [role=rowgroup], [role=tabpanel]';
/** A chart with more shapes than this is a picture, whatever its shapes listen for. */
const MOST_SHAPES = 60;
const INERT: Reaction = { reacts: false, offers: [] };
const OFFERS: Partial<Record<Gesture, string>> = { 'double-click': 'double-click', 'right-click': 'right-click-menu', hover: 'more-on-hover', drop: 'dropzone' };

/** One walk's knowledge of what reacts. It must be asked about an element before that element's descendants. */
export class Reactions {
  readonly sheets = new Sheets();
  /** The elements so far that have no control's role, and yet can be aimed at. */
  readonly clickable = new Set<Element>();
  private listening = new Listening();
  /** The items of lists whose listener or pointer serves them. */
  private items = new Map<Element, Gesture[]>();
  /** The items of lists that take drops. */
  private sorted = new Set<Element>();

  of(el: Element, style: CSSStyleDeclaration, outerCursor: string): Reaction {
    const { cursor } = style;
    const { own, served } = this.listening.gesturesOf(el);
    const isPage = el === document.body || el === document.documentElement;
    // What listens for everything is a framework's root.
    if (isPage || new Set(own).size >= 5 || style.pointerEvents === 'none' || el.matches(STRUCTURE)) return this.serveItems(el, own);

    const showsPointer = cursor === 'pointer' && (outerCursor !== 'pointer' || this.sheets.hasOwnPointer(el));
    const isHandle = cursor !== outerCursor && /resize$|^(move|grab)$/.test(cursor);
    if (isHandle && cursor.endsWith('resize') && el.closest('th, [role=columnheader]')) return INERT; // a column's width changes no data
    const drags = el.getAttribute('draggable') === 'true' || (isHandle && !cursor.endsWith('resize'));
    const gestures = [...served.filter(() => isItem(el)), ...this.items.get(el) ?? [], ...this.keptBy(el, own)].filter((gesture) => gesture !== 'hover' || mayOpenOnHover(el));
    if (this.sheets.hosts.has(el)) gestures.push('hover');
    const points = showsPointer && !this.passOn(el, ['click'], false);
    const focuses = el.matches('div[tabindex="0"], span[tabindex="0"]') && !el.hasAttribute('role') && isItem(el) && !!el.textContent.trim() && !el.querySelector(CONTROL);
    if ((!gestures.length && !points && !drags && !isHandle && !focuses) || isDecoration(el)) return INERT;

    const offers = [...new Set(gestures)].flatMap((gesture) => OFFERS[gesture] ?? []);
    return { reacts: true, offers: drags || this.sorted.has(el) ? [...offers, 'draggable'] : offers };
  }

  private serveItems(el: Element, own: Gesture[]): Reaction {
    if (own.includes('click') && el.matches('table, tbody')) this.passOn(el, ['click'], false);
    return INERT;
  }

  /** Returns those of an element's own gestures that are meant for the element itself. */
  private keptBy(el: Element, own: Gesture[]): Gesture[] {
    if (!own.length) return [];
    const drops: Gesture[] = own.includes('drop') && !el.querySelector('main, nav, form') ? ['drop'] : [];
    const others = own.filter((gesture) => gesture !== 'drop');
    if (others.length && this.passOn(el, others, drops.length > 0)) return drops;
    const holdsControls = !!el.querySelector(CONTROL) && !el.matches('tr, li, [role=row]');
    const kept = others.filter((gesture) => isItem(el) && (!holdsControls || gesture === 'right-click'));
    return [...kept, ...drops];
  }

  /** A listener on a list usually serves its items. This hands it to them, and reports whether the element is such a list. */
  private passOn(el: Element, gestures: Gesture[], sorts: boolean): boolean {
    const items = [...((el as HTMLTableElement).tBodies?.[0] ?? el).children];
    const [first] = items;
    const isSeries = items.length > (sorts ? 0 : 1) && items.every((item) => item.localName === first.localName && item.textContent.trim());
    const looksAlike = !el.matches('tr') && items.length > 2 && items.every((item) => item.classList[0] === first.classList[0]);
    const isList = isSeries && (sorts || el.matches('ul, ol, table, tbody') || (looksAlike && (!!first.className || getComputedStyle(el).cursor !== 'pointer')));
    if (!isList || (!sorts && el.querySelector(CONTROL))) return false;
    for (const item of items) {
      this.items.set(item, gestures);
      if (sorts) this.sorted.add(item);
    }
    return true;
  }
}

function isItem(el: Element): boolean {
  return el.textContent.length < LONGEST_ITEM;
}

/** A script's hover is mostly for a tooltip or a highlight. It is worth a mention on a label that has a list with it, or no other use. */
function mayOpenOnHover(el: Element): boolean {
  const lists = [...el.querySelectorAll('ul, div, [role=menu]'), el.nextElementSibling];
  const hasHiddenList = lists.some((list) => list?.textContent.trim() && !list.checkVisibility({ visibilityProperty: true }));
  if (tooltipOf(el)) return false;
  return hasHiddenList || el.hasAttribute('aria-haspopup') || (!el.closest(`${CONTROL}, tr, [role=row], svg`) && !el.hasAttribute('role') && !!el.textContent.trim() && el.childElementCount < 3);
}

function isDecoration(el: Element): boolean {
  if (el.textContent.trim() || el.matches('[title], [aria-label], img') || el.querySelector('img, svg')) return false;
  const chart = (el as Partial<SVGElement>).ownerSVGElement;
  return (!!chart && chart.getElementsByTagName('*').length > MOST_SHAPES) || !!el.parentElement?.querySelector(':scope > [role=slider]');
}
