// Reads and writes the dates that calls give and fields show, and the months that calendars show.

import { plainSigns } from './numbers';

export interface Day {
  year: number;
  /** From 1. */
  month: number;
  day: number;
}

export function isDateLike(text: string): boolean {
  return /^\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}\b/.test(text) || /^(\d{1,2}\.? \p{L}+\.?|\p{L}+\.? \d{1,2},?) \d{4}\b/u.test(text);
}

export function parseISO(text: string): Day | undefined {
  const [year, month, day] = (/^(\d{4})-(\d\d)-(\d\d)$/.exec(text.trim()) ?? []).slice(1).map(Number);
  return year ? { year, month, day } : undefined;
}

/** Returns the month that a calendar's heading names, counted from the year 0. */
export function monthIn(heading: string, locales: string[]): number | undefined {
  const year = /(?<!\d)(1[89]|2\d)\d\d(?!\d)/.exec(heading)?.[0];
  if (!year) return undefined;
  const rest = heading.replace(year, ' ').toLowerCase();
  const words: string[] = rest.match(/\p{L}+/gu) ?? [];
  for (let month = 0; month < 12; month++) {
    const names = locales.flatMap((locale) => (['long', 'short'] as const).map((form) => new Date(2000, month, 1).toLocaleString(locale, { month: form })));
    if (names.some((name) => words.includes(name.toLowerCase().replace('.', '')))) return Number(year) * 12 + month;
  }
  const number = Number(/\d{1,2}/.exec(rest)?.[0]);
  return number >= 1 && number <= 12 ? Number(year) * 12 + number - 1 : undefined;
}

/** Where the day, the month and the year stand. */
export type Order = 'dmy' | 'mdy' | 'ymd';

/** A date or a time of day as it is written. */
export interface Moment {
  /** The day, such as "2026-03-04", for each order in which it can be read. A time alone has none. */
  days: Partial<Record<Order, string>>;
  /** The time of day in seconds, and as it is written. */
  seconds?: number;
  time: string;
  /** It has further words, such as a weekday. */
  hasWords: boolean;
}

export const ORDERS: Order[] = ['dmy', 'mdy', 'ymd'];
const TIME = /T?(\d\d?):(\d\d)(?::(\d\d))?(?:\s*([ap])\.?m\b\.?)?/i;
/** These belong to a date: "4th", "4 de marzo", "2026 г.", "2026年". */
const PARTICLE = /^(st|nd|rd|th|of|at|de|г|年|月|日|년|월|일)$/;

/** Reads a text that is one date, one time of day, or both. */
export function momentIn(written: string, locales: string[]): Moment | undefined {
  const text = plainSigns(written).trim();
  const [time = '', hour, minute, second = '0', half] = TIME.exec(text) ?? [];
  const hours = half ? Number(hour) % 12 + (/p/i.test(half) ? 12 : 0) : Number(hour);
  const clock = { time: time.replace(/^T/, ''), seconds: time ? (hours * 60 + Number(minute)) * 60 + Number(second) : undefined };
  const rest = text.replace(time, ' ').trim().toLowerCase();
  if (!rest) return time ? { ...clock, days: {}, hasWords: false } : undefined;

  const numbers = rest.match(/\d+/g) ?? [];
  if (numbers.length !== 2 && numbers.length !== 3) return undefined;
  const words = (rest.match(/\p{L}+/gu) ?? []).filter((word) => !PARTICLE.test(word));
  const month = numbers.length === 2 ? words.map((word) => monthCalled(word, locales)).findLast((found) => found > 0) : undefined;
  const days = month ? daysInMonth(numbers, month) : daysInDigits(numbers, rest);
  return Object.keys(days).length ? { ...clock, days, hasWords: words.length > (month ? 1 : 0) } : undefined;
}

function daysInMonth([first, second]: string[], month: number): Moment['days'] {
  return inEveryOrder(first.length === 4 ? dayOf(first, String(month), second) : dayOf(second, String(month), first));
}

function daysInDigits([first, second, third = '']: string[], text: string): Moment['days'] {
  if (first.length === 4) return inEveryOrder(dayOf(first, second, third));
  // No locale writes the month first with dots.
  const days = { dmy: dayOf(third, second, first), mdy: text.includes(`${first}.`) ? undefined : dayOf(third, first, second), ymd: dayOf(first, second, third) };
  return Object.fromEntries(Object.entries(days).filter(([, day]) => day));
}

