// Gathers what a plan needs to know of a control, and the accessibility tree leaves out.
import type { Traits } from '../shared/protocol';
import { clean } from '../shared/text';
import { isEditable, isPassword, isTextField, scrolls } from './dom';

const TYPED = /^(date|time|datetime-local|month|week|color|password)$/;
const CHOSEN = /(^|[\s_-])(active|selected|checked|current)($|\s)/i;

export function describe(elements: Element[], clickable: Set<Element>): { values: [string, string][]; traits: [string, Traits][] } {
  const traits: [string, Traits][] = [];
  for (const el of elements) {
    const states = statesOf(el, clickable.has(el));
    const value = isEditable(el) && !isEditable(el.parentElement) ? el.innerText.trim() : undefined;
    // Of pointers within each other, the tree marks only the outermost.
    const pointer = clickable.has(el) && getComputedStyle(el.parentElement ?? el).cursor === 'pointer';
    if ((states.length || value || pointer) && el.checkVisibility()) traits.push([placeOf(el), { states, value, pointer }]);
  }
  return { values: valuesOf(elements.filter(isTextField).filter((field) => field.value && field.type !== 'hidden')), traits };
}

function statesOf(el: Element, clickable: boolean): string[] {
  const states = [
    el instanceof HTMLInputElement && TYPED.test(el.type) && `type=${el.type}`,
    el.localName === 'textarea' && 'multiline',
    el.localName === 'textarea' && scrolls(el) && 'scrollable',
    isTextField(el) && el.readOnly && 'readonly',
    el instanceof HTMLSelectElement && el.multiple && 'multiple',
    /^(true|menu)$/.test(el.getAttribute('aria-haspopup') ?? '') && 'haspopup',
    clickable && CHOSEN.test(el.getAttribute('class') ?? '') && 'selected',
  ];
  return states.filter((state) => state !== false);
}

/** The tree names no element that a script can reach, so traits are matched by place. */
function placeOf(el: Element): string {
  const { x, y, width, height } = el.getBoundingClientRect();
  return [x, y, width, height].map(Math.round).join();
}

/** The tree has each value on one line, and passwords in the clear. This pairs that form with the one to show. */
function valuesOf(fields: (HTMLInputElement | HTMLTextAreaElement)[]): [string, string][] {
  const reshaped = fields.filter((field) => !isPassword(field) && clean(field.value) !== field.value);
  return [
    ...reshaped.map((field): [string, string] => [clean(field.value), field.value]),
    ...fields.filter(isPassword).map((field): [string, string] => [clean(field.value), '••••']),
  ];
}
