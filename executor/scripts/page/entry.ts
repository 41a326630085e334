// Says how a widget takes text, and helps the driver to give it some.

import type { Entry } from '../shared/protocol';
import { clean } from '../shared/text';
import { CONTROL, isTextField, shownText } from './dom';
import { codeBoxesOf, faceAt, fieldIn } from './faces';
import { labelBeside } from './names';
import { boundsOf } from './state';

export function entryOf(el: Element): Entry {
  const field = fieldIn(el);
  const face = faceAt(el);
  if (face?.kind === 'editor') return 'editor';
  if (codeBoxesOf(el).length) return 'boxes';
  if (field?.matches('[role=slider]:not(input), [type=range]')) return 'slider';
  if (field instanceof HTMLInputElement && field.type === 'text' && mayPickDate(field)) return field.readOnly ? 'calendar' : 'date';
  if ((face && face.input.readOnly) || el.localName === 'select' || (!field && el.matches('[role=combobox], [aria-haspopup=listbox]'))) return 'choice';
  if (field instanceof HTMLInputElement && field.readOnly) return 'calendar';
  return !field && el.closest('td, [role$=cell]') && !el.closest(CONTROL) && !el.querySelector(CONTROL) ? 'cell' : 'text';
}

function mayPickDate(field: HTMLInputElement): boolean {
  const wrappers = [field, field.parentElement, field.parentElement?.parentElement].map((el) => el?.getAttribute('class'));
  const words = [...wrappers, field.placeholder, field.name, field.id, field.getAttribute('aria-label'), field.labels?.[0]?.textContent ?? labelBeside(field, false)];
  return field.matches('[aria-haspopup=dialog], [aria-haspopup=grid]') || /(?<!up|vali|candi)date|datum|picker|calendar|yyyy|\bdue\b/i.test(words.join(' '));
}

/** Returns the text field that has the focus. */
export function focusedField(): Element | null {
  return isTextField(document.activeElement) ? document.activeElement : null;
}

/** Offers text to the focused element as if it were pasted, and reports whether the page took it. */
export function paste(text: string): boolean {
  const clipboard = new DataTransfer();
  clipboard.setData('text/plain', text);
  return offerClipboard('paste', clipboard);
}

/** Returns the text that the page would put on the clipboard, if it does its own copying. */
export function copy(): string | undefined {
  const clipboard = new DataTransfer();
  return offerClipboard('copy', clipboard) ? clipboard.getData('text/plain') : undefined;
}

/** The user's own clipboard is neither read nor changed. */
function offerClipboard(type: 'copy' | 'paste', clipboardData: DataTransfer): boolean {
  const event = new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true });
  document.activeElement?.dispatchEvent(event);
  return event.defaultPrevented;
}

/** Keeps forms from being sent, so that Enter only commits a field. */
export function holdForms(held: boolean): void {
  if (held) addEventListener('keydown', preventSubmission, true);
  else removeEventListener('keydown', preventSubmission, true);
}

/** The browser sends a form on the key's keypress, which listeners of its keydown never see. */
function preventSubmission(): void {
  addEventListener('keypress', (event) => event.preventDefault(), { capture: true, once: true });
}

/** Returns a slider's value, and the point of its track that stands for another. */
export function sliderAt(slider: Element, wanted: number) {
  const [least, most] = boundsOf(slider);
  const thumb = slider.getBoundingClientRect();
  let track: Element = slider;
  while (track.parentElement && track.getBoundingClientRect().width < Math.max(60, thumb.height * 3)) track = track.parentElement;
  const { x, width } = track.getBoundingClientRect();
  const value = Number(slider.getAttribute('aria-valuenow') ?? (slider as HTMLInputElement).value);
  return { value, least, most, offset: x + (width * (wanted - least)) / (most - least) - thumb.x };
}

/** Says where an item stands, for a drag to be read back. */
export function placeOf(item: Element): { words: string; key: string } {
  const parent = item.parentElement;
  const neighbour = item.previousElementSibling;
  const list = parent ? labelBeside(parent, false) : '';
  const order = neighbour ? `after ${JSON.stringify(clean(shownText(neighbour)).slice(0, 60))}` : 'first';
  const { x, y, width, height } = item.getBoundingClientRect();
  return { words: list ? `${order} in ${JSON.stringify(list)}` : order, key: [list, order, x + scrollX, y + scrollY, width, height].join() };
}
