// Says what one element is to a person: its role, its name, its value and its states.

import type { TreeNode } from '../shared/protocol';
import { clean } from '../shared/text';
import { plainName } from './decoration';
import { CONTROL, isPassword, isTickBox, middleOf, shownText } from './dom';
import { codeBoxesOf, type Face, shownInSelect } from './faces';
import { colourState, type Contrasts, isBoldAmongLinks, mayBeChosen, statedByClass } from './looks';
import { isHidden } from './hover';
import type { Modal } from './modal';
import { hasWords, iconHint, type IsEntry, labelBeside, loneIconIn, statedName, tooltipOf } from './names';
import type { Reactions } from './reacts';
import { FIELD_ROLE, isControlRole, roleOf, TOGGLE_ROLE } from './roles';
import { statesOf, valueOf } from './state';
import { asSwitch, checkedOf, drawnToggle, tickBoxOf } from './toggles';
import type { Surroundings } from './visible';

/** A node before it has its place. One that can be aimed at has its element. */
export type Described = Omit<TreeNode, 'depth' | 'ref'> & { el?: Element; rowIndex?: number; columnIndex?: number };

/** What one snapshot knows of the whole document. */
export interface Walk {
  reactions: Reactions;
  contrasts: Contrasts;
  faces: Map<Element, Face>;
  modal?: Modal;
}

interface Place {
  around: Surroundings;
  cursor: string;
  inControl: boolean;
  onHover: boolean;
  inRowButtons?: boolean;
}

const ROLELESS = /^(span|div|i|b|u|a|svg|img|font|small|label|path|g|rect|circle)$/;
const ITEM_ROLE = /^(row|listitem|article|generic)$/;

/** Returns nothing for an element that cannot be seen itself. Its content still may be. */
export function describe(el: Element, style: CSSStyleDeclaration, place: Place, walk: Walk): Described | undefined {
  const reaction = walk.reactions.of(el, style, place.cursor);
  const face = walk.faces.get(el);
  // The control that a face, or the label of a hidden input, stands for.
  const control = face?.input ?? hiddenControlOf(el) ?? el;
  const role = face ? { select: 'combobox', editor: 'textbox' }[face.kind] : roleOf(control);
  if (!isSeen(el, role, style, place)) return undefined;

  const node: Described = { role, el: style.pointerEvents === 'none' && !isControlRole(role) ? undefined : el };
  const states = role === 'generic' && !reaction.reacts ? [] : statesOf(control, role);
  if (!isControlRole(role) && !place.inControl && !labelsShownControl(el)) takeShape(node, el, style, reaction.reacts && !passesOnToControl(el));
  if (node.pointer || isControlRole(role)) states.push(...reaction.offers.filter((offer) => isWorthSaying(offer, el, role)));
  if (isControlRole(role) && (place.inRowButtons || (place.around.unseen && !el.matches('input, select')))) states.push('on-hover');
  if (face?.kind === 'editor') states.push('code-editor');
  if (role === 'textbox' && codeBoxesOf(el)[0] === el) states.push(`first-of-${codeBoxesOf(el).length}-boxes`);
  if (states.includes('dropzone') && node.pointer) node.role = role;

  if (node.pointer) walk.reactions.clickable.add(el);
  name(node, el, control, states.includes('dropzone'), walk);
  setValue(node, el, control, face);
  // A dropdown with no frame shows its title, and keeps its choice elsewhere.
  if (role === 'combobox' && !face && node.value && (!node.name || node.guessed) && isFrameless(el)) Object.assign(node, { name: node.value, value: undefined, guessed: true });
  states.push(...drawnStates(node, el, control, style, walk));
  if (states.length) node.states = [...new Set(states)];

  if (role === 'link') node.url = (el as HTMLAnchorElement).href?.toString() || undefined;
  if (role === 'heading') node.level = Number(el.getAttribute('aria-level') ?? el.localName[1]) || undefined;
  if (/^(table|grid|treegrid)$/.test(role)) node.rows = Number(el.getAttribute('aria-rowcount')) || undefined;
  if (role === 'row') node.rowIndex = Number(el.getAttribute('aria-rowindex')) || undefined;
  if (/(cell|header)$/.test(role)) node.columnIndex = Number(el.getAttribute('aria-colindex')) || undefined;
  if (walk.modal?.layers.has(el)) node.layer = true;
  if (walk.modal?.box === el && !/dialog$|^(menu|listbox)$/.test(role)) Object.assign(node, { role: 'dialog', pointer: undefined });
  return node;
}

/** A field's hover is its tooltip, and a button listens for the right click to end its ripple. */
function isWorthSaying(offer: string, el: Element, role: string): boolean {
  if (offer === 'right-click-menu') return el.localName !== 'button' && role !== 'columnheader';
  return offer !== 'more-on-hover' || !FIELD_ROLE.test(role);
}

function isFrameless(el: Element): boolean {
  return !el.matches('input, select') && [el, el.parentElement, el.firstElementChild].every((box) => !box || (box === el.parentElement && box.childElementCount > 3) || !parseFloat(getComputedStyle(box).borderBottomWidth));
}

