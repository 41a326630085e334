// Between cron, the choices of a job's form, and words.

export const REPEATS = {
  daily: 'Every day',
  weekdays: 'Monday to Friday',
  weekly: 'Every Monday',
  hourly: 'Every hour',
  custom: 'As cron says',
};

export type Repeat = keyof typeof REPEATS;

/** A Timing is a timetable as the form has it. */
export interface Timing {
  repeat: Repeat;
  /** Is as a time field gives it, such as 07:30. */
  time: string;
  /** Is the cron that counts if repeat is custom. */
  custom: string;
}

const WEEKDAY_FIELDS = { daily: '*', weekdays: '1-5', weekly: '1' };

export function cronOf({ repeat, time, custom }: Timing): string {
  if (repeat === 'custom') return custom;
  if (repeat === 'hourly') return '0 * * * *';
  const [hour, minute] = time.split(':').map(Number);
  return `${minute} ${hour} * * ${WEEKDAY_FIELDS[repeat]}`;
}

/** Returns the choices from which the form would write this very cron. */
export function timingOf(cron: string): Timing {
  const [, minute = '0', hour = '7'] = /^(\d+) (\d+) /.exec(cron) ?? [];
  const choices = Object.keys(REPEATS).map((repeat) => ({ repeat: repeat as Repeat, time: clock(hour, minute), custom: cron }));
  return choices.find((timing) => cronOf(timing) === cron)!;
}

function clock(hour: string, minute: string): string {
  return `${hour.padStart(2, '0')}:${minute.padStart(2, '0')}`;
}

const SHORTHANDS: Record<string, string> = {
  '@hourly': '0 * * * *',
  '@daily': '0 0 * * *',
  '@midnight': '0 0 * * *',
  '@weekly': '0 0 * * 0',
  '@monthly': '0 0 1 * *',
};

const WEEKDAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];
const UNITS: Record<string, string> = { s: 'second', m: 'minute', h: 'hour' };
const NUMBERS = /^\d+(,\d+)*$/;

function listOf(words: string[]): string {
  return new Intl.ListFormat('en-GB').format(words);
}

function every(amount: string, unit: string): string {
  return amount === '1' ? `Every ${unit}` : `Every ${amount} ${unit}s`;
}

/** Returns the usual timetables in words. Any other is given as it is written, since a guess could mislead. */
export function inWords(cron: string): string {
  const interval = /^@every (\d+)([smh])$/.exec(cron);
  if (interval) return every(interval[1], UNITS[interval[2]]);

  const [minute, hour, date, month, weekday] = (SHORTHANDS[cron] ?? cron).trim().split(/\s+/);
  const days = month === '*' && weekday ? daysInWords(date, weekday) : undefined;
  if (days && /^\d+$/.test(minute) && NUMBERS.test(hour)) {
    return `${days} at ${listOf(hour.split(',').map((each) => clock(each, minute)))}`;
  }
  if (days === REPEATS.daily && hour === '*') {
    const step = minute === '*' ? '1' : /^\*\/(\d+)$/.exec(minute)?.[1];
    if (step && 60 % Number(step) === 0) return every(step, 'minute');
    if (minute === '0') return REPEATS.hourly;
    if (/^\d+$/.test(minute)) return `${REPEATS.hourly} at minute ${minute}`;
  }
  return `By the timetable ${cron}`;
}

function daysInWords(date: string, weekday: string): string | undefined {
  if (weekday === '*') {
    if (date === '*') return REPEATS.daily;
    if (date.toUpperCase() === 'L') return 'On the last day of each month';
    return NUMBERS.test(date) ? `On day ${listOf(date.split(','))} of each month` : undefined;
  }
  const ranges = weekday.split(',').map((range) => range.split('-').map(weekdayName));
  if (date !== '*' || ranges.flat().includes(undefined)) return undefined;
  const words = listOf(ranges.map((range) => range.join(' to ')));
  return weekday.includes('-') ? words : `Every ${words}`;
}

function weekdayName(written: string): string | undefined {
  return WEEKDAYS.find((name, number) => written === String(number) || written.toUpperCase() === name.slice(0, 3).toUpperCase());
}

/** Returns a moment as the reader's own clock and calendar show it, such as "Fri 1 Jan, 07:00". */
export function localTime(time: string): string {
  const moment = new Date(time);
  const year = moment.getFullYear() === new Date().getFullYear() ? undefined : 'numeric';
  return moment.toLocaleString('en-GB', { weekday: 'short', day: 'numeric', month: 'short', year, hour: '2-digit', minute: '2-digit' });
}

export function readersZone(): string {
  return Intl.DateTimeFormat().resolvedOptions().timeZone;
}
