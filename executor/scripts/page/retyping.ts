// Decides whether it is safe to type into a field a second time, after it has not kept its value.

import { isTextField } from './dom';
import { standsBeside } from './entered';
import { faceAt, fieldIn } from './faces';

export interface Retyping {
  /** It takes text key by key, unlike the browser's own fields for numbers, dates and colours. */
  takesKeys: boolean;
  placeholder: string;
}

/** Outside a row, a field is known by this many of the texts before it. */
const NEAREST_TEXTS = 3;

let placeAtFirst = '';

/** Notes where a field stands as it is first typed in. */
export function notePlace(el: Element): void {
  placeAtFirst = placeOf(el);
}

/** Returns the texts and values before an element. A list that sorts itself may reuse the field for another row, and then these differ. */
function placeOf(el: Element): string {
  const row = el.closest('tr, li, [role=row]');
  const walker = document.createTreeWalker(row ?? el.getRootNode(), NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  walker.currentNode = el;
  const texts = [location.pathname];
  while ((row || texts.length <= NEAREST_TEXTS) && walker.previousNode()) {
    const node = walker.currentNode;
    const isField = node instanceof HTMLInputElement && node.type !== 'hidden';
    const text = (isField ? node.value : node.nodeValue)?.trim();
    if (text) texts.push(text);
  }
  return texts.join('\n');
}

export function retypingOf(el: Element, text: string, hasSent: boolean): Retyping | undefined {
  const field = el.isConnected && !faceAt(el) ? fieldIn(el) : null;
  if (!isTextField(field) || !field.matches(':enabled:not([readonly])') || !field.checkVisibility() || placeOf(el) !== placeAtFirst) return undefined;
  // A field for a code or a tag sends its text and empties itself. To type that again would send it twice.
  if (!field.value && (hasSent || standsBeside(field, text))) return undefined;
  return { takesKeys: /^(text|textarea|tel|search|email|url|password)$/.test(field.type), placeholder: field.placeholder };
}
