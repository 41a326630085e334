// The states that only a class or a style tells of.

import { colourOf } from '../shared/colour';

/** The words that end a class name, or fill a data attribute, and the state that each means. */
const STATE_WORDS: [RegExp, string][] = [
  [/^(active|selected|checked|current|chosen|on)$/, 'selected'],
  [/^(open|opened|expanded)$/, 'expanded'],
  [/^(unread|unseen)$/, 'unread'],
  [/^(invalid|error)$/, 'invalid'],
  [/^disabled$/, 'disabled'],
];

export function statedByClass(el: Element): string[] {
  // A class such as "icon-checked" names the picture beside an element's words. Where there are no words, that picture is the state.
  const namesPicture = (name: string) => /^icon[-_]/.test(name) && !!el.textContent.trim();
  const names = [...el.classList, el.getAttribute('data-state') ?? ''].filter((name) => !namesPicture(name));
  // A name with a colon is a utility that applies only in some state.
  const words = names.filter((name) => !/:|(^|[-_])(not|un|in|no|non|add)[-_]\w+$/.test(name)).map((name) => name.replace(/([a-z])([A-Z])/g, '$1-$2').toLowerCase().split(/[-_]/).pop() ?? '');
  return STATE_WORDS.filter(([pattern]) => words.some((word) => pattern.test(word))).map(([, state]) => state);
}

/**
 * Reports whether a class such as "active" can mean that an element is the chosen one. A link to another page is chosen only
 * among others like it, as in a menu or a pager. Anywhere else, the class describes what it leads to, such as an active user.
 */
export function mayBeChosen(el: Element): boolean {
  if (!el.matches('a[href]:not([role], [href^="#"], [href^="javascript:"])')) return true;
  const isUnmarked = (link: Element | null) => !!link && !statedByClass(link).includes('selected');
  const isAlike = (link: Element) => el.classList.length < 2 || [...el.classList].some((name) => link.classList.contains(name));
  const likesOf = (item: Element) => [...item.parentElement?.children ?? []].filter((other) => other.localName === item.localName);
  if (likesOf(el).some((link) => isUnmarked(link) && isAlike(link))) return true;
  // In most menus each link has a box of its own, which it begins.
  const entry = el.closest('li') ?? el.parentElement;
  const beginsEntry = !!entry && !entry.matches('td') && entry.textContent.trim().startsWith(el.textContent.trim());
  return beginsEntry && likesOf(entry).some((other) => isUnmarked(other.querySelector('a')));
}

/** Returns the colour of something that has no words: a swatch, a status dot, a lit star. */
export function colourState(el: Element, style: CSSStyleDeclaration, evenGrey: boolean): string[] {
  const drawing = el.localName === 'svg' ? el : el.querySelector('svg');
  const fill = el.firstElementChild ? undefined : colourOf(style.backgroundColor);
  const stroke = colourOf(drawing ? getComputedStyle(drawing).fill : style.color);
  if (fill && !el.textContent.trim() && (fill.vivid || evenGrey)) return [`color="${fill.name} ${fill.hex}"`];
  return stroke?.vivid && (drawing || el.textContent.trim()) && el.localName !== 'a' ? [`color=${stroke.name.replace(' ', '-')}`] : [];
}

/** A field is invalid if its frame has turned red, or a wrapper of it alone says so. */
export function looksInvalid(field: Element): boolean {
  for (let el: Element | null = field, up = 0; el && up < 3 && el.querySelectorAll('input, select, textarea').length < 2; el = el.parentElement, up++) {
    const { borderBottomColor, borderBottomWidth } = getComputedStyle(el);
    if (statedByClass(el).includes('invalid') || (parseFloat(borderBottomWidth) && colourOf(borderBottomColor)?.name === 'red')) return true;
  }
  return field.matches(':user-invalid');
}

interface Look {
  bold: boolean;
  ink: string;
  /** Its background, frame and shadow. */
  ground: string;
  faded: boolean;
}

const MOST_COMPARED = 500;

/** Compares the items of a list, and says how each stands out from the rest. */
export class Contrasts {
  private lists = new Map<Element, Map<Element, string[]>>();

  /** Plain boxes that do not react are taken for a list only if there are three, with no heading or field in them. */
  of(el: Element, isItem: boolean): string[] {
    const parent = el.parentElement;
    if (!parent || parent.childElementCount < 2 || parent.childElementCount > MOST_COMPARED) return [];
    if (!this.lists.has(parent)) this.lists.set(parent, contrastsIn(parent));
    const list = this.lists.get(parent);
    const states = list?.get(el) ?? [];
    return isItem || (states.length && Number(list?.size) > 2 && !parent.querySelector('h1, h2, label, textarea, select, [type=text]')) ? states : [];
  }
}

