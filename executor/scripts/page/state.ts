// The value and the states of a control, whether the page states them or only draws them.

import type { ElementState } from '../shared/protocol';
import { clean } from '../shared/text';
import { isEditable, isPassword, isTextField, scrolls, shownText } from './dom';
import { codeBoxesOf, type Face, faceAt, fieldIn, shownInEditor, shownInSelect } from './faces';
import { looksInvalid, statedByClass } from './looks';
import { FIELD_ROLE, roleOf } from './roles';
import { checkedOf } from './toggles';

const TYPED = /^(date|time|datetime-local|month|week|color|password)$/;

export function stateOf(el: Element): ElementState {
  return { checked: checkedOf(el), value: valueOf(el, faceAt(el)), secret: isPassword(el) };
}

/** Returns an element's state as a call reads it back, which for a wrapper or a row of code boxes is that of the whole field. */
export function resultOf(el: Element): ElementState {
  const boxes = codeBoxesOf(el);
  const state = stateOf(el);
  const field = fieldIn(el);
  const typed = isTextField(field) && faceAt(el)?.kind !== 'editor' ? field.value : '';
  if (boxes.length) state.value = boxes.map((box) => box.value).join('');
  else state.value = typed || (state.value ?? (field ? valueOf(field) : clean(shownText(el)).slice(0, 500)));
  const shown = [...statesOf(el, roleOf(el)), ...statedByClass(el)].filter((name) => /^(selected|expanded|current|invalid|disabled)$/.test(name));
  return { ...state, shown: [...new Set(shown)] };
}

export function valueOf(el: Element, face?: Face): string | undefined {
  if (face) return face.kind === 'editor' ? shownInEditor(el) : shownInSelect(el).value || face.input.value;
  if (el instanceof HTMLSelectElement) return Array.from(el.selectedOptions, (option) => option.label).join(', ');
  if (el instanceof HTMLInputElement && el.type === 'file') return Array.from(el.files ?? [], (file) => file.name).join(', ');
  if (isTextField(el)) return el.value;
  if (isEditable(el)) return el.innerText.trim();
  if (el.getAttribute('role') === 'combobox') return el.querySelector('input')?.value || shownInSelect(el).value;
  if (el instanceof HTMLProgressElement || el instanceof HTMLMeterElement) return `${el.value} of ${el.max}`;
  return el.getAttribute('aria-valuenow') ?? undefined;
}

/** Returns the states that an element's attributes and properties tell of. */
export function statesOf(el: Element, role: string): string[] {
  const says = (name: string, ...values: string[]) => values.includes(el.getAttribute(`aria-${name}`) ?? '');
  const isField = FIELD_ROLE.test(role);
  const states = [
    el instanceof HTMLInputElement && TYPED.test(el.type) && `type=${el.type}`,
    el instanceof HTMLInputElement && el.type === 'file' && 'upload',
    el instanceof HTMLInputElement && el.type === 'file' && !!el.accept && `accept=${el.accept.replace(/[^\w*/.,+-]/g, '')}`,
    el.localName === 'textarea' && 'multiline',
    el.localName === 'textarea' && scrolls(el) && 'scrollable',
    isTextField(el) && el.readOnly && role !== 'combobox' && 'readonly',
    ((el instanceof HTMLSelectElement && el.multiple) || says('multiselectable', 'true')) && 'multiple',
    role === 'radio' && el.hasAttribute('aria-posinset') && `number=${el.getAttribute('aria-posinset')}`,
    role === 'slider' && rangeOf(el),
    (says('haspopup', 'true', 'menu') || (role === 'button' && says('haspopup', 'listbox'))) && 'haspopup',
    (says('checked', 'mixed') || (el as Partial<HTMLInputElement>).indeterminate === true) && 'mixed',
    (el.matches(':disabled') || says('disabled', 'true')) && 'disabled',
    (says('expanded', 'true') || el.matches('details[open] > summary')) && 'expanded',
    (says('invalid', 'true') || (isField && looksInvalid(el))) && 'invalid',
    says('pressed', 'true') && 'pressed',
    (says('selected', 'true') || (el instanceof HTMLOptionElement && el.selected)) && 'selected',
    says('current', 'true', 'page', 'step', 'date', 'location') && 'current',
    says('sort', 'ascending', 'descending') && `sorted=${el.getAttribute('aria-sort')}`,
  ];
  return states.filter((state) => state !== false);
}

export function boundsOf(slider: Element): [number, number] {
  const bound = (name: string, usual: number) => Number(slider.getAttribute(`aria-value${name}`) ?? slider.getAttribute(name) ?? usual);
  return [bound('min', 0), bound('max', 100)];
}

function rangeOf(slider: Element): string {
  return `range=${boundsOf(slider).join('..')}`;
}