function hiddenControlOf(el: Element): Element | undefined {
  const control = el instanceof HTMLLabelElement ? el.control : null;
  if (!control?.matches('[type=checkbox], [type=radio], [type=file]') || isReachable(control)) return undefined;
  // A box may have one label for its drawing and one for its words. Only one of them stands for it.
  const labels = [...(control as HTMLInputElement).labels ?? []].filter((label) => label.checkVisibility());
  return labels.length < 2 || el === (labels.find((label) => hasWords(label.textContent)) ?? labels[0]) ? control : undefined;
}

function isReachable(control: Element): boolean {
  const { width, height, right, bottom } = control.getBoundingClientRect();
  return width > 2 && height > 2 && right + scrollX > 0 && bottom + scrollY > -5000 && control.checkVisibility({ visibilityProperty: true });
}

/** A label, and all in it, passes its clicks on to its control. */
function labelsShownControl(el: Element): boolean {
  return !!el.closest('label')?.control;
}

/** A wrapper that only shows the pointer of the one field or box in it. */
function passesOnToControl(el: Element): boolean {
  if (el.matches('tr, li, [role=row]') || el.textContent.length > 80) return false;
  const fields = [...el.querySelectorAll('input, [role=combobox], [role=slider]')];
  return fields.length === 1 && fields[0].checkVisibility() && (fields[0].hasAttribute('role') || isTickBox(fields[0]) || fields[0].matches('[type=range]'));
}

function isSeen(el: Element, role: string, style: CSSStyleDeclaration, { around, onHover, inRowButtons }: Place): boolean {
  if (inRowButtons && !el.checkVisibility({ visibilityProperty: true, opacityProperty: true })) return isControlRole(role) && !FIELD_ROLE.test(role);
  if (style.visibility !== 'visible') return false;
  if (el.localName === 'input' || el.localName === 'select') {
    const hasStandIn = [...(el as HTMLInputElement).labels ?? []].some((label) => label.checkVisibility() && hiddenControlOf(label));
    // An input is often made clear, and laid over a drawing of itself.
    const isOverlaid = el.getAttribute('aria-hidden') !== 'true' && !!el.parentElement?.checkVisibility({ opacityProperty: true }) && !around.cutOff && isReachable(el);
    if (hasStandIn) return false;
    if (isOverlaid && (role !== 'textbox' || !around.unseen || liesUnderItsLabel(el)) || (role === 'slider' && !around.cutOff)) return true;
  }
  const waitsForHover = isControlRole(role) && (onHover || !!el.closest('tr, li, [role=row]')) && style.pointerEvents !== 'none' && isReachable(el);
  return !around.cutOff && (!around.unseen || waitsForHover);
}

/** A field may stay clear until it has the focus, and show its label in its place. A trap for robots shows no label. */
function liesUnderItsLabel(field: Element): boolean {
  const box = field.getBoundingClientRect();
  return [...(field as HTMLInputElement).labels ?? []].some((label) => {
    const [x, y] = middleOf(label);
    return !isHidden(label) && box.left <= x && x <= box.right && box.top <= y && y <= box.bottom;
  });
}

/** A label stands for the unseen box beside a drawn switch, so the drawing is no second switch. */
function drawsLabelledBox(el: Element): boolean {
  const box = el.parentElement?.querySelector<HTMLInputElement>(':scope > input[type=checkbox]');
  return !!box && el.parentElement?.childElementCount === 2 && !isReachable(box) && [...box.labels ?? []].some((label) => label.checkVisibility());
}

/** Gives an element that has no control's role the one that it looks and acts like. */
function takeShape(node: Described, el: Element, style: CSSStyleDeclaration, reacts: boolean): void {
  const isPlain = node.role === 'generic' || (node.role === 'img' && el.localName !== 'canvas');
  const rounded = isPlain && style.borderTopLeftRadius !== '0px' && !el.parentElement?.querySelector(':scope > input, :scope > * > input');
  const toggle = isPlain && reacts && !el.querySelector(CONTROL) ? drawnToggle(el) : rounded && !el.parentElement?.closest('[role=switch]') && asSwitch(el, style);
  if (toggle && drawsLabelledBox(el)) return;
  if (toggle) node.role = toggle.role;
  if (toggle || !reacts) return;
  node.pointer = true;
  const isSimple = el.textContent.length < 200 && !el.querySelector(`${CONTROL}, div, p, li, tr, h1, h2, h3, h4`);
  if (isPlain && isSimple && ROLELESS.test(el.localName)) node.role = tickBoxOf(el) ? 'checkbox' : 'button';
}