/** Reports whether a link is bold, and a link beside it or in a neighbouring entry of its list is not. */
export function isBoldAmongLinks(link: Element): boolean {
  const isBold = (el: Element) => Number(getComputedStyle(writerIn(el)).fontWeight) >= 600;
  if (!link.textContent.trim() || !isBold(link)) return false;
  let entry = link;
  while (entry.parentElement?.textContent.trim() === link.textContent.trim()) entry = entry.parentElement;
  const list = entry.parentElement;
  // A row has its own states, and a heading is bold anyway.
  if (!list || list.childElementCount > MOST_COMPARED || entry.matches('tr, td, th, h1, h2, h3, h4, h5, h6')) return false;
  const linkOf = (el: Element) => (el.matches('a') ? el : el.querySelector('a'));
  const isThinLink = (el: Element) => {
    const other = linkOf(el);
    return !!other && !!el.textContent.trim() && other.textContent.trim() === el.textContent.trim() && !isBold(other);
  };
  return [...list.children].some(isThinLink);
}

function contrastsIn(parent: Element): Map<Element, string[]> {
  const items = peersIn(parent);
  // With equal markup, a difference comes from a stripe or from the mouse.
  const markup = (el: Element | null | undefined) => Array.from(el?.attributes ?? [], ({ name, value }) => (/^(class|style|data-)/.test(name) ? value : '')).join();
  const dress = (item: Element) => String(item.contains(writerIn(item).closest('b, strong')));
  if (new Set(items.map((item) => markup(item) + markup(writerIn(item)) + dress(item))).size < 2) return new Map();

  const looks = items.map(lookOf);
  const plainest = looks[items.indexOf(items.reduce((a, b) => (markup(b).length < markup(a).length ? b : a)))];
  const usual = <Key extends keyof Look>(key: Key) => {
    const count = (look: Look) => looks.filter((other) => other[key] === look[key]).length;
    return looks.reduce((best, look) => (look[key] !== best[key] && count(look) > count(best) ? look : best), plainest)[key];
  };
  const [ink, ground] = [usual('ink'), usual('ground')];
  const isStriped = looks.length > 3 && looks.every((look, index) => look.ground === looks[index % 2].ground);
  const [someThin, someFull] = [looks.some((look) => !look.bold), looks.some((look) => !look.faded)];
  return new Map(items.map((item, index) => {
    const look = looks[index];
    const isLit = look.ground !== ground && !isStriped && !item.matches(':hover:not([class], [style])');
    const colour = look.ink !== ink && !isLit && colourOf(look.ink)?.name.replace(' ', '-');
    const states = [look.bold && someThin && 'bold', isLit && 'highlighted', colour && `color=${colour}`, look.faded && someFull && 'faded'];
    return [item, states.filter((state) => typeof state === 'string')];
  }));
}

/** Returns the children that are of one kind: the same tag, built alike, and of about one size. */
function peersIn(parent: Element): Element[] {
  const children = [...parent.children].filter((child) => !child.querySelector(':scope > th') && child.checkVisibility());
  const model = children[children.length >> 1];
  const isRow = model?.matches('li, tr, [role]');
  const sharesClass = (el: Element) => !el.className || !model.className || [...el.classList].some((name) => model.classList.contains(name));
  const isAlike = (el: Element) => sharesClass(el) && el.childElementCount === model.childElementCount && Math.abs(el.clientHeight - model.clientHeight) < 8;
  const peers = children.filter((el) => el.localName === model.localName && !el.textContent.trim() === !model.textContent.trim() && (isRow || isAlike(el)));
  // Of two buttons, one is mostly just the main one.
  return peers.length > (model?.localName === 'button' ? 2 : 1) ? peers : [];
}

/** Returns the element that holds an item's first words. */
export function writerIn(item: Element): Element {
  for (const walker = document.createTreeWalker(item, NodeFilter.SHOW_TEXT); walker.nextNode();) {
    if (/[\p{L}\p{N}]{2}/u.test(walker.currentNode.textContent ?? '')) return walker.currentNode.parentElement ?? item;
  }
  return item;
}

function lookOf(item: Element): Look {
  const own = getComputedStyle(item);
  const words = getComputedStyle(writerIn(item));
  const frame = ['Bottom', 'Left'] as const;
  const vividFrame = frame.map((side) => parseFloat(own[`border${side}Width`]) > (colourOf(own[`border${side}Color`])?.vivid ? 0 : 1) && colourOf(own[`border${side}Color`])?.hex);
  return {
    bold: Number(words.fontWeight) >= 600,
    ink: words.color,
    ground: [item.textContent.trim() ? own.backgroundColor : '', ...vividFrame.map((hex) => hex || ''), own.boxShadow, item.matches(':focus') ? 'none' : own.outlineStyle].join(),
    faded: Number(own.opacity) < 0.7,
  };
}
