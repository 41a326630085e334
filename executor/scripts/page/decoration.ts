// Finds the parts of a name that only decorate it, where that takes the markup to know. Go drops the signs, marks and units.

import { clean } from '../shared/text';
import { isPassword } from './dom';
import { hasWords } from './names';

/** Returns a control's name without the icons at its ends or a link for a lost password, or nothing if it has none. */
export function plainName(control: Element, name: string): string | undefined {
  const labels = [...(control as Partial<HTMLInputElement>).labels ?? []];
  const icons = [control, ...labels].flatMap((box) => [...box.querySelectorAll('i, span, mat-icon, md-icon, img, svg')].slice(0, 8)).map(wordOfIcon);
  let plain = isPassword(control) ? withoutHelpLink(name, labels) : name;
  for (const part of icons.map(clean).filter(Boolean)) {
    if (plain.startsWith(part)) plain = plain.slice(part.length).trim();
    else if (plain.endsWith(part)) plain = plain.slice(0, -part.length).trim();
  }
  return plain !== name && hasWords(plain) ? plain : undefined;
}

/** Drops a last link that repeats the words before it, as in "Password Lost password". Any other link is a part of what the label says. */
function withoutHelpLink(name: string, labels: Element[]): string {
  const link = labels.flatMap((label) => [...label.querySelectorAll('a')]).map((a) => clean(a.textContent)).find((text) => text && name.endsWith(text));
  if (!link) return name;
  const before = name.slice(0, -link.length).replace(/[\s:*]+$/, '');
  return before && link.toLowerCase().includes(before.toLowerCase()) ? before : name;
}

/** Returns what an icon adds to a name: its description, or the word that its font draws as a picture. */
function wordOfIcon(el: Element): string {
  if (el.closest('[aria-hidden=true]')) return '';
  if (el.matches('img, svg, [role=img]')) return el.getAttribute('aria-label') ?? el.getAttribute('alt') ?? el.querySelector('title')?.textContent ?? '';
  const word = el.textContent.trim();
  if (el.firstElementChild || !/^[a-z][a-z\d_]*$/.test(word)) return '';
  const isNamedAsIcon = el.localName.endsWith('-icon') || [...el.classList].some((name) => /(^|-)icons?$|^material-(icons|symbols)/.test(name));
  const [font] = getComputedStyle(el).fontFamily.split(',');
  return isNamedAsIcon || /icon|symbols|awesome/i.test(font) ? word : '';
}
