// Takes a snapshot: the document as a person sees it, as a tree of roles, names and states.

import type { TreeNode } from '../shared/protocol';
import { clean } from '../shared/text';
import { documentVersion } from './changes';
import { describe, type Described, type Walk } from './describe';
import { drawnChildren, isSpaced, setApartAs } from './dom';
import { facesIn } from './faces';
import { pageLanguage } from './language';
import { Contrasts } from './looks';
import { findModal } from './modal';
import { Reactions } from './reacts';
import { FIELD_ROLE } from './roles';
import { type Branch, type Child, flatten, tidy } from './tidy';
import { inside, outermost, showsText, type Surroundings } from './visible';

/** What an element inherits in a walk. */
interface Place {
  around: Surroundings;
  cursor: string;
  /** It is within a button or a link, which takes all its clicks. */
  inControl: boolean;
  /** It is within something that only a hover shows. */
  onHover: boolean;
  /** It is among the buttons that a hover shows in a row. */
  inRowButtons?: boolean;
}

const UNDRAWN = /^(script|style|noscript|template|head|datalist|track|source)$/;

/** Returns the nodes in document order, unless the document has more elements than the limit. */
export function snapshot(limit: number, refPrefix: string) {
  const count = document.getElementsByTagName('*').length;
  if (count > limit) return { tooMany: count };
  const version = documentVersion();
  const root: Branch = { node: { role: 'root' }, children: [] };
  const body = document.body ?? document.documentElement;
  if (body) {
    const walk: Walk = { reactions: new Reactions(), contrasts: new Contrasts(), faces: facesIn(document), modal: document.body ? findModal() : undefined };
    visit(body, root, { around: outermost(), cursor: 'auto', inControl: false, onHover: false }, walk);
  }
  const nodes: TreeNode[] = [];
  flatten(tidy(root.children), 0, refPrefix, nodes);
  const asksPassword = !!document.querySelector('input[type=password]')?.checkVisibility();
  // As one text, the nodes cross to the driver many times faster.
  return { version, nodes: JSON.stringify({ nodes }), title: document.title, language: pageLanguage(), asksPassword, type: document.contentType };
}

function visit(el: Element, parent: Branch, outer: Place, walk: Walk): void {
  if (UNDRAWN.test(el.localName)) return;
  const style = getComputedStyle(el);
  const { display } = style;
  const areRowButtons = walk.reactions.sheets.rowButtons.has(el) && !!el.parentElement?.checkVisibility({ visibilityProperty: true });
  const inRowButtons = outer.inRowButtons || areRowButtons;
  if (inRowButtons ? display === 'none' && !areRowButtons : display === 'none' || (display !== 'contents' && !el.checkVisibility())) return;
  if (el.shadowRoot) facesIn(el.shadowRoot).forEach((face, box) => walk.faces.set(box, face));

  const onHover = outer.onHover || walk.reactions.sheets.revealed.has(el);
  const around = inside(el, style, outer.around);
  const node = describe(el, style, { ...outer, around, onHover, inRowButtons }, walk);
  const inControl = outer.inControl || (!!node && /^(button|link)$/.test(node.role) && !node.pointer && el.matches('a, button, summary'));
  const place = { around, cursor: style.cursor, inControl, onHover, inRowButtons };

  const isInline = /^(inline|contents)$/.test(display) && el.localName !== 'br';
  const gap = !isInline || (display === 'inline' && el.localName === 'span' && isSpaced(el, style)) ? ' ' : '';
  const isPlainText = node?.role === 'generic' && isInline && !node.pointer && !node.states && !node.layer && !el.firstElementChild && !el.shadowRoot && (!node.name || !!el.firstChild);
  const branch = node && !isPlainText ? { node, children: [] } : parent;
  if (node && isPlainText && touchesNumber(el) && setApartAs(el)) return void parent.children.push({ node: { role: 'superscript', el }, children: [el.textContent] });

  parent.children.push(gap);
  if (branch !== parent) parent.children.push(branch);
  if (node && el instanceof HTMLSelectElement) branch.children = optionsOf(el);
  else if (node ? !isLeaf(el, node) : !el.matches('select, textarea')) visitContent(el, style, branch, place, walk);
  parent.children.push(gap);
}

function visitContent(el: Element, style: CSSStyleDeclaration, branch: Branch, place: Place, walk: Walk): void {
  let shown: boolean | undefined;
  const write = (text: string) => {
    if (text.trim()) shown ??= showsText(el, style, place.around) && (!place.inRowButtons || el.checkVisibility());
    branch.children.push(shown === false ? ' ' : text);
  };
  const isSmall = el.childElementCount < 2;
  if (isSmall) write(styledText(el, '::before'));
  for (const child of drawnChildren(el)) {
    if (child instanceof Text) write(child.data);
    else if (child instanceof Element) visit(child, branch, place, walk);
  }
  if (isSmall) write(styledText(el, '::after'));
}

/** A field's value stands for its content. A select that holds its own list is read on, since that list may be open. */
function isLeaf(el: Element, node: Described): boolean {
  if (node.role === 'combobox' && el.querySelector('[role=listbox], [role=option]')?.checkVisibility()) return false;
  return FIELD_ROLE.test(node.role) || node.role === 'iframe' || /^(input|textarea|canvas|video|audio)$/.test(el.localName)
    || (el.localName === 'svg' && !el.querySelector('text, a, [role], [onclick], foreignObject') && el.clientWidth < 64);
}

function optionsOf(select: HTMLSelectElement): Child[] {
  const options = [...select.options].filter((option) => !option.hidden);
  const states = (option: HTMLOptionElement) => [option.disabled && 'disabled', option.selected && 'selected'].filter((state) => state !== false);
  const el = (option: HTMLOptionElement) => (option.checkVisibility() && (select.multiple || select.size > 1) ? option : undefined);
  return options.map((option) => ({ node: { role: 'option', name: clean(option.label), states: states(option), el: el(option) }, children: [] }));
}

/** Returns the words that a style sheet writes before or after an element. An icon font's characters are no words. */
function styledText(el: Element, pseudo: string): string {
  const { content, display, visibility, opacity } = getComputedStyle(el, pseudo);
  if (!content.startsWith('"') || display === 'none' || visibility !== 'visible' || opacity === '0') return '';
  return /^"([^"\\]*)"$/.exec(content)?.[1].replace(/\p{Co}/gu, '') ?? '';
}

/** Text that is joined to its neighbours' could make one number of two. */
function touchesNumber(el: Element): boolean {
  return !!(el.previousSibling ?? el.nextSibling) && /\d/.test(el.textContent);
}
