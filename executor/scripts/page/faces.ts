// Some widgets keep a small input for the keys, and draw their value themselves. The face is the box that a person takes for the field.

import { clean } from '../shared/text';
import { isEditable, isTextField } from './dom';

export interface Face {
  kind: 'select' | 'editor';
  input: HTMLInputElement | HTMLTextAreaElement;
}

const LIST = '[role=listbox], [role=menu]';

/** Returns the faces below a root. */
export function facesIn(root: ParentNode, selector = 'textarea, input:is(:not([type]), [type=text], [type=search])'): Map<Element, Face> {
  const faces = new Map<Element, Face>();
  for (const input of root.querySelectorAll<Face['input']>(selector)) {
    const kind = input.localName === 'textarea' ? 'editor' : 'select';
    const face = input.checkVisibility({ visibilityProperty: true }) && (kind === 'editor' ? editorAround(input) : selectAround(input));
    if (face) faces.set(face, { kind, input });
  }
  return faces;
}

export function faceAt(el: Element): Face | undefined {
  return el.firstElementChild ? facesIn(el).get(el) : undefined;
}

function editorAround(input: Element): Element | undefined {
  const isTiny = (el: Element) => el.clientWidth < 12 || el.clientHeight < 4 || getComputedStyle(el).opacity === '0';
  if (!isTiny(input) && !(input.parentElement && isTiny(input.parentElement) && getComputedStyle(input.parentElement).overflow === 'hidden')) return undefined;
  for (let box = input.parentElement, up = 0; box && box !== document.body && up < 3; box = box.parentElement, up++) {
    if (box.clientHeight >= 16 && box.clientWidth >= 80) return box.querySelector('input, button') ? undefined : box;
  }
  return undefined;
}

function selectAround(input: HTMLInputElement | HTMLTextAreaElement): Element | undefined {
  const chooses = input.matches('[role=combobox], [aria-haspopup=listbox], [aria-autocomplete], [role=combobox] *');
  if (input.getAttribute('aria-hidden') === 'true' || (input.value && input.clientWidth > 12)) return undefined;
  for (let box = input.parentElement, up = 0; box && box !== document.body && up < 5; box = box.parentElement, up++) {
    if (box.querySelectorAll('input:not([type=hidden]), label, textarea').length > 1 || box.clientHeight > 160) return undefined;
    if (chooses && !box.getBoundingClientRect().height) continue; // all that it holds floats, and it cannot be clicked
    const style = getComputedStyle(box);
    const isFramed = parseFloat(style.borderTopWidth) > 0 || style.boxShadow.includes('inset') || box.getAttribute('role') === 'combobox';
    const covers = () => [...box.children].some((child) => !child.contains(input) && child.textContent.trim() && liesOver(child, input));
    if (chooses ? isFramed || covers() : up < 2 && covers()) return box;
    if (!chooses && up > 0) return undefined;
  }
  return undefined;
}

function liesOver(el: Element, input: Element): boolean {
  const [top, under] = [el.getBoundingClientRect(), input.getBoundingClientRect()];
  const [x, y] = [under.x + under.width / 2, under.y + under.height / 2];
  return top.left <= x && x <= top.right && top.top <= y && y <= top.bottom && getComputedStyle(el).pointerEvents !== 'none';
}

/** Returns what a select shows as chosen, and the words that it shows while nothing is. */
export function shownInSelect(face: Element): { value: string; placeholder: string } {
  const shown = { value: [] as string[], placeholder: [] as string[] };
  const frame = face.getBoundingClientRect();
  for (const walker = document.createTreeWalker(face, NodeFilter.SHOW_TEXT); walker.nextNode();) {
    const text = clean(walker.currentNode.textContent ?? '');
    const holder = walker.currentNode.parentElement;
    if (!holder || !/[\p{L}\p{N}]/u.test(text) || !holder.checkVisibility({ visibilityProperty: true, opacityProperty: true })) continue;
    const { top, bottom, width } = holder.getBoundingClientRect();
    const list = holder.closest(LIST);
    if (top >= frame.bottom - 1 || bottom <= frame.top + 1 || width <= 1 || (list && list !== face && face.contains(list))) continue;
    shown[/placeholder/i.test(`${holder.className} ${holder.id}`) ? 'placeholder' : 'value'].push(text);
  }
  return { value: shown.value.join(', '), placeholder: shown.placeholder.join(' ') };
}

/** Returns the lines that an editor draws, without their numbers. */
export function shownInEditor(face: Element): string {
  const textOf = (node: Node): string => {
    if (!(node instanceof Element)) return node instanceof Text ? node.data : '';
    const style = getComputedStyle(node);
    const isNarrowAside = node.getAttribute('aria-hidden') === 'true' && node.clientWidth < face.clientWidth / 4;
    const isGutter = isNarrowAside || (/^[\d\s]+$/.test(node.textContent) && /gutter|line-?num/i.test(node.className));
    const isCursor = style.position === 'absolute' && !node.textContent.trim();
    if (isGutter || isCursor || isTextField(node) || style.display === 'none' || style.visibility === 'hidden') return '';
    const text = fromTheTop(node).map(textOf).join('');
    return text && style.display === 'block' && !text.endsWith('\n') ? `${text}\n` : text;
  };
  return textOf(face).replace(/\u200b/g, '').replace(/\u00a0/g, ' ').replace(/\n$/, '');
}

/** An editor that places each line by itself may keep them in any order. */
function fromTheTop(el: Element): Node[] {
  const children = [...el.children];
  const arePlaced = children.length === el.childNodes.length && children.every((child) => getComputedStyle(child).position === 'absolute');
  return arePlaced ? children.sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top) : [...el.childNodes];
}

/** Returns the boxes of a code that takes one character in each, if the field is one of them. */
export function codeBoxesOf(el: Element): HTMLInputElement[] {
  const isBox = (input: Element): input is HTMLInputElement => input instanceof HTMLInputElement && (input.maxLength === 1 || input.getAttribute('size') === '1');
  for (let group: Element | null = el, up = 0; group && up < 4 && (up === 0 || isBox(el)); group = group.parentElement, up++) {
    const inputs = [...group.querySelectorAll('input:not([type=hidden])')];
    if (inputs.filter(isBox).length > 2) return inputs.filter(isBox);
  }
  return [];
}

/** Returns what takes the keys for an element: itself, or the one field in it. */
export function fieldIn(el: Element): Element | null {
  if (el.matches('input, textarea, select, [role=slider]') || isEditable(el)) return el;
  const fields = [...el.querySelectorAll('input:not([type=hidden], [aria-hidden=true]), textarea, [contenteditable=true], [role=slider]')].filter((field) => field.checkVisibility());
  return faceAt(el)?.input ?? (el as Partial<HTMLLabelElement>).control ?? (fields.length === 1 || codeBoxesOf(el).length ? fields[0] : null);
}
