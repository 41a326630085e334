// Recognises a switch or a tick box by its shape, and reads its state from how it is drawn.

import { colourOf } from '../shared/colour';
import { isTickBox } from './dom';
import { statedByClass } from './looks';

export interface Toggle {
  role: 'switch' | 'checkbox' | 'radio';
  checked: boolean;
}

const TICK = /^[✓✔☑✅]$/;

/** Returns whether any kind of toggle is on, or undefined if the element is none. */
export function checkedOf(el: Element): boolean | undefined {
  const box = tickBoxOf(el);
  // A switch that cancels the clicks on its unseen box keeps its state in an attribute.
  if (box) return box.matches('[role=switch][aria-checked]') && !box.offsetWidth ? box.ariaChecked === 'true' : box.checked;
  const stated = el.getAttribute('aria-checked') ?? el.getAttribute('aria-pressed');
  return stated === null ? drawnToggle(el)?.checked : stated === 'true';
}

/** Returns the native box that an element is, labels or wraps. */
export function tickBoxOf(el: Element): HTMLInputElement | undefined {
  const inputs = el.textContent.length < 80 && !el.matches('tr, li, a') ? el.querySelectorAll('input') : [];
  const candidates = [el, (el as Partial<HTMLLabelElement>).control, inputs.length === 1 ? inputs[0] : null];
  return candidates.find((candidate): candidate is HTMLInputElement => !!candidate && isTickBox(candidate));
}

/** Looks at an element that reacts. It may also hold the toggle's label. */
export function drawnToggle(el: Element): Toggle | undefined {
  const parts = [el, ...el.querySelectorAll('*')];
  if (parts.length > 8 || el.textContent.length > 80 || el.matches('input, select, textarea, tr')) return undefined;
  for (const part of parts) {
    const toggle = asSwitch(part, getComputedStyle(part)) ?? asTickBox(part);
    if (toggle) return toggle;
  }
  return undefined;
}

/** A switch is a short track with a knob at one end. */
export function asSwitch(el: Element, style: CSSStyleDeclaration): Toggle | undefined {
  if (el.childElementCount > 3 || el.textContent.trim().length > 6 || !colourOf(style.backgroundColor) && parseFloat(style.borderTopWidth) === 0) return undefined;
  const track = el.getBoundingClientRect();
  const ratio = track.width / track.height;
  if (track.height < 8 || track.height > 48 || ratio < 1.4 || ratio > 3.4) return undefined;
  const knob = knobsOf(el, track).find(({ width, height }) => Math.abs(width - height) <= 4 && height >= track.height * 0.5 && height <= track.height * 1.6);
  const offCentre = knob ? knob.left + knob.width / 2 - track.width / 2 : 0;
  if (Math.abs(offCentre) < 2) return undefined;
  return { role: 'switch', checked: offCentre > 0 !== (style.direction === 'rtl') };
}

/** Returns the filled shapes in an element, with their distance from its left edge. */
function knobsOf(el: Element, track: DOMRect): { left: number; width: number; height: number }[] {
  const children = [...el.children].filter((child) => !child.textContent.trim() && colourOf(getComputedStyle(child).backgroundColor));
  const pseudos = ['::before', '::after'].map((pseudo) => getComputedStyle(el, pseudo)).filter((style) => style.content === '""' && colourOf(style.backgroundColor));
  const pixels = (length: string) => parseFloat(length) || 0;
  return [
    ...children.map((child) => child.getBoundingClientRect()).map(({ left, width, height }) => ({ left: left - track.left, width, height })),
    ...pseudos.map((style) => ({
      left: pixels(style.left) + pixels(style.marginLeft) + pixels(style.translate) + new DOMMatrix(style.transform).e,
      width: pixels(style.width),
      height: pixels(style.height),
    })),
  ];
}

/** A tick box is a small framed square with nothing in it but a tick. A row of such squares is a palette. */
function asTickBox(el: Element): Toggle | undefined {
  const text = el.textContent.trim();
  if (el.localName === 'button' || (text && !TICK.test(text)) || (el.childElementCount && !text && !/check/i.test(el.getAttribute('class') ?? ''))) return undefined;
  const style = getComputedStyle(el);
  const { width, height } = el.getBoundingClientRect();
  const isTwin = (other: Element | null) => other?.localName === el.localName && !other.textContent.trim() && other.clientWidth === el.clientWidth;
  if (width < 10 || width > 30 || Math.abs(width - height) > 2 || !parseFloat(style.borderTopWidth) || style.backgroundImage !== 'none' && !statedByClass(el).length) return undefined;
  if (isTwin(el.previousElementSibling) || isTwin(el.nextElementSibling)) return undefined;

  const fill = colourOf(style.backgroundColor);
  const hasMark = ['::before', '::after'].some((pseudo) => {
    const { content, display, opacity } = getComputedStyle(el, pseudo);
    return content !== 'none' && display !== 'none' && opacity !== '0';
  });
  const checked = !!text || hasMark || !!fill?.vivid || statedByClass(el).includes('selected');
  return { role: parseFloat(style.borderTopLeftRadius) >= width / 2 ? 'radio' : 'checkbox', checked };
}
