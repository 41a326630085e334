// Finds the way to a day in the calendar that a date field has opened.

import { type Day, monthIn } from '../shared/dates';
import { shownText } from './dom';
import { nameOf } from './names';
import { appeared } from './options';

/** Returns the days of the month that is shown. Those of its neighbours are left out. */
function days(): Element[] {
  const numbered = appeared().filter((el) => /^\d\d?$/.test(el.textContent.trim()));
  const numberAt = (index: number) => Number(numbered[index]?.textContent);
  const first = numbered.findIndex((_, index) => numberAt(index) === 1 && numberAt(index + 27) === 28);
  return first < 0 ? [] : numbered.slice(first).filter((_, offset) => numberAt(first + offset) === offset + 1 && offset < 31);
}

export function showsCalendar(): boolean {
  return days().length > 0;
}

/** Returns the day's cell if its month is shown, and otherwise the arrow that leads towards it. */
export function towards({ year, month, day }: Day): Element | null {
  const cells = days();
  const locales = [document.documentElement.lang || 'en', navigator.language, 'en'];
  for (let calendar = cells[0]?.parentElement; calendar && calendar !== document.body; calendar = calendar.parentElement) {
    const heading = headingOf(calendar, cells[0]);
    const shown = monthIn(heading, locales);
    if (shown === undefined) continue;
    const distance = year * 12 + month - 1 - shown;
    return distance === 0 ? cells[day - 1] ?? null : arrowOf(calendar, cells[0], distance);
  }
  return null;
}

function headingOf(calendar: Element, firstDay: Element): string {
  const above = appeared().filter((el) => calendar.contains(el) && isAbove(el, firstDay) && !/^\d\d?$/.test(el.textContent.trim()));
  const chosen = Array.from(calendar.querySelectorAll('select'), (select) => select.selectedOptions[0]?.label);
  return [...chosen, ...above.map(shownText), ...Array.from(calendar.querySelectorAll('input'), (input) => input.value)].join(' ');
}

function isAbove(el: Element, firstDay: Element): boolean {
  return el.getBoundingClientRect().bottom <= firstDay.getBoundingClientRect().top;
}

function arrowOf(calendar: Element, firstDay: Element, distance: number): Element | null {
  const way = distance > 0 ? /next|forward|[ -]right|[›>»→▶]/i : /prev|back\b|[ -]left|[‹<«←◀]/i;
  const wordsOf = (el: Element) => `${nameOf(el)} ${el.getAttribute('class')}`;
  const arrows = [...calendar.querySelectorAll('*')].filter((el) => el.checkVisibility() && el.textContent.length < 16 && isAbove(el, firstDay) && way.test(wordsOf(el)));
  const outermost = arrows.filter((el) => !arrows.some((other) => other !== el && other.contains(el)));
  // Of two arrows on one side, the one nearer the edge turns a year.
  const [byMonth, byYear] = outermost.sort((a, b) => (a.getBoundingClientRect().x - b.getBoundingClientRect().x) * Math.sign(distance));
  return (Math.abs(distance) >= 12 && byYear) || byMonth || null;
}
