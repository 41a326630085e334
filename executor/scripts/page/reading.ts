// Finds what a snapshot leaves out after a label or a heading: empty boxes, hidden text and loaders.

import type { AfterLabelResult } from '../shared/protocol';
import { clean, fold } from '../shared/text';
import { HEADING, loaders } from './around';
import { CONTROL, DIALOG } from './dom';

const NO_CONTENT = `script, style, noscript, template, option, svg, [role=menu], [role=tooltip], ${DIALOG}`;
const PICTURE = 'i, svg, img, br, hr, wbr, canvas, [role=img], [aria-hidden=true]';
const FOLD = 'details:not([open]), [aria-expanded=false]:not([aria-haspopup], [role=combobox])';
const OWN_PART = 'section, article, main, li, tr, body';

/** Looks at what follows a heading, or the words of a label within an element. */
export function afterLabel(within: Element | null, words: string, isSection: boolean): AfterLabelResult {
  const holder = within ?? document.body;
  const label = isSection ? holder.closest(HEADING) ?? holder : labelIn(holder, words);
  if (!label) return { busy: false, folded: false, hidden: false, blank: false, inHead: false };
  const { passed, next } = stretchAfter(label, isSection);
  const elements = passed.filter((node) => node instanceof Element);
  const isFoldedItself = !!boxOf(label).closest(FOLD) || (label instanceof Element && !!label.querySelector(FOLD));
  const endsSection = !next || !!boxOf(next).closest(HEADING);
  return {
    busy: loaders().some((loader) => loader.contains(label) || elements.includes(loader)),
    folded: isSection && endsSection && (isFoldedItself || elements.some((el) => el.matches(FOLD))),
    hidden: passed.some((node) => hasWords(node) && !isShown(node)),
    blank: !isSection && !!next && (elements.some((el) => isEmptySlot(el, label, next)) || beginsNextPair(label, next)),
    inHead: isSection && isInHead(boxOf(label)),
  };
}

function boxOf(node: Node): Element {
  return node instanceof Element ? node : node.parentElement ?? document.body;
}

function hasWords(node: Node): boolean {
  return node instanceof Text && /[^\s:：]/.test(node.data);
}

function isShown(text: Node): boolean {
  const box = boxOf(text);
  return !box.matches('details:not([open])') && (box.checkVisibility({ visibilityProperty: true }) || getComputedStyle(box).display === 'contents');
}

function nodesIn(root: Node): Node[] {
  return [...root.childNodes].flatMap((node) => (node instanceof Element && node.matches(NO_CONTENT) ? [] : [node, ...nodesIn(node)]));
}

function labelIn(holder: Element, words: string): Node | undefined {
  const bare = (text: string | null) => fold(clean(text ?? '')).replace(/[\s:：]+$/, '');
  const texts = nodesIn(holder).filter((node) => hasWords(node) && isShown(node));
  return texts.find((text) => bare(text.textContent) === bare(words)) ?? (bare(holder.textContent) === bare(words) ? texts.at(-1) : undefined);
}

/** Returns the nodes between a label and the next text or field that is shown. In a section, the words of controls are passed too. */
function stretchAfter(label: Node, isSection: boolean): { passed: Node[]; next?: Node } {
  const part = boxOf(label).closest(`main, body, ${DIALOG}`) ?? label.getRootNode();
  const after = nodesIn(part).filter((node) => label.compareDocumentPosition(node) === Node.DOCUMENT_POSITION_FOLLOWING);
  const isPassed = (text: Node) => isSection && !!boxOf(text).closest(CONTROL) && !boxOf(text).closest(HEADING);
  const isField = (node: Node) => node instanceof Element && node.matches('input, select, textarea') && node.checkVisibility();
  const end = after.findIndex((node) => isField(node) || (hasWords(node) && isShown(node) && !isPassed(node)));
  return end < 0 ? { passed: after } : { passed: after.slice(0, end), next: after[end] };
}

/** Reports whether an element is the empty place of a label's value. An icon is not, nor a spacer before the last text of the label's box. */
function isEmptySlot(el: Element, label: Node, next: Node): boolean {
  const pair = el.parentElement;
  if (!pair?.contains(label) || el.contains(next) || el.closest(CONTROL) || el.matches(PICTURE) || el.querySelector(`${PICTURE}, ${CONTROL}`)) return false;
  const style = getComputedStyle(el);
  if (style.backgroundImage !== 'none' || style.maskImage !== 'none' || getComputedStyle(el, '::before').content !== 'none') return false;
  return ![...pair.childNodes].filter((node) => node.textContent?.trim()).at(-1)?.contains(next);
}

/** Reports whether the next text is written as the label is, in a box like the label's, and has a value of its own. */
function beginsNextPair(label: Node, next: Node): boolean {
  const areAlike = (a: Element | null, b: Element | null) => !!a && !!b && a !== b && a.localName === b.localName && a.className === b.className;
  const [own, other, text] = [boxOf(label), boxOf(next), clean(next.textContent ?? '')];
  if (!areAlike(own, other)) return false;
  if (/[:：]\s*$/.test(own.textContent) && /^[\p{L} ]+[:：] /u.test(text)) return true;
  const isAlone = clean(own.parentElement?.textContent ?? '') === clean(own.textContent);
  return isAlone && areAlike(own.parentElement, other.parentElement) && /^[\p{L} ]+$/u.test(text) && clean(other.parentElement?.textContent ?? '') !== text;
}

/** Reports whether a heading shares its box with a toolbar, a badge or a subtitle, and a box that may be the section's body comes next. */
function isInHead(heading: Element): boolean {
  const restOf = (box: Element) => nodesIn(box).filter((node) => hasWords(node) && isShown(node) && heading.compareDocumentPosition(node) === Node.DOCUMENT_POSITION_FOLLOWING);
  let head = heading.parentElement;
  while (head && !head.matches(OWN_PART) && !restOf(head).length) head = head.parentElement;
  if (!head || head.matches(OWN_PART)) return false;
  const rest = restOf(head);
  if (rest.some((text) => boxOf(text).closest(HEADING))) return false;
  const isAside = (text: Node) => !!boxOf(text).closest(CONTROL) || boxOf(text).getBoundingClientRect().top < heading.getBoundingClientRect().bottom - 1 && !boxOf(text).contains(heading);
  if (!head.matches('header, hgroup, [class*=head i]') && !rest.every(isAside)) return false;
  while (!head.nextElementSibling && head.parentElement && !head.parentElement.matches(OWN_PART)) head = head.parentElement;
  const body = head.nextElementSibling;
  if (!body || body.matches(`footer, nav, aside, ${NO_CONTENT}`)) return false;
  const first = nodesIn(body).find(hasWords);
  const following = first && boxOf(first).closest('h1, h2, h3, h4, h5, h6');
  return !following || following.localName > heading.localName;
}
