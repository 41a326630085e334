// Tells an error message from any other by its role and its style, and never by its words.
import { colourOf } from '../shared/colour';
import { CONTROL, parentOf } from './dom';

/**
 * How a text is presented. An `alert` says neither that something worked nor that it failed.
 * Text that is `plain` is no message, whatever its colour: a Delete button, or an overdue row.
 */
export type Tone = 'error' | 'alert' | 'plain' | undefined;

const ALERT = '[role=alert], [aria-live=assertive]';
const FURNITURE = `${CONTROL.replace('label, ', '')}, h1, h2, nav, code, pre, del, s`;
const ITEM = 'tr, li, dd, article, [role=row], [role=listitem]';
const ERROR_CLASS = /(^|[\s_-])(?<!no[_-])(errors?|invalid)([_-]?(message|msg|text|feedback|list))?(\s|$)/i;
const NEUTRAL_CLASS = /success|positive|info\b/i;
/** A box with more characters than this is a part of the layout, and no message. */
const LONGEST_MESSAGE = 1000;

/** Returns the tone of an element's content, given that of its parent. */
export function toneIn(el: Element, style: CSSStyleDeclaration, outer: Tone): Tone {
  if (outer === 'error' || outer === 'plain') return outer;
  const isAlert = (el.hasAttribute('role') || el.hasAttribute('aria-live')) && el.matches(ALERT);
  const isNamedError = ERROR_CLASS.test(el.getAttribute('class') ?? '');
  const isRed = isRedInk(style) || (hueOf(style.backgroundColor) === 'red' && !isBadge(el, style));
  if (!isAlert && !isNamedError && !isRed) return outer;
  if (el.textContent.length > LONGEST_MESSAGE) return isRedInk(style) ? 'plain' : outer;
  if (isAlert) return isNamedError || isRed ? 'error' : toneOfAlert(el);
  if (el.closest(FURNITURE)) return 'plain';
  return isNamedError || outer === 'alert' || !isData(el) ? 'error' : 'plain';
}

/** Returns the tone that an element gets from its ancestors. */
export function toneAround(node: Node): Tone {
  const parent = parentOf(node);
  if (!parent) return undefined;
  return parent instanceof Element ? toneIn(parent, getComputedStyle(parent), toneAround(parent)) : toneAround(parent);
}

/** Reports whether a text's place or style says that the site has taken it: it is in a list, a heading or a link, or is styled as success. */
export function looksAccepted(el: Element): boolean {
  const message = el.closest(`${ALERT}, [role=status]`) ?? el;
  return !!el.closest(`${ITEM}, h1, h2, h3, a[href], [role=heading]`) || toneOfAlert(message) === 'plain';
}

/** An alert may leave its colour to an icon or a box inside it. */
function toneOfAlert(alert: Element): Tone {
  const parts = [alert, ...alert.querySelectorAll('*')].filter((part) => !part.closest(CONTROL));
  const colours = parts.map((part) => getComputedStyle(part)).flatMap((style) => [style.color, style.backgroundColor]).map(hueOf);
  if (colours.includes('red')) return 'error';
  const isNeutral = colours.some((hue) => /green|cyan|blue/.test(hue)) || parts.some((part) => NEUTRAL_CLASS.test(part.getAttribute('class') ?? ''));
  return isNeutral ? 'plain' : 'alert';
}

/** Red in one item of a list marks that item's data, such as a debt or a label. A form's rows are no such items. */
function isData(el: Element): boolean {
  if (endsSentence(el)) return true;
  if (el.closest(ITEM)) return !el.closest(ITEM)?.querySelector('input:not([type=checkbox], [type=hidden]), textarea');
  for (let box = el.parentElement; box && !box.matches('body, main') && !box.querySelector('input, select, textarea'); box = box.parentElement) {
    const twins = [box.previousElementSibling, box.nextElementSibling];
    if (box.className && twins.some((twin) => twin?.className === box.className)) return true;
  }
  return false;
}

/** "Status: Suspended" is data too. Beside a field or a button, the same markup is a complaint. */
function endsSentence(el: Element): boolean {
  const isAfterWords = /\p{L}/u.test(el.previousSibling?.textContent?.trim() || el.previousElementSibling?.textContent || '');
  return isAfterWords && getComputedStyle(el).display === 'inline' && !el.parentElement?.querySelector('input, select, textarea, button');
}

function isRedInk(style: CSSStyleDeclaration): boolean {
  return hueOf(style.color) === 'red';
}

/** A badge shares its line with other words. A message has a line, or a corner of the window, to itself. */
function isBadge(el: Element, style: CSSStyleDeclaration): boolean {
  const row = el.parentElement && getComputedStyle(el.parentElement);
  const isInRow = !!row && row.display.endsWith('flex') && row.flexDirection.startsWith('row') && !/fixed|absolute/.test(style.position);
  return style.display.startsWith('inline') || (isInRow && el.parentElement?.textContent.trim() !== el.textContent.trim());
}

const hues = new Map<string, string>();

/** Names a computed colour's hue. A pale tint counts as its hue, since that is how the box of a message is filled. */
function hueOf(computed: string): string {
  let hue = hues.get(computed);
  if (hue === undefined) {
    const [red, green, blue] = (computed.match(/[\d.]+/g) ?? []).map(Number);
    const colour = colourOf(computed);
    const isPaleRed = !!colour && colour.lightness > 0.8 && red - Math.max(green, blue) >= 10 && Math.abs(green - blue) <= 8;
    hue = isPaleRed ? 'red' : colour?.name.replace(/^(light|dark) /, '') ?? '';
    hues.set(computed, hue);
  }
  return hue;
}
