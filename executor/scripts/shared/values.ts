// Decides whether a field holds the value that it was given, and how else that value can be spelled for it.

import { formatOf, type Moment, momentIn, orderOf, ORDERS, writeDay } from './dates';
import { type DecimalMark, decimalMarkIn, decimalMarkOf, type Numeral, numeralIn, plainSigns, valueOfNumeral, writeNumber } from './numbers';
import type { KnownNumber } from './protocol';
import { fold } from './text';

/** What is known of the way in which a field writes its values. */
export interface Notation {
  /** The language of the field or its page, or else the run's locale. It is "en" if neither is known. */
  locale: string;
  /** The decimal mark, if the field itself has given it away. */
  decimal?: DecimalMark;
  /** The decimal mark of the text that is to be entered, if that was settled before the field gave its own away. */
  givenDecimal?: DecimalMark;
  /** The format of dates, such as "dd/mm/yyyy", if the field itself has given it away. */
  format?: string;
  /** The field may have a mask that takes no notice of a text that comes all at once. */
  needsKeys?: boolean;
  /**
   * A `number` field holds nothing else. A `rich` one turns some punctuation into styles.
   * A `verbatim` one, such as a note, a password or a search box, takes no text for a number.
   * A `shared` one shows other things beside the value, as a grid's cell or a box of tags does.
   */
  kind: 'text' | 'number' | 'rich' | 'verbatim' | 'shared';
}

/** A text to enter, and how the field will write it. */
export interface Wanted {
  text: string;
  notation: Notation;
}

/** Reports whether what a field shows is the wanted value: a date as that date, a number as that number, and other text as that text. */
export function holds(shown: string, { text, notation }: Wanted): boolean {
  if (fold(shown) === fold(text)) return true;
  if (!text.trim()) return !/[\p{L}1-9]/u.test(shown); // an empty mask still shows its brackets or its zeros
  if (notation.kind === 'shared' && isAmong(shown, text)) return true;

  const date = momentOf(text, notation);
  if (date && !date.hasWords) return isSameMoment(shown, date, notation);
  const [given, kept] = [numeralIn(text), numeralIn(shown)];
  if (given && kept) return isSameNumber(kept, given, notation);
  // A date mask makes "20/26/0304" of "20260304", and has kept every digit.
  if (notation.format && /^\d+$/.test(text) && !momentOf(shown, notation)) return false;
  return isSameText(shown, text, notation);
}

/** Reports whether a text is one of several tags, or the first words of a cell that also has a button. */
function isAmong(shown: string, text: string): boolean {
  return fold(shown).split(', ').includes(fold(text)) || (fold(shown).startsWith(`${fold(text)} `) && !/^\d/.test(fold(shown).slice(fold(text).length + 1)));
}

function momentOf(text: string, { locale }: Notation): Moment | undefined {
  return momentIn(text, [locale, 'en']);
}

function isSameMoment(shown: string, given: Moment, notation: Notation): boolean {
  const kept = momentOf(shown.replace(/^(\d{4})(\d\d)(\d\d)$/, '$1-$2-$3'), notation);
  if (!kept || (given.seconds !== undefined && given.seconds !== kept.seconds)) return false;
  if (!Object.keys(given.days).length) return true;
  // A locale only chooses between readings. What the field states also rules one out.
  const format = notation.format ?? formatOf(notation.locale);
  const isBinding = format && (notation.format || kept.days[orderOf(format)]);
  const orders = isBinding ? [orderOf(format)] : ORDERS;
  return orders.some((order) => kept.days[order] && kept.days[order] === (given.days[order] ?? onlyDay(given)));
}

/** Returns the day of a date that has only one reading. */
function onlyDay({ days }: Moment): string | undefined {
  const [day, another] = new Set(Object.values(days));
  return another ? undefined : day;
}

/** Returns the day, such as "2026-03-04", of a date that is wanted in a field which has not given its format away. */
export function dayWithoutFormat({ text, notation }: Wanted): string | undefined {
  const date = notation.format ? undefined : momentOf(text, notation);
  return date && !date.hasWords ? onlyDay(date) : undefined;
}

/** Reports whether a text such as "03/04/2026" is one day if the day comes first, and another if the month does. */
export function hasTwoReadings(text: string): boolean {
  const { dmy, mdy } = momentIn(text, [])?.days ?? {};
  return !!dmy && !!mdy && dmy !== mdy;
}

export function withFormat({ text, notation }: Wanted, format: string): Wanted {
  return { text, notation: { ...notation, format } };
}

export function decimalOf(notation: Notation): DecimalMark {
  return notation.decimal ?? decimalMarkOf(notation.locale);
}

function valueGiven(given: Numeral, notation: Notation): string {
  return valueOfNumeral(given, notation.givenDecimal ?? decimalOf(notation));
}

/**
 * Returns a text that the field reads as the number that was meant. A computed number is written with the field's decimal mark.
 * Any other text stays as it is, since "1.125" may be a code. If that is one number to its writer and another to the field, this fails.
 */
export function asMeant({ text, notation }: Wanted, known: KnownNumber | undefined, runLocale: string): string {
  const numeral = numeralIn(text);
  if (!numeral || !(notation.decimal || isAmount(numeral, notation))) return text;
  const decimal = decimalOf(notation);
  if (known?.computed && numeral.readings['.'] === known.value) return text.replace(numeral.digits, numeral.digits.replace('.', decimal));

  const read = valueOfNumeral(numeral, decimal);
  const stated = Object.values(numeral.readings).find((reading) => known && Number(reading) === Number(known.value));
  const meant = stated ?? valueOfNumeral(numeral, decimalMarkOf(runLocale || 'en'));
  if (meant === read) return text;
  const [fraction, whole] = [meant, read].sort((a, b) => Math.abs(Number(a)) - Math.abs(Number(b)));
  throw new Error(`nothing was typed, since it would read "${text}" as ${read}, and that may mean ${meant}: ` +
    `write ${whole} or ${writeNumber(fraction, decimal, 4)}, put a value through number(), or give the run the field's locale`);
}

