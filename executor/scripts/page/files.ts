// Gives files to a page that has no picker for them.

import { listensFor } from './listeners';

/** Returns the file input that an element is, labels or holds. */
export function fileInputOf(el: Element): Element | null {
  const candidates = [el, el.closest('label')?.control, ...el.querySelectorAll('input[type=file]')];
  return candidates.find((candidate) => candidate?.matches('input[type=file]')) ?? null;
}

export function takesDrops(el: Element): boolean {
  return !el.closest('a, button') && [el, el.parentElement, el.parentElement?.parentElement].some((zone) => zone && listensFor(zone, 'drop'));
}

/** Drops the files of an input on an element, and reports whether the page took them. */
export function drop(el: Element, carrier: Element): boolean {
  const dataTransfer = new DataTransfer();
  for (const file of (carrier as HTMLInputElement).files ?? []) dataTransfer.items.add(file);
  const isTaken = (type: string) => !el.dispatchEvent(new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true, composed: true }));
  return ['dragenter', 'dragover', 'drop'].map(isTaken).includes(true);
}

/** Returns why an input would not offer these files to a person, if it would not. */
export function refusalOf(input: Element, carrier: Element): string | undefined {
  const { accept, multiple } = input as HTMLInputElement;
  const files = [...(carrier as HTMLInputElement).files ?? []];
  const kinds = accept.toLowerCase().split(',').map((kind) => kind.trim()).filter(Boolean);
  const fits = (file: File, kind: string) => (kind.startsWith('.') ? file.name.toLowerCase().endsWith(kind) : kind === '*/*' || file.type.startsWith(kind.replace('*', '')));
  const refused = kinds.length ? files.find((file) => !kinds.some((kind) => fits(file, kind))) : undefined;
  if (refused) return `the picker takes only ${accept}, which ${refused.name} is not`;
  return files.length > 1 && !multiple ? 'the picker takes only one file' : undefined;
}

/** Returns an input outside the document, through which the driver can hand files to this script. */
export function newCarrier(): Element {
  return Object.assign(document.createElement('input'), { type: 'file', multiple: true });
}
