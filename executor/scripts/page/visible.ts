// Decides, from style and position, whether a person can see what is laid out.

import { type Backdrop, backdropIn, blendsIn, windowBackdrop } from './backdrop';

/** The part of the plane that scrolling can bring into view, in the window's coordinates. */
export interface Reach {
  left: number;
  top: number;
}

/** What an element inherits from its ancestors. */
export interface Surroundings {
  /** An ancestor cannot be seen, and nothing in it can. */
  unseen: boolean;
  /** An ancestor has no room and cuts its content off. Only a positioned element can escape that. */
  cutOff: '' | 'static' | 'positioned';
  reach: Reach;
  /** The parent or the grandparent that cuts off what lies beside it, as a carousel does. */
  frame?: { el: Element; depth: number };
  backdrop?: Backdrop;
}

export function outermost(): Surroundings {
  const left = getComputedStyle(document.documentElement).direction === 'rtl' ? -Infinity : -scrollX;
  return { unseen: false, cutOff: '', reach: { left, top: -scrollY }, backdrop: windowBackdrop() };
}

/** Returns the surroundings of an element's content. */
export function inside(el: Element, style: CSSStyleDeclaration, outer: Surroundings): Surroundings {
  if (outer.unseen) return outer;
  const { position, overflow } = style;
  const floats = position === 'fixed' || position === 'absolute';
  const next = { ...outer, backdrop: backdropIn(el, style, outer.backdrop) };
  if (position === 'fixed' || (position === 'absolute' && outer.cutOff === 'static')) next.cutOff = '';

  let concealed = Number(style.opacity) < 0.05 || isClippedAway(style.clipPath) || (floats && /^rect\([01]px, [01]px, [01]px/.test(style.clip));
  concealed ||= /opacity\(0\)/.test(style.filter) || style.contentVisibility === 'hidden' || isFlattened(style);
  concealed ||= (style.backfaceVisibility === 'hidden' && facesAway(el)) || (!!outer.frame && position !== 'fixed' && isOtherSlide(el, outer.frame.el));
  next.frame = outer.frame?.depth === 1 ? { el: outer.frame.el, depth: 2 } : undefined;
  if (/^(hidden|clip)$/.test(style.overflowX) && el !== document.body) next.frame = { el, depth: 1 };
  if (position !== 'static' || style.transform !== 'none') concealed ||= isOutOfReach(el.getBoundingClientRect(), position, outer.reach);
  if (overflow !== 'visible' && el !== document.body && el !== document.documentElement && !/^(inline|contents)$/.test(style.display)) {
    const box = el.getBoundingClientRect();
    if ((box.width <= 1 || box.height <= 1) && !isMoving(el)) next.cutOff = position === 'static' ? 'static' : 'positioned';
    next.reach = { left: style.direction === 'rtl' ? -Infinity : box.left - el.scrollLeft, top: style.flexDirection === 'column-reverse' ? -Infinity : box.top - el.scrollTop };
  } else if (el === document.body) {
    next.reach = { left: outer.reach.left - el.scrollLeft, top: outer.reach.top - el.scrollTop };
  }
  next.unseen = concealed && !isMoving(el);
  return next;
}

/** Reports whether the text right inside an element can be seen. */
export function showsText(el: Element, style: CSSStyleDeclaration, { unseen, cutOff, backdrop }: Surroundings): boolean {
  if (unseen || cutOff || style.visibility !== 'visible' || parseFloat(style.fontSize) < 2 || parseFloat(style.textIndent) < -999) return false;
  const isClear = /^rgba\(.*, 0\)$/.test(style.color) && style.backgroundClip !== 'text';
  return !isClear && (!blendsIn(el, style, backdrop) || isMoving(el));
}

/** Reports whether the insets of two opposite sides, in per cent, leave nothing. */
function isClippedAway(clipPath: string): boolean {
  const insets = /^inset\(([^)]*?)(?: round .*)?\)$/.exec(clipPath)?.[1].split(' ') ?? [];
  const [top = 0, right = top, bottom = top, left = right] = insets.map((inset) => (inset.endsWith('%') ? parseFloat(inset) : 0));
  return top + bottom >= 100 || left + right >= 100;
}

/** Reports whether an element is turned round, by itself or with the card that it is a side of. */
function facesAway(el: Element): boolean {
  let turn = new DOMMatrix(getComputedStyle(el).transform);
  for (let card = el.parentElement; card && getComputedStyle(card).transformStyle === 'preserve-3d'; card = card.parentElement) {
    turn = new DOMMatrix(getComputedStyle(card).transform).multiply(turn);
  }
  return turn.m33 < 0;
}

/** A slide is about as wide as its frame. Narrower things beside a frame are kept, since a grid's columns are scrolled by script. */
function isOtherSlide(el: Element, frame: Element): boolean {
  const [slide, opening] = [el.getBoundingClientRect(), frame.getBoundingClientRect()];
  const isBeside = slide.left >= opening.right - 1 || slide.right <= opening.left + 1;
  return isBeside && opening.width > 1 && Math.abs(slide.width - opening.width) < opening.width / 10;
}

function isFlattened({ transform, scale }: CSSStyleDeclaration): boolean {
  if (scale !== 'none' && scale.split(' ').includes('0')) return true;
  if (transform === 'none') return false;
  const { a, b, c, d } = new DOMMatrix(transform);
  return a * d === b * c;
}

function isOutOfReach(box: DOMRect, position: string, reach: Reach): boolean {
  if (!box.width || !box.height) return false; // its content may overflow it
  if (position === 'fixed') return box.right <= 0 || box.bottom <= 0 || box.left >= innerWidth || box.top >= innerHeight;
  return box.right <= reach.left || box.bottom <= reach.top;
}

/** A toast that is fading or sliding in is about to be seen, and one that is on its way out has just been. */
function isMoving(el: Element): boolean {
  return el.getAnimations().some((animation) => animation.playState === 'running');
}
