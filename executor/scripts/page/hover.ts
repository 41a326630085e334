// A style sheet may show a row's buttons only while the mouse is on that row. They are offered all the same.

import { CONTROL } from './dom';

/** Reports whether a person cannot see an element now. */
export function isHidden(el: Element): boolean {
  return !el.checkVisibility({ visibilityProperty: true, opacityProperty: true });
}

/** Reports whether what a hover shows are the buttons of a row or a card. The entries of a menu are not, nor is a tooltip. */
export function areButtonsOfRow(shown: Element, host: Element): boolean {
  const isLikeHost = (other: Element | null) => other?.localName === host.localName && other.classList[0] === host.classList[0];
  const isRow = host.matches('tr, li, article, [role=row], [role=listitem]') || isLikeHost(host.previousElementSibling) || isLikeHost(host.nextElementSibling);
  const isMenu = !!host.closest('nav, [role=navigation], [role^=menu]') || shown.matches('ul, ol, [role=menu], :has(li, [role^=menuitem])');
  return isRow && !isMenu && host.contains(shown) && !shown.closest('[hidden]') && (shown.matches(CONTROL) || !!shown.querySelector(CONTROL));
}

/** The row of each element that a hover shows, as the latest snapshots have found it. */
export const rowsToHover = new WeakMap<Element, Element>();

/** Returns the row that the mouse must be on before an element can be clicked, if there is one. */
export function rowToHover(el: Element): Element | null {
  for (let part: Element | null = el; part; part = part.parentElement) {
    const row = rowsToHover.get(part);
    if (row) return row;
  }
  return null;
}

/** Returns an element's style as it is once a hover shows it. */
export function styleOnHover(el: Element): CSSStyleDeclaration {
  const style = getComputedStyle(el);
  const shown: Record<string, string> = { visibility: 'visible', display: rowsToHover.has(el) && style.display === 'none' ? 'block' : style.display };
  return { getPropertyValue: (name: string) => shown[name] ?? style.getPropertyValue(name) } as CSSStyleDeclaration;
}
