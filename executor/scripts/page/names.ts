// What an element is called.
import { computeAccessibleName } from 'dom-accessibility-api';
import { clean, tellingWords } from '../shared/text';
import { CONTROL, shownText } from './dom';
import { rowToHover, styleOnHover } from './hover';

/** A button that waits for a hover has the name that it will then have. */
function accessibleName(el: Element): string {
  return computeAccessibleName(el, rowToHover(el) ? { getComputedStyle: styleOnHover, computedStyleSupportsPseudoElements: false } : {});
}

export function nameOf(el: Element): string {
  const unlabelled = el.matches('input, select, textarea') ? el.getAttribute('placeholder') || el.getAttribute('name') : shownText(el);
  return clean(accessibleName(el) || unlabelled || iconHint(el));
}

export function hasWords(text: string): boolean {
  return /[\p{L}\p{N}]/u.test(text);
}

const NAMED_BY_CONTENT = /^(button|link|heading|tab|option|menuitem\w*|checkbox|radio|switch|treeitem|tooltip)$/;
const LONGEST_NAME = 900;

/** Returns the name that the page's markup gives an element in a role. */
export function statedName(el: Element, role: string): string {
  const isLabelled = el.hasAttribute('aria-label') || el.hasAttribute('aria-labelledby');
  const byContent = NAMED_BY_CONTENT.test(role) && el.localName !== 'input';
  let name = '';
  if (!isLabelled && byContent && !el.firstElementChild && !el.shadowRoot && el.textContent.trim()) name = el.textContent;
  else if (isLabelled || byContent || /^(input|select|textarea|img|svg|table|fieldset|iframe)$/.test(el.localName)) name = accessibleName(el);
  if (!name && byContent && role !== 'heading') name = shownText(el).trim() || el.querySelector('[alt]')?.getAttribute('alt') || '';
  if (!name && el.matches('[type=file]')) name = 'Choose File';
  name = clean((name || el.getAttribute('title') || el.getAttribute('placeholder') || '').replace(/\p{Co}/gu, ''));
  return name.length > LONGEST_NAME ? '' : name;
}

/** Returns the words that a script or a style sheet shows when the mouse rests on an element. */
export function tooltipOf(el: Element): string {
  const holders = [el, el.firstElementChild, el.parentElement?.childElementCount === 1 ? el.parentElement : null];
  const attributes = holders.flatMap((holder) => [...holder?.attributes ?? []]);
  const stated = attributes.find(({ name, value }) => /^(title$|data-.*(tip|title|hint|label)(-content|-text)?$)/.test(name) && hasWords(value));
  const described = document.getElementById(el.getAttribute('aria-describedby') ?? '');
  const drawn = el.querySelector('[role=tooltip], title') ?? (described?.getAttribute('role') === 'tooltip' ? described : null);
  return clean(stated?.value ?? drawn?.textContent ?? '');
}

const LONGEST_LABEL = 80;

/** Tells whether a neighbour is a thing of its own, such as the entry before this one in a menu. The part is the control, or a box around it. */
export type IsEntry = (neighbour: Element, part: Element) => boolean;

/** Returns the words that stand next to a control and belong to no other: before it, or for a toggle also after it. */
export function labelBeside(el: Element, mayFollow: boolean, isEntry: IsEntry = () => false): string {
  for (let part = el, up = 0; part.parentElement && part !== document.body && up < 8; part = part.parentElement, up++) {
    // A table's cell is labelled by its row and column.
    if (part.matches('td, [role$=cell]') && part.parentElement.childElementCount > 2) return '';
    const [before, after] = [wordsNextTo(part, 'previousSibling', isEntry), wordsNextTo(part, 'nextSibling', isEntry)];
    const leadsWithControl = up === 0 && part.parentElement.firstChild instanceof Element && part.parentElement.firstChild.localName === el.localName && !hasWords(part.parentElement.firstChild.textContent);
    const words = mayFollow && (leadsWithControl || !before) ? after : before;
    if (words) return words.length <= LONGEST_LABEL ? words.replace(/\s*[:*：]+$/, '') : '';
    if (before === undefined || (mayFollow && after === undefined)) return '';
  }
  return '';
}

/** Returns the nearest words on one side of a node, "" if that side has none, and undefined if another control comes first. */
function wordsNextTo(node: Element, side: 'previousSibling' | 'nextSibling', isEntry: IsEntry): string | undefined {
  for (let other: Node | null = node[side]; other; other = other[side]) {
    if (other instanceof Text && hasWords(other.data)) return clean(other.data);
    if (!(other instanceof HTMLElement) || !other.checkVisibility({ visibilityProperty: true }) || (other.offsetWidth <= 1 && getComputedStyle(other).overflow !== 'visible')) continue;
    const control = other.matches(CONTROL) ? other : other.querySelector(CONTROL);
    const isOwnPart = control?.matches('button, [role=button]') && !hasWords(other.innerText); // such as a number's arrows
    if (control && !isOwnPart && !(control instanceof HTMLLabelElement && !control.control?.checkVisibility())) return undefined;
    // A label may have a line of help below it. More than that is a part of the page.
    const lines = other.innerText.split('\n').filter(hasWords);
    if (lines.length) return lines.length <= 2 && !isEntry(other, node) && !other.querySelector('[role=menu], ul, table') ? clean(lines[0]) : undefined;
  }
  return '';
}

/** Names an icon by the words that a developer gave it: its class, file or test id. */
export function iconHint(el: Element): string {
  const parts = [...[...el.querySelectorAll('*')].slice(0, 4), el];
  const words = tellingWords(parts.flatMap(identifiersOf));
  return words.length ? [el.textContent.trim(), 'icon:', ...words].join(' ').trim() : '';
}

/** Names the icon that is all that a table's cell shows, as a tick for yes is. A control's icon says nothing of the record. */
export function loneIconIn(cell: Element): string {
  if (cell.textContent.trim() || cell.querySelector(CONTROL)) return '';
  const icons = [...cell.querySelectorAll('svg, img, i')].filter((icon) => icon.checkVisibility());
  return icons.length === 1 ? statedName(icons[0], 'img') || tooltipOf(icons[0]) || iconHint(icons[0]) : '';
}

function identifiersOf(el: Element): string[] {
  const attributes = ['title', 'data-icon', 'data-action', 'data-tooltip', 'data-testid', 'name', 'class', 'id'];
  const source = el instanceof SVGUseElement ? el.href.baseVal : el.getAttribute('src') ?? '';
  return [...attributes.map((name) => el.getAttribute(name) ?? ''), source.replace(/^data:.*|^.*[/#]|\?.*/g, '')];
}
