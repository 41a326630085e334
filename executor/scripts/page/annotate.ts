// Marks, for the time of a snapshot, what the accessibility tree would miss: elements
// that only a listener makes clickable, icons with no name, and numbers that touch.
import { currentVersion, documentVersion, dropOwnChanges } from './changes';
import { allElements, DIALOG, setApartAs, shownText } from './dom';
import { iconHint, isNamed } from './names';
import { wrap } from './native';
import { describe } from './traits';

const CONTROL = 'a[href], button, input, select, textarea, summary, label, [contenteditable], [role=button], [role=link], '
  + '[role=option], [role=tab], [role^=menuitem], [role=checkbox], [role=radio], [role=switch]';
const ROLELESS = /^(span|div|i|b|u|a|svg|img|font|small)$/;
const POINTER_EVENT = /^(click|dblclick|mousedown|mouseup|pointerdown|pointerup|dragstart|drop|contextmenu)$/;

const listening = new WeakSet<Element>();
const sheet = new CSSStyleSheet();
sheet.replaceSync(`[data-graphrun-pointer] { cursor: pointer !important } [data-graphrun-disabled] { pointer-events: auto !important }
  [data-graphrun-icon] { min-width: 1px; min-height: 1px } [data-graphrun-parked] { visibility: hidden !important }`);
let undo: (() => void)[] = [];

export function watchListeners(): void {
  wrap(EventTarget.prototype, 'addEventListener', (add, self, args) => {
    if (self instanceof Element && POINTER_EVENT.test(String(args[0]))) listening.add(self);
    return add.apply(self, args);
  });
}

/** Marks the document, unless it has more elements than the limit. `restore` takes the marks off again. */
export function annotate(limit: number) {
  const elements = allElements(document);
  if (elements.length > limit) return { tooMany: elements.length };
  const version = documentVersion();

  // Styles are read before anything is written, so that they are computed once.
  const clickable = elements.filter(takesClicks);
  const parts = new Set(clickable.flatMap(clickableParts));
  const described = describe(elements, parts);
  const notice = overlay();
  const parked = elements.filter(isParked);
  const awaited = clickable.filter(awaitsPicture);
  const touching = elements.filter(touchesText).map((el) => ({ el, how: setApartAs(el) }));

  for (const el of awaited) styleForNow(el, 'data-graphrun-icon');
  for (const el of parked) styleForNow(el, 'data-graphrun-parked');
  for (const { el, how } of touching) if (how) setForNow(el, 'role', how === 'struck' ? 'deletion' : 'superscript');
  if (notice) setForNow(notice, 'role', 'dialog');
  parts.forEach(markClickable);
  elements.forEach(markControl);
  dropOwnChanges();

  const asksPassword = !!document.querySelector('input[type=password]')?.checkVisibility();
  return { version, ...described, base: document.baseURI, title: document.title, asksPassword };
}

export function restore(): void {
  currentVersion();
  for (const step of undo.reverse()) step();
  undo = [];
  dropOwnChanges();
}

function setForNow(el: Element, name: string, value: string): void {
  const was = el.getAttribute(name);
  undo.push(() => (was === null ? el.removeAttribute(name) : el.setAttribute(name, was)));
  el.setAttribute(name, value);
}

function styleForNow(el: Element, attribute: string): void {
  const root = el.getRootNode() as Document;
  if (!root.adoptedStyleSheets.includes(sheet)) root.adoptedStyleSheets.push(sheet);
  setForNow(el, attribute, '');
}

function takesClicks(el: Element): boolean {
  if (el === document.body || el === document.documentElement) return false;
  const { onclick, onmousedown, ondblclick } = el as HTMLElement;
  const reacts = listening.has(el) || !!(onclick || onmousedown || ondblclick) || el.getAttribute('draggable') === 'true';
  return (reacts || hasOwnPointer(el) || isHandle(el)) && !el.closest(CONTROL);
}

