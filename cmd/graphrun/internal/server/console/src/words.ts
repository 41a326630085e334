// How values are put into words.
import type { Summary } from './schema';

export type Status = Summary['status'];

export const STATUS_NAMES: Record<Status, string> = {
  queued: 'Queued',
  running: 'Running',
  paused: 'Paused',
  needs_human_review: 'Needs you',
  passed: 'Passed',
  failed: 'Failed',
  cancelled: 'Cancelled',
};

export function hasEnded(run: Summary): boolean {
  return !['queued', 'running', 'paused'].includes(run.status) && !run.question;
}

const UNITS: [Intl.RelativeTimeFormatUnit, number][] = [['day', 86_400_000], ['hour', 3_600_000], ['minute', 60_000]];

export function fromNow(time: string, now = Date.now()): string {
  const gap = Date.parse(time) - now;
  const [unit, length] = UNITS.find(([, length]) => Math.abs(gap) >= length) ?? [];
  if (!unit || !length) return gap > 1000 ? 'within a minute' : 'just now';
  return new Intl.RelativeTimeFormat('en').format(Math.round(gap / length), unit);
}

export function count(n: number, noun: string): string {
  return `${n.toLocaleString('en')} ${noun}${n === 1 ? '' : 's'}`;
}

/** Makes a sentence of one of the server's messages. */
export function sentence(message: string): string {
  // A check's title names its condition, and so does its error.
  const once = message.replace(/(Check that (.+) \(step [^)]*\) failed: )\2 does not hold: /, '$1');
  const text = once.charAt(0).toUpperCase() + once.slice(1);
  return /[.?!]$/.test(text) ? text : `${text}.`;
}

/** Returns each {{name}} of a text once. */
export function variablesIn(text: string): string[] {
  const names = [...text.matchAll(/\{\{\s*([\p{L}_][\p{L}\p{N}_-]*)\s*\}\}/gu)].map((match) => match[1]);
  return [...new Set(names)];
}

/** Returns the line that a recipe's mistake names, or 0. */
export function lineOf(message = ''): number {
  return Number(/\bline (\d+)/.exec(message)?.[1] ?? 0);
}