function inEveryOrder(day: string | undefined): Moment['days'] {
  return day ? { dmy: day, mdy: day, ymd: day } : {};
}

/** Returns a day as ISO writes it, if there is such a day. */
function dayOf(year: string, month: string, day: string): string | undefined {
  if (!/^(\d\d|[12]\d{3})$/.test(year) || !/^\d\d?$/.test(month) || !/^\d\d?$/.test(day)) return undefined;
  const century = Number(year) < 69 ? '20' : '19';
  const iso = `${year.padStart(4, century)}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`;
  return new Date(iso).getUTCDate() === Number(day) ? iso : undefined;
}

/** Returns the month, from 1, that a word in lower case names in one of the locales, or else 0. */
function monthCalled(word: string, locales: string[]): number {
  // After a day, some languages give the month another ending.
  const forms: Intl.DateTimeFormatOptions[] = [{ month: 'long' }, { month: 'short' }, { month: 'long', day: 'numeric' }];
  for (const format of locales.flatMap((locale) => forms.map((form) => new Intl.DateTimeFormat(locale, form)))) {
    for (let month = 0; month < 12; month++) {
      const name = format.formatToParts(new Date(2000, month, 1)).find(({ type }) => type === 'month')?.value;
      if (name?.toLowerCase().replace('.', '') === word) return month + 1;
    }
  }
  return 0;
}

/** These are the letters for the day, the month and the year in hints such as "TT.MM.JJJJ" and "jj/mm/aaaa". */
const [DAY, MONTH, YEAR] = ['(d{1,2}|tt|jj|gg|дд|pp)', '(m{1,4}|мм|kk)', '(y{1,4}|j{4}|jj|a{4}|aa|г{4}|гг|å{4}|r{4}|v{4})'];

/** Returns the format that a hint such as "Due (TT.MM.JJJJ)" states, in the letters d, m and y: "dd.mm.yyyy". */
export function formatIn(hint: string): string | undefined {
  for (const order of ORDERS) {
    const letters = [...order] as ('d' | 'm' | 'y')[];
    const parts = letters.map((letter) => ({ d: DAY, m: MONTH, y: YEAR })[letter]);
    const found = new RegExp(`(?<!\\p{L})${parts.join('(\\s?[-/.,]\\s?| )')}(?!\\p{L})`, 'u').exec(hint.toLowerCase());
    if (!found) continue;
    return letters.map((letter, index) => {
      const { length } = found[1 + 2 * index];
      const width = letter === 'y' && length !== 2 ? 4 : Math.max(2, length);
      return letter.repeat(width) + (found[2 + 2 * index] ?? '');
    }).join('');
  }
  return undefined;
}

/** Returns the format in which a locale writes a date in digits. English with no region has none, since it may be American or British. */
export function formatOf(locale: string): string | undefined {
  if (locale === 'en') return undefined;
  const parts = new Intl.DateTimeFormat(locale, { day: '2-digit', month: '2-digit', year: 'numeric' }).formatToParts();
  const letters: Record<string, string> = { day: 'dd', month: 'mm', year: 'yyyy' };
  return formatIn(parts.map(({ type, value }) => letters[type] ?? plainSigns(value)).join(''));
}

/** Returns the format of a date such as "25/12/2025", which can be read in one order only. */
export function formatLike(date: string): string | undefined {
  const separator = /^\d\d?([-/.])\d\d?\1\d{4}$/.exec(date)?.[1];
  const orders = Object.keys(momentIn(date, [])?.days ?? {});
  if (!separator || orders.length !== 1) return undefined;
  return (orders[0] === 'dmy' ? ['dd', 'mm', 'yyyy'] : ['mm', 'dd', 'yyyy']).join(separator);
}

export function orderOf(format: string): Order {
  return ORDERS.find((order) => order[0] === format[0]) ?? 'dmy';
}

/** Writes an ISO day in a format of `formatIn`. */
export function writeDay(iso: string, format: string, locale: string): string {
  const [year, month, day] = iso.split('-');
  const name = (form: 'short' | 'long') => new Date(2000, Number(month) - 1, 1).toLocaleString(locale, { month: form });
  const parts: Record<string, string> = { dd: day, mm: month, mmm: name('short'), mmmm: name('long'), yy: year.slice(2), yyyy: year };
  return format.replace(/d+|m+|y+/g, (letters) => parts[letters]);
}