/** Reports whether a numeral is an amount, as opposed to a part of a code such as "01234" or "A5". */
function isAmount({ digits, before, after }: Numeral, { kind }: Notation): boolean {
  return /^[\p{Sc}%+\s()]*$/u.test(before + after) && (kind === 'number' || !/^0\d/.test(digits));
}

function isSameNumber(kept: Numeral, given: Numeral, notation: Notation): boolean {
  if (valueOfNumeral(kept, decimalOf(notation)) !== valueGiven(given, notation)) return false;
  // A mask may add a currency or a unit, which is one word at most on each side.
  const addsOnlyUnits = [kept.before, kept.after].every((side) => !/\p{L}\s+\p{L}/u.test(side));
  if (isAmount(given, notation) && addsOnlyUnits) return true;
  const frameOf = ({ before, digits, after }: Numeral) => `${before}${/^0+(?=\d)/.exec(digits)?.[0] ?? ''}1${after}`;
  return isSameText(frameOf(kept), frameOf(given), notation);
}

/** A mask may add punctuation and a country's calling code. Of what was given, it may drop only the spacing. */
function isSameText(shown: string, text: string, { kind }: Notation): boolean {
  const plain = (written: string) => plainSigns(written).toLowerCase().replace(/[‘’]/g, "'").replace(/[“”„]/g, '"');
  const isCode = /^[\d\s()+./-]+$/.test(text);
  let needed = plain(text).replace(/(?<=[\d)])[-/]|(?<=\p{L})-(?=\d)/gu, (mark) => (text.includes('@') ? mark : '')).replace(/\s/g, '');
  if (isCode) needed = needed.replace(shown.includes('.') ? /[()]/g : /[().]/g, '');
  if (kind === 'rich') needed = needed.replace(/[^\p{L}\p{N}]/gu, '');

  const fits = (kept: string) => {
    let at = 0;
    for (const character of kept) {
      if (needed.startsWith(character, at)) at += character.length;
      else if (/[\p{L}\p{N}]/u.test(character)) return false;
    }
    return at === needed.length;
  };
  return fits(plain(shown)) || (isCode && fits(plain(shown).replace(/^\+\d{1,3}(?!\d)/, '')));
}

/** Returns the text to type first: the given one, unless the field has said that it writes such a value otherwise. */
export function firstSpelling({ text, notation }: Wanted): string {
  const number = numeralIn(text);
  const { decimal, format } = notation;
  const hasOtherMark = number && decimal && !number.readings[decimal] && isAmount(number, notation);
  if (!hasOtherMark) return dateSpelled(text, notation, format) ?? text;
  const places = number.digits.split(decimal === '.' ? ',' : '.')[1]?.length;
  return writeNumber(valueOfNumeral(number, decimal), decimal, places);
}

function dateSpelled(text: string, notation: Notation, format: string | undefined): string | undefined {
  if (!format) return undefined;
  const date = momentOf(text, notation);
  const day = date && !date.hasWords && onlyDay(date);
  return day ? `${writeDay(day, format, notation.locale)} ${date.time}`.trim() : undefined;
}

/**
 * Returns the spellings to try key by key, after the field has made `shown` of the first one. The sample shows its decimal places.
 * Each is the same value to a person, so a field that takes one as it is has not got another value.
 */
export function otherSpellings(wanted: Wanted, shown: string, sample = shown): string[] {
  const { text, notation } = wanted;
  const number = numeralIn(text);
  const date = momentOf(text, notation);
  let spellings = [text, ...(/^[\d\s()./-]+$/.test(text) ? [text.replace(/\D/g, '')] : [])];
  if (date && !date.hasWords) spellings = otherDates(wanted, date, shown);
  else if (number && isAmount(number, notation)) spellings = otherNumbers(number, notation, sample);
  return [...new Set(spellings)];
}

function otherDates({ text, notation }: Wanted, date: Moment, shown: string): string[] {
  // A field that has read the date, and writes it in another order than its page's, would misread the page's format.
  const hasReadIt = Object.values(momentOf(shown, notation)?.days ?? {}).some((day) => day === onlyDay(date));
  const byDots = /^\d\d\.\d\d\./.test(shown) ? 'dd.mm.yyyy' : undefined;
  const format = notation.format ?? (hasReadIt ? undefined : byDots ?? formatOf(notation.locale));
  const spelled = dateSpelled(text, notation, format);
  return spelled ? [spelled, spelled.replace(/[^\p{L}\d]/gu, '')] : [text];
}

function otherNumbers(number: Numeral, notation: Notation, sample: string): string[] {
  const decimal = decimalOf(notation);
  const value = valueGiven(number, notation);
  const marks: DecimalMark[] = notation.decimal ? [decimal] : [decimal, decimal === '.' ? ',' : '.'];
  // A money mask fills its decimal places from the right, so 125 must be typed as 125.00.
  const places = new RegExp(`[${marks.join('')}](\\d+)\\D*$`).exec(sample)?.[1].length ?? 0;
  const spellings = [places, 0].flatMap((least) => marks.map((mark) => writeNumber(value, mark, least)));
  // "12.500" is another number to a field whose decimal mark is not the one that we take it for.
  return spellings.filter((spelling) => notation.decimal || decimalMarkIn(spelling) || !/[.,]/.test(spelling));
}