function hasOwnPointer(el: Element): boolean {
  return ROLELESS.test(el.localName) && el.localName !== 'div' && !!el.parentElement
    && getComputedStyle(el).cursor === 'pointer' && getComputedStyle(el.parentElement).cursor !== 'pointer';
}

function isHandle(el: Element): boolean {
  return /^(div|span)$/.test(el.localName) && !el.firstChild && /resize$|^(move|grab)$/.test(getComputedStyle(el).cursor);
}

/** A listener on a list usually serves its items. */
function clickableParts(el: Element): Element[] {
  if (el.querySelector(CONTROL) && !el.matches('tr, li')) return [];
  const items = [...((el as HTMLTableElement).tBodies?.[0] ?? el).children];
  const isSeries = items.length > 1 && items.every((item) => item.localName === items[0].localName && item.textContent.trim());
  const looksAlike = items.length > 2 && !el.matches('tr') && items.every((item) => item.className === items[0].className);
  return isSeries && (el.matches('ul, ol, table, tbody') || looksAlike) ? items : [el];
}

function markClickable(el: Element): void {
  const simple = !el.querySelector(CONTROL) && el.textContent.length < 200;
  if (simple && ROLELESS.test(el.localName) && !el.hasAttribute('role') && !el.querySelector('div, p, li, tr, h1, h2, h3, h4')) {
    setForNow(el, 'role', 'button');
  } else if (simple || (el.matches('tr, li') && el.textContent.length < 600)) {
    styleForNow(el, 'data-graphrun-pointer');
  }
}

function markControl(el: Element): void {
  // What takes no pointer gets no ref, but a plan must be able to aim at a button that it will enable.
  if (el.matches(':disabled, [aria-disabled=true]')) styleForNow(el, 'data-graphrun-disabled');
  if (el.localName === 'canvas' && !el.hasAttribute('role')) {
    setForNow(el, 'role', 'img');
    if (!isNamed(el)) setForNow(el, 'aria-label', 'canvas');
  }
  if (el.matches('[contenteditable=""], [contenteditable=true]') && !el.hasAttribute('role')) setForNow(el, 'role', 'textbox');
  const hint = el.matches('button, a[href], [role=button], input[type=image]') && !isNamed(el) && iconHint(el);
  if (hint) setForNow(el, 'aria-label', hint);
}

/** The tree joins an inline element's text to its neighbours', which would make one number of two. */
function touchesText(el: Element): boolean {
  return /^(span|s|strike|small|b|i|font)$/.test(el.localName) && !!(el.previousSibling ?? el.nextSibling)
    && !el.hasAttribute('role') && el.childElementCount < 3 && /\d/.test(el.textContent);
}

/** An icon has no size, and so no ref, until its picture has come. */
function awaitsPicture(el: Element): boolean {
  return !el.firstChild && !(el as HTMLElement).offsetWidth && getComputedStyle(el).content.startsWith('url(');
}

/** A closed popup is often parked beyond the page's edge, where the tree still lists it. */
function isParked(el: Element): boolean {
  if (el.getAttribute('aria-hidden') !== 'true' || !el.querySelector(CONTROL)) return false;
  const { right, bottom } = el.getBoundingClientRect();
  return Math.min(right + scrollX, bottom + scrollY) < -innerWidth && getComputedStyle(el).direction === 'ltr';
}

/** Finds a notice that covers the page and does not say that it is a dialog. */
function overlay(): Element | null {
  let found = null;
  for (let el = document.elementFromPoint(innerWidth / 2, innerHeight / 2); el && el !== document.body; el = el.parentElement) {
    if (getComputedStyle(el).position === 'fixed') found = el;
  }
  if (found?.localName !== 'div' || found.hasAttribute('role') || found.closest(DIALOG) || found.querySelector(`${DIALOG}, main, nav`)) return null;
  const isShort = shownText(found).length < Math.min(3000, document.body.innerText.length / 2);
  return isShort && found.querySelector('button, iframe') ? found : null;
}
