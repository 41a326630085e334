// Finds out how a field writes numbers and dates, from its language and from what it shows.

import { formatIn, formatLike } from '../shared/dates';
import { decimalMarkIn, decimalMarkOf } from '../shared/numbers';
import type { Notation } from '../shared/values';
import { isEditable } from './dom';
import { faceAt, fieldIn } from './faces';
import { hearsOnlyKeys } from './listeners';
import { labelBeside } from './names';
import { roleOf } from './roles';

export function notationOf(el: Element, runLocale: string): Notation {
  const field = fieldIn(el);
  const locale = localeOf(el, runLocale);
  if (!field || faceAt(el)) return { locale, kind: 'shared' };
  if (!(field instanceof HTMLInputElement)) return { locale, kind: isEditable(field) ? 'rich' : 'verbatim' };
  // The browser keeps the value of a number field or a date field in one notation, whatever it draws.
  if (field.type === 'number') return { locale, kind: 'number', decimal: '.' };
  if (field.type === 'range') return { locale, kind: 'number' };
  if (!/^(text|tel)$/.test(field.type)) return { locale, kind: 'verbatim' };

  // A phone's keypad for decimals has only the mark of its own locale, so such a field must take that one.
  const byKeypad = field.inputMode === 'decimal' && decimalMarkOf(locale) === ',' ? ',' : undefined;
  const amounts = [field.value, field.placeholder].filter((sample) => !/\p{L}{4}/u.test(sample));
  return {
    locale,
    kind: roleOf(field) === 'spinbutton' ? 'number' : 'text',
    needsKeys: hearsOnlyKeys(field),
    decimal: amounts.map(decimalMarkIn).find(Boolean) ?? byKeypad,
    format: statedFormat(field) ?? [field.value, field.placeholder].map(formatLike).find(Boolean),
  };
}

/** The run's locale stands in for a page that states no language, and gives its region to one that states only the same language. */
function localeOf(el: Element, runLocale: string): string {
  const canonical = (name: string) => {
    try {
      return Intl.getCanonicalLocales(name.trim().replace('_', '-'))[0];
    } catch {
      return ''; // it names no language
    }
  };
  const [page, run] = [(el.closest('[lang]') ?? document.documentElement).getAttribute('lang') ?? '', runLocale].map(canonical);
  return (page && !run.startsWith(`${page}-`) ? page : run) || 'en';
}

/** Returns the format of dates that a field states, in its placeholder or in another hint. */
function statedFormat(field: HTMLInputElement): string | undefined {
  const description = document.getElementById(field.getAttribute('aria-describedby') ?? '')?.textContent;
  const label = field.labels?.[0]?.textContent ?? labelBeside(field, false);
  const shown = [field.placeholder, field.ariaPlaceholder, field.value, field.title, field.ariaLabel, label, description];
  // Some libraries write a year of four digits as "yy" in their settings.
  const settings = Object.values(field.dataset).map((setting) => setting?.replace(/\byy\b/, 'yyyy'));
  return formatIn([...shown, ...settings].join(' | '));
}
