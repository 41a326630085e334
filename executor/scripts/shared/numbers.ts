// Reads the number that a call gives or a field shows.

export type DecimalMark = '.' | ',';

/** The one number in a text. */
export interface Numeral {
  /** Its value, such as "-1250.5", for each decimal mark with which it can be read. */
  readings: Partial<Record<DecimalMark, string>>;
  /** Its digits and marks as they are written. */
  digits: string;
  before: string;
  after: string;
}

const NUMERAL = /\d{1,3}(?:[\s'’]\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|(?<![\p{L}.,])[.,]\d+/gu;
const SHAPES: Record<DecimalMark, RegExp> = {
  '.': /^(\d*|[1-9]\d{0,2}(,\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d+)?$/,
  ',': /^(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d+)?$/,
};
/** A hyphen that follows a word, as in "AB-12", is no minus. */
const MINUS_BEFORE = /(?<![\p{L}\d])-(?=\s*\p{L}{0,3}\p{Sc}?\s*$)|(?<=^\p{L}{0,3}\p{Sc}\s*)-\s*$/u;

/** Returns text with Latin digits and signs, and without direction marks. */
export function plainSigns(text: string): string {
  const signs = text.normalize('NFKC').replace(/\p{Cf}/gu, '').replace(/[−‐‒–]/g, '-').replace(/٫/g, '.').replace(/٬/g, ',');
  return signs.replace(/(?![0-9])\p{Nd}/gu, (digit) => {
    // Unicode keeps each script's digits together, from 0 to 9.
    const code = digit.codePointAt(0) ?? 0;
    let zero = code;
    while (/\p{Nd}/u.test(String.fromCodePoint(zero - 1))) zero--;
    return String((code - zero) % 10);
  });
}

export function numeralIn(written: string): Numeral | undefined {
  const text = plainSigns(written).trim();
  const [found, another] = text.matchAll(NUMERAL);
  if (!found || another) return undefined;
  const [digits] = found;
  const [before, after] = [text.slice(0, found.index), text.slice(found.index + digits.length)];
  const isNegative = MINUS_BEFORE.test(before) || (/^\(/.test(before) && /\)$/.test(after) && /[.,]/.test(digits));

  const readings: Numeral['readings'] = {};
  const joined = digits.replace(/[\s'’]/g, '');
  for (const mark of ['.', ','] as const) {
    if (!SHAPES[mark].test(joined)) continue;
    const [whole, fraction = ''] = joined.split(mark);
    const magnitude = `${whole.replace(/\D/g, '').replace(/^0+/, '') || '0'}.${fraction}`.replace(/\.?0*$/, '');
    readings[mark] = isNegative && magnitude !== '0' ? `-${magnitude}` : magnitude;
  }
  return Object.keys(readings).length ? { readings, digits, before: before.replace(MINUS_BEFORE, ''), after } : undefined;
}

/** Returns a numeral's value. The decimal mark decides only for one such as 1.250, which has two. */
export function valueOfNumeral({ readings }: Numeral, decimal: DecimalMark): string {
  return readings[decimal] ?? readings['.'] ?? readings[','] ?? '';
}

/** Returns the decimal mark that a text such as "0,00 €" or "1.250.000" gives away. */
export function decimalMarkIn(text: string): DecimalMark | undefined {
  const marks = Object.keys(numeralIn(text)?.readings ?? {}) as DecimalMark[];
  return marks.length === 1 ? marks[0] : undefined;
}

export function decimalMarkOf(locale: string): DecimalMark {
  return (1.5).toLocaleString(locale).includes(',') ? ',' : '.';
}

/** Writes a value with no groups, and with at least so many decimal places. */
export function writeNumber(value: string, decimal: DecimalMark, places = 0): string {
  const [whole, fraction = ''] = value.split('.');
  return fraction || places ? whole + decimal + fraction.padEnd(places, '0') : whole;
}
