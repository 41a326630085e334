// Small questions about elements, which several modules ask.
import type { ElementState } from '../shared/protocol';

export const DIALOG = 'dialog, [role$=dialog], [aria-modal=true]';

/** Returns every element below a root, also those in open shadow roots. */
export function allElements(root: ParentNode, found: Element[] = []): Element[] {
  for (const el of root.querySelectorAll('*')) {
    found.push(el);
    if (el.shadowRoot) allElements(el.shadowRoot, found);
  }
  return found;
}

/** Returns a node's parent, or for a shadow root its host. */
export function parentOf(node: Node): Node | null {
  return node.parentNode ?? (node instanceof ShadowRoot ? node.host : null);
}

export function textOf(nodes: ArrayLike<Node>): string {
  return Array.from(nodes, (node) => node.textContent).join('');
}

export function shownText(el: Element): string {
  return el instanceof HTMLElement ? el.innerText : el.textContent;
}

export function isEditable(el: Element | null): el is HTMLElement {
  return el instanceof HTMLElement && el.isContentEditable;
}

export function isTextField(el: Element | null): el is HTMLInputElement | HTMLTextAreaElement {
  return el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement;
}

export function isTickBox(el: Element): boolean {
  return el.matches('input[type=checkbox], input[type=radio]');
}

export function scrolls(el: Element): boolean {
  return el.scrollHeight > el.clientHeight + 4 && /auto|scroll/.test(getComputedStyle(el).overflowY);
}

export function middleOf(el: Element): [number, number] {
  const box = el.getBoundingClientRect();
  return [box.x + box.width / 2, box.y + box.height / 2];
}

const passwordFields = new WeakSet<Element>();

/** A field that shows its password on request is still a password field. */
export function isPassword(el: Element): boolean {
  if (el.matches('input[type=password]')) passwordFields.add(el);
  return passwordFields.has(el);
}

export function stateOf(el: Element): ElementState {
  return { checked: checkedOf(el), value: valueOf(el), secret: isPassword(el) };
}

function checkedOf(el: Element): boolean | undefined {
  if (isTickBox(el)) return (el as HTMLInputElement).checked;
  const stated = el.getAttribute('aria-checked') ?? el.getAttribute('aria-pressed');
  return stated === null ? undefined : stated === 'true';
}

function valueOf(el: Element): string | undefined {
  if (el instanceof HTMLSelectElement) return Array.from(el.selectedOptions, (option) => option.label).join(', ');
  if (isEditable(el)) return el.innerText;
  return 'value' in el ? String(el.value) : undefined;
}

/** Says how an inline element's style sets it apart from the text that it touches, as with an old price or raised cents. */
export function setApartAs(el: Element): 'struck' | 'raised' | undefined {
  const style = getComputedStyle(el);
  if (style.textDecorationLine.includes('line-through')) return 'struck';
  const lifted = /^(super|top|text-top|[\d.]+\w+)$/.test(style.verticalAlign) || parseFloat(style.top) < 0;
  const smaller = el.parentElement && parseFloat(style.fontSize) < parseFloat(getComputedStyle(el.parentElement).fontSize);
  return el.localName === 'sup' || (lifted && smaller) ? 'raised' : undefined;
}
