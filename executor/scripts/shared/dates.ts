// Reads the dates that calls give, and the months that calendars show.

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
