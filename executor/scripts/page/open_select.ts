// The list of a native select. The browser draws it outside the page, so no picture shows it.
import type { ScreenOption } from '../shared/protocol';
import { elementAt } from './inspect';

/** Returns the select whose list is open. One that the page has styled as `base-select` is drawn in the page, and does not count. */
export function openSelect(): Element | null {
  const focused = elementAt({});
  const isOpen = focused instanceof HTMLSelectElement && focused.matches(':open');
  return isOpen && getComputedStyle(focused, '::picker(select)').appearance !== 'base-select' ? focused : null;
}

export function openOptions(): ScreenOption[] | undefined {
  const select = openSelect() as HTMLSelectElement | null;
  if (!select) return undefined;
  return Array.from(select.options).filter((option) => getComputedStyle(option).display !== 'none').map((option) => ({
    index: option.index,
    label: option.label,
    group: option.closest('optgroup')?.label,
    disabled: option.matches(':disabled'),
    selected: option.selected,
  }));
}