function name(node: Described, el: Element, control: Element, isDropzone: boolean, walk: Walk): void {
  const { role } = node;
  const isField = FIELD_ROLE.test(role) || role === 'listbox';
  const stated = statedName(control, role) || (control === el || isField ? '' : statedName(el, 'button'));
  node.name = stated || undefined;
  if (el.localName === 'canvas') node.name ??= 'canvas';
  if (role === 'columnheader' && el.querySelector('div') && !el.querySelector('select')) node.name ??= clean(shownText(el)) || undefined; // without its icons
  if (/^(grid)?cell$/.test(role) && el.firstElementChild) node.name ??= loneIconIn(el) || undefined;
  if (!isControlRole(role) && !node.pointer) return;
  if (stated) node.plain = plainName(control, stated);

  const takesLabel = isField || TOGGLE_ROLE.test(role) || control.matches('[type=file]');
  const isIcon = !takesLabel && !isDropzone && !hasWords(stated) && !hasWords(el.textContent) && !el.querySelector(CONTROL);
  const hint = isIcon ? iconHint(el) : '';
  const isList = isDropzone && (el.childElementCount > 0 ? holdsItems(el) : !el.textContent.trim());
  const needsLabel = takesLabel ? !stated || stated === control.getAttribute('placeholder') || control.matches('[type=file]') : isIcon || isList || (role === 'button' && !!node.pointer);
  node.beside = (needsLabel && labelBeside(el, takesLabel && !isField, takesLabel || isList ? undefined : entriesBeside(el, walk))) || undefined;
  const guesses = isIcon ? [tooltipOf(el), hint, !stated && node.beside] : [(takesLabel || isList) && !stated && (node.beside ?? tooltipOf(el))];
  const guess = guesses.find(Boolean);
  if (guess) Object.assign(node, { name: guess, guessed: true, hint: hint || stated || undefined });
}

/**
 * In a menu of plain boxes, the words before "Boards" are the entry "Issues", and no label. A neighbour is such an
 * entry if it takes clicks itself. The entry of the current page often takes none, but it is built like the others.
 */
function entriesBeside(el: Element, { reactions: { clickable } }: Walk): IsEntry {
  const hasClassesOf = (a: Element, b: Element) => b.classList.length > 0 && [...b.classList].every((word) => a.classList.contains(word));
  const areAlike = (a: Element, b: Element) => a.localName === b.localName && (a.localName === 'li' || hasClassesOf(a, b) || hasClassesOf(b, a));
  return (neighbour, part) => {
    const isPartAnEntry = clickable.has(part) || part.localName === 'li';
    return (isPartAnEntry && areAlike(part, neighbour))
      || [neighbour, ...neighbour.querySelectorAll('*')].some((box) => (clickable.has(box) && box.localName !== 'label') || (areAlike(el, box) && hasWords(box.textContent)));
  };
}

/** A drop zone that holds items is known by its heading. One that holds an invitation is known by that. */
function holdsItems(zone: Element): boolean {
  return !zone.querySelector('input[type=file]') && !/drop|drag/i.test(zone.textContent);
}

function setValue(node: Described, el: Element, control: Element, face: Face | undefined): void {
  if (!FIELD_ROLE.test(node.role) && !/^(progressbar|meter)$/.test(node.role) && !control.matches('[type=file]')) return;
  const value = el.getAttribute('aria-valuetext') ?? valueOf(face ? el : control, face);
  node.value = (value && isPassword(el) ? '••••' : value) || undefined;
  const placeholder = control.getAttribute('placeholder') || (node.role === 'combobox' && el.localName !== 'select' && shownInSelect(el).placeholder);
  node.placeholder = placeholder || undefined;
}

function drawnStates(node: Described, el: Element, control: Element, style: CSSStyleDeclaration, walk: Walk): string[] {
  const { role } = node;
  if (TOGGLE_ROLE.test(role)) {
    if (checkedOf(control) ?? statedByClass(el).includes('selected')) return ['checked'];
    return role === 'switch' ? ['off'] : [];
  }
  const states = style.textDecorationLine.includes('line-through') ? ['struck-out'] : [];
  const acts = !!node.pointer || isControlRole(role);
  if (FIELD_ROLE.test(role) || (!acts && !ITEM_ROLE.test(role))) return states;

  const isWordless = el.childElementCount < 2 && !hasWords(el.textContent);
  const isDot = () => el.clientWidth >= 4 && el.clientWidth <= 48 && el.clientHeight >= 4 && el.clientHeight <= 48;
  if (isWordless && (acts || (!el.firstChild && isDot() && !el.closest(`${CONTROL}, [role=slider]`)))) states.push(...colourState(el, style, !!node.pointer));
  if (!acts && (role === 'generic' && (style.display === 'inline' || isWordless) || el.textContent.length > 600)) return states;

  const isItem = acts || role !== 'generic' || el.className.length > 0;
  const contrasts = role === 'link' && style.display === 'inline' ? ['bold'].filter(() => isBoldAmongLinks(el)) : walk.contrasts.of(el, acts || role !== 'generic');
  const byClass = isItem ? statedByClass(el).filter((state) => state !== 'selected' || mayBeChosen(el)) : [];
  const stated = byClass.filter((state) => acts || state === 'unread' || (contrasts.length > 0 || role !== 'generic') && state !== 'expanded');
  const isChosen = stated.includes('selected') || el.matches('[aria-selected=true], [aria-current], [aria-pressed=true]');
  return [...states, ...stated, ...contrasts.filter((state) => !isChosen && !(isWordless && state.startsWith('color')))];
}
