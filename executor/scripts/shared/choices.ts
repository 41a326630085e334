// Tells an option from a longer one that begins with its words.

import { numeralIn } from './numbers';

/** Returns a label without the count at its end, as in "Open (12)". After a number, as in "10 (000)", that is no count. */
export function withoutCount(label: string): string {
  return label.replace(/(?<=\p{L})\s*[(（]\d[\d,.]*[)）]$/u, '');
}

/** Reports whether a text has a label, and not only the start or the end of a longer number such as "10,000". */
export function showsWhole(text: string, label: string): boolean {
  for (let at = text.indexOf(label); at >= 0; at = label ? text.indexOf(label, at + 1) : -1) {
    const goesBack = /^\d/.test(label) && /\d[.,]?$/.test(text.slice(0, at));
    const goesOn = /\d$/.test(label) && /^([.,]?\d|\s\d{3}(?!\d))/.test(text.slice(at + label.length));
    if (!goesBack && !goesOn) return true;
  }
  return false;
}

/** Reports whether a label is a number other than the wanted one. The option "10,000" may well have the value 10, while "1 hour" rightly has 60. */
export function isAnotherNumber(label: string, wanted: string): boolean {
  const [shown, given] = [numeralIn(label), numeralIn(wanted)];
  if (!shown || !given) return false;
  const isSame = Object.values(shown.readings).every((value) => Object.values(given.readings).includes(value));
  return !isSame && (!/\p{L}/u.test(label) || shown.digits.startsWith(given.digits));
}
