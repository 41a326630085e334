// Tells a value that a button has used from one that it has merely wiped.
//
// "Add" moves a name from its field onto a list, and "Cancel" is there to throw it away. Both have used it.
// "Add line" redraws the form, and the name is nowhere any more. That has wiped it, so Save must not go ahead.

import { numeralIn } from '../shared/numbers';
import { fold } from '../shared/text';
import { isTextField, isTickBox, shownText } from './dom';
import { nameOf } from './names';
import { resultOf } from './state';

/** The name of a button that is there to throw values away. Nothing else tells it from one that does so by mistake. */
const DISCARDS = new RegExp([
  'reset|clear|cancel|discard|revert|undo|start (over|again)|\\bnew$', 'zurücksetzen|abbrechen|leeren|verwerfen', 'annul|réinitialiser|effacer',
  'restablecer|limpiar|borrar|descartar|limpar|redefinir', 'azzera|reimposta|pulisci|wissen|herstel', 'anuluj|wyczyść|iptal|temizle|sıfırla|vazgeç',
  'отмен|сброс|очист', '取消|重置|清除|清空|キャンセル|リセット|クリア|취소|초기화',
].join('|'), 'iu');

/** How a page stood as a button was pressed. */
export interface Before<Value> {
  /** The button belongs to a form, and so do the values. */
  isInForm: boolean;
  fieldCount: number;
  /** Each value's field, its name, what it showed, and how often the page showed that. */
  values: Map<Value, { field: Element; name: string; shown: string; times: number }>;
}

export function formOf(el: Element): Element | null {
  return (el as Partial<HTMLInputElement>).form ?? el.closest('form');
}

/** Notes how the page stands as an element is pressed. It returns nothing unless that is a button which has no business to lose values. */
export function lookBefore<Value extends { field: Element }>(pressed: Element, values: Value[]): Before<Value> | undefined {
  const button = pressed.closest('button, input, a, [role=button], form [onclick]');
  if (!button || !values.length || button.matches('[type=reset]') || DISCARDS.test(nameOf(button))) return undefined;
  const form = formOf(button);
  const texts = textsOnPage();
  const noted = values.map((value) => {
    const shown = isTickBox(value.field) ? '' : resultOf(value.field).value ?? '';
    return [value, { field: value.field, name: nameOf(value.field), shown, times: timesIn(texts, shown) }] as const;
  });
  return { isInForm: !!form, fieldCount: countFields(form), values: new Map(noted) };
}

/** Says what a press has done, given the values that it has changed, each with the field that is now in its place. */
export function aftermathOf<Value>({ isInForm, fieldCount, values }: Before<Value>, changed: Map<Value, Element | undefined>) {
  const hasGrown = (field: Element | undefined) => !!field && isInForm === !!formOf(field) && countFields(formOf(field)) > fieldCount;
  const texts = changed.size ? textsOnPage() : [];
  // Its own field no longer shows such a value, so an equal count means that another place does.
  const moved = [...values].filter(([value, { shown, times }]) => changed.has(value) && shown && timesIn(texts, shown) >= Math.max(1, times)).map(([value]) => value);

  function hasWiped(value: Value): boolean {
    const [was, field] = [values.get(value), changed.get(value)];
    if (!was || !field || moved.includes(value)) return false;
    // Outside a form, nothing says that two buttons are about the same record, unless the first has only added to it.
    if (!isInForm && !hasGrown(field)) return false;
    if (nameOf(field) !== was.name) return false; // a wizard asks its next question in the same field
    if (field !== was.field) return !isTickBox(field) || !moved.length;
    // A script that sets a field does so on purpose. It has either filled in something better, or taken an entry of several fields.
    return !isTickBox(field) && !resultOf(field).value && !moved.length;
  }
  return { hasGrown, hasWiped };
}

function countFields(form: Element | null): number {
  const fields = [...(form ?? document).querySelectorAll('input, textarea, select')];
  return fields.filter((field) => (isTextField(field) || field.localName === 'select') && field.checkVisibility()).length;
}

/** Returns the lines of the page and the values of its fields, hidden ones too. */
function textsOnPage(): string[] {
  const fields = [...document.querySelectorAll<HTMLInputElement>('input:not([type=checkbox], [type=radio]), textarea')].map(({ value }) => value);
  const texts = [...shownText(document.body).split(/[\n\t]/), ...fields].map(fold);
  // The text of a page has every option of a select, where only the chosen one is meant.
  const unchosen = new Map<string, number>();
  for (const option of document.querySelectorAll('option:not(:checked)')) {
    const label = fold(option.textContent);
    if (option.closest('select')?.checkVisibility()) unchosen.set(label, (unchosen.get(label) ?? 0) + 1);
  }
  return texts.filter((text) => {
    const left = unchosen.get(text) ?? 0;
    if (left) unchosen.set(text, left - 1);
    return !left;
  });
}

/** Counts the texts that show a value. A number must stand by itself, and may be written with more decimal places. */
function timesIn(texts: string[], value: string): number {
  const [words] = value.trim().split('\n').map(fold);
  const number = /^[\d.,]+$/.test(words) ? Object.values(numeralIn(words)?.readings ?? {}) : [];
  const isThatNumber = (digits: string) => Object.values(numeralIn(digits)?.readings ?? {}).some((reading) => number.includes(reading));
  return texts.filter((text) => (number.length ? text.match(/\d[\d.,]*/g)?.some(isThatNumber) : text.includes(words))).length;
}
