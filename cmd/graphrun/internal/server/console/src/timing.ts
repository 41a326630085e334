// Between cron and the choices of the schedule form.

export const REPEATS = {
  daily: 'Every day',
  weekdays: 'Monday to Friday',
  weekly: 'Every Monday',
  hourly: 'Every hour',
  custom: 'As cron says',
};

export type Repeat = keyof typeof REPEATS;

const DAYS = { daily: '*', weekdays: '1-5', weekly: '1' };

/** The time is as a time field gives it, such as 07:30. */
export function cronOf(repeat: Repeat, time: string, custom: string): string {
  if (repeat === 'custom') return custom;
  if (repeat === 'hourly') return '0 * * * *';
  const [hour, minute] = time.split(':').map(Number);
  return `${minute} ${hour} * * ${DAYS[repeat]}`;
}

/** Returns cron in words if the form could have written it, and else as it is. */
export function inWords(cron: string): string {
  if (cron === '0 * * * *') return REPEATS.hourly;
  if (cron.startsWith('@every ')) return cron.replace('@e', 'E');
  const [, minute, hour, days] = /^(\d+) (\d+) \* \* (\S+)$/.exec(cron) ?? [];
  const repeat = Object.entries(DAYS).find(([, field]) => field === days)?.[0] as Repeat | undefined;
  return repeat ? `${REPEATS[repeat]} at ${hour.padStart(2, '0')}:${minute.padStart(2, '0')}` : cron;
}
