// Finds a modal by what it does: it lies over the whole page, and takes the clicks.

import { DIALOG } from './dom';

export interface Modal {
  /** What asks for attention. */
  box: Element;
  /** That, and all else that lies above the backdrop, such as an open list or a toast. */
  layers: Set<Element>;
}

const POPUP = `${DIALOG}, [role=menu], [role=listbox]`;

export function findModal(): Modal | undefined {
  const native = [...document.querySelectorAll('dialog:modal')].pop();
  if (native) return { box: native, layers: new Set([native]) };
  const backdrop = findBackdrop();
  if (!backdrop) return undefined;

  const layers = [backdrop, ...floatingAbove(backdrop, document.body)].filter((el) => (el as HTMLElement).innerText?.trim() || el.querySelector('button, input, iframe'));
  const stated = layers.flatMap((layer) => (layer.matches(POPUP) ? [layer] : [...layer.querySelectorAll(POPUP)])).find((el) => el.checkVisibility());
  const box = stated ?? layers.find((layer) => layer.contains(document.elementFromPoint(innerWidth / 2, innerHeight / 2))) ?? layers[0];
  // An app's own shell may fill the window too, but then there is nothing behind it.
  const lengthOf = (el: Element) => ((el as HTMLElement).innerText ?? '').replace(/\s/g, '').length;
  const hidesWords = layers.reduce((left, layer) => left - lengthOf(layer), lengthOf(document.body)) > 0;
  const isShell = !stated && !!backdrop.querySelector('main, nav');
  return box && hidesWords && !isShell ? { box, layers: new Set(layers) } : undefined;
}

/** Returns the topmost floating element that fills the window. */
function findBackdrop(): Element | undefined {
  const fills = (el: Element) => {
    const { width, height } = el.getBoundingClientRect();
    const { position, zIndex } = getComputedStyle(el);
    return width >= innerWidth * 0.95 && height >= innerHeight * 0.95 && /^(fixed|absolute)$/.test(position) && !zIndex.startsWith('-');
  };
  const stack = document.elementsFromPoint(innerWidth / 2, innerHeight / 2);
  return stack.find((el) => el !== document.body && el !== document.documentElement && fills(el));
}

function floatingAbove(backdrop: Element, parent: Element): Element[] {
  return [...parent.children].flatMap((el) => {
    const { display, position } = getComputedStyle(el);
    if (el === backdrop || display === 'none') return [];
    const { x, y, width, height } = el.getBoundingClientRect();
    if (position !== 'static' && width && height && !el.contains(backdrop)) {
      const stack = document.elementsFromPoint(x + width / 2, y + height / 2);
      const own = stack.findIndex((other) => el.contains(other));
      if (own >= 0 && own < stack.indexOf(backdrop)) return [el];
    }
    return floatingAbove(backdrop, el);
  });
}
