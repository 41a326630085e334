// Replaces a field's text key by key, as a person would. A mask may hear nothing else.

import type { Handle } from './frames';
import { needFocus, pause, type Widget } from './widget';

/** A longer text has no mask, and would take long key by key. */
const MOST_KEYS = 100;

/** Reports whether a text can be typed by keys. A line end or a tab would send the form or leave the field. */
export function isTypable(text: string): boolean {
  return text.length <= MOST_KEYS && !/[\r\n\t]/.test(text);
}

function hasFocus(field: Handle): Promise<boolean> {
  return field.evaluate((el) => el.matches(':focus'));
}

/** Deletes a field's text, and returns what the empty field shows, such as "0.00" or "dd/mm/yyyy". */
export async function clearByKeys(widget: Widget, field: Handle): Promise<string> {
  if (!await hasFocus(field)) {
    await field.focus();
    await pause(widget); // a mask places its caret a moment later
  }
  let left = await field.inputValue();
  // A mask that counts keys deletes one character for each Backspace, whatever is selected.
  for (let before, keys = 0; left && left !== before && keys < MOST_KEYS; keys++) {
    await needFocus(field);
    if (!keys) await widget.keyboard.press('ControlOrMeta+a');
    await widget.keyboard.press('Backspace');
    [before, left] = [left, await field.inputValue()];
  }
  return left;
}

export async function typeByKeys({ keyboard }: Widget, field: Handle, text: string): Promise<void> {
  for (const character of text) {
    if (!await hasFocus(field)) return; // a field that is full may pass the focus on
    await keyboard.type(character);
  }
  // A suggestion may have been added after the text, selected, for the next key to replace.
  const completes = (el: HTMLInputElement, typed: number) => el.matches(':focus') && el.selectionStart === typed && el.selectionEnd === el.value.length && el.value.length > typed;
  if (await field.evaluate(completes, text.length)) await keyboard.press('Delete');
}
