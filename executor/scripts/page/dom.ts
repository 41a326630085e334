// Small questions about elements, which several modules ask.
export const DIALOG = 'dialog, [role$=dialog], [aria-modal=true]';

export const CONTROL = 'a[href], button, input:not([type=hidden]), select, textarea, summary, label, [contenteditable], [role=button], [role=link], '
  + '[role=option], [role=tab], [role^=menuitem], [role=checkbox], [role=radio], [role=switch], [role=combobox], [role=slider]';

/** Returns every element below a root, also those in shadow roots. */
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

/** The fields whose values are kept from models and pictures. */
export const passwordFields = new Set<Element>();

/** Treats the focused field as a password field from now on, since a person is about to type in it. */
export function concealFocused(): void {
  let el = document.activeElement;
  while (el?.shadowRoot?.activeElement) el = el.shadowRoot.activeElement;
  if (!el || !(isTextField(el) || isEditable(el))) return;
  passwordFields.add(el);
  el.setAttribute('data-graphrun-secret', '');
}

/** A field that shows its password on request is still a password field. */
export function isPassword(el: Element): boolean {
  if (el.matches('input[type=password]')) passwordFields.add(el);
  return passwordFields.has(el);
}

/** Says how an inline element's style sets it apart from the text that it touches, as with an old price or raised cents. */
export function setApartAs(el: Element): 'struck' | 'raised' | undefined {
  const style = getComputedStyle(el);
  if (style.textDecorationLine.includes('line-through')) return 'struck';
  const lifted = /^(super|top|text-top|[\d.]+\w+)$/.test(style.verticalAlign) || parseFloat(style.top) < 0;
  const smaller = el.parentElement && parseFloat(style.fontSize) < parseFloat(getComputedStyle(el.parentElement).fontSize);
  return el.localName === 'sup' || (lifted && smaller) ? 'raised' : undefined;
}

export function drawnChildren(el: Element): Iterable<Node> {
  if (el instanceof HTMLSlotElement && el.assignedNodes().length) return el.assignedNodes();
  if (el instanceof HTMLDetailsElement && !el.open) return el.querySelectorAll(':scope > summary');
  return (el.shadowRoot ?? el).childNodes;
}

/** Reports whether an inline element stands visibly apart from the text beside it. */
export function isSpaced(el: Element, style: CSSStyleDeclaration): boolean {
  if (style.display === 'contents') return false;
  return style.display !== 'inline' || /^(a|sup|s|del|ins|label|img)$/.test(el.localName) || style.textDecorationLine === 'line-through'
    || [style.marginLeft, style.marginRight, style.paddingLeft, style.paddingRight].some((room) => parseFloat(room) > 0);
}
