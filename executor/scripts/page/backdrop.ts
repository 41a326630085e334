// Finds text that has the colour of what lies behind it. In doubt, text counts as seen.

import { areAlike, opacityOf } from '../shared/colour';
import { allElements } from './dom';

/** The plain colour behind an element, as far as its ancestors tell. */
export interface Backdrop {
  colour: string;
  /** The ancestor that has this colour. With none, it is the window's own. */
  owner?: Element;
}

const PICTURE = /^(img|svg|canvas|video|iframe|embed|object)$/;

/** The window is white, unless the page may be dark or is a frame, through which another page shows. */
export function windowBackdrop(): Backdrop | undefined {
  const stated = document.head?.querySelector('meta[name=color-scheme]')?.getAttribute('content');
  const mayBeDark = `${stated} ${getComputedStyle(document.documentElement).colorScheme}`.includes('dark');
  return window === top && !mayBeDark ? { colour: 'rgb(255, 255, 255)' } : undefined;
}

export function backdropIn(el: Element, { backgroundColor }: CSSStyleDeclaration, outer: Backdrop | undefined): Backdrop | undefined {
  return opacityOf(backgroundColor) === 1 ? { colour: backgroundColor, owner: el } : outer;
}

/** Reports whether an element's text has its backdrop's colour, and nothing is drawn between the two. */
export function blendsIn(el: Element, style: CSSStyleDeclaration, backdrop: Backdrop | undefined): boolean {
  if (!backdrop || !areAlike(style.webkitTextFillColor, backdrop.colour)) return false;
  if (style.textShadow !== 'none' || parseFloat(style.webkitTextStrokeWidth) > 0 || style.mixBlendMode !== 'normal') return false;

  const { colour, owner = document.documentElement } = backdrop;
  const overlapping = elementsOverlapping(el.getBoundingClientRect());
  const liesOnOwner = !backdrop.owner || overlapping.includes(owner);
  const isBehindOwner = (other: Element) => other !== owner && other.contains(owner);
  return liesOnOwner && !overlapping.some((other) => !isBehindOwner(other) && drawsOtherThan(other, colour));
}

function drawsOtherThan(el: Element, colour: string): boolean {
  const decorations = ['::before', '::after'].map((pseudo) => getComputedStyle(el, pseudo)).filter(({ content }) => content !== 'none');
  const layers = [getComputedStyle(el), ...decorations];
  const standsOut = ({ backgroundColor, backgroundImage, boxShadow, filter }: CSSStyleDeclaration) => {
    const isTinted = opacityOf(backgroundColor) > 0 && !areAlike(backgroundColor, colour);
    return isTinted || backgroundImage !== 'none' || boxShadow.includes('inset') || filter !== 'none';
  };
  return PICTURE.test(el.localName) || layers.some(standsOut);
}

/** Where each element stands. One reading of the page measures that once, and only if it meets such text. */
let boxes: { el: Element; box: DOMRect }[] | undefined;

function elementsOverlapping(area: DOMRect): Element[] {
  if (!boxes) {
    boxes = allElements(document).map((el) => ({ el, box: el.getBoundingClientRect() }));
    void Promise.resolve().then(forgetBoxes);
  }
  const overlaps = (box: DOMRect) => box.left < area.right && area.left < box.right && box.top < area.bottom && area.top < box.bottom;
  return boxes.filter(({ box }) => overlaps(box)).map(({ el }) => el);
}

function forgetBoxes(): void {
  boxes = undefined;
}
