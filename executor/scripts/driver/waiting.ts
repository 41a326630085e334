// Waiting, and the events that Go is told of with the next reply.
import type { BrowserEvent, EventKind } from '../shared/protocol';

/** The longest wait for a call's effects, in ms. */
export const BOUND = 5000;
/** The longest wait for a frame that does not answer. */
export const FRAME_BOUND = 1500;
export const NAVIGATION_TIMEOUT = 30_000;
/** Longer than any person takes to answer, and still a valid delay. */
export const FOREVER = 2 ** 31 - 1;

/** Reports whether anyone still waits for the op. A dialog ends it early, since a page with an open dialog answers nothing. */
export type Live = () => boolean;

const events: BrowserEvent[] = [];
const waiters = new Set<() => void>();

export function ignore(): undefined {
  return undefined;
}

export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Makes every waiter test its condition again. */
export function notify(): void {
  waiters.forEach((check) => check());
}

/** Waits until a condition holds, and reports whether it did in time. */
export function until(holds: () => unknown, ms: number): Promise<boolean> {
  return new Promise((resolve) => {
    const end = (result: boolean) => {
      waiters.delete(check);
      clearTimeout(timer);
      resolve(result);
    };
    const check = () => holds() && end(true);
    const timer = setTimeout(end, ms, false);
    waiters.add(check);
    check();
  });
}

/** Gives up on a promise after `ms`, with undefined. */
export function within<T>(ms: number, promise: Promise<T>): Promise<T | undefined> {
  let timer: ReturnType<typeof setTimeout>;
  promise.catch(ignore);
  const timeout = new Promise<undefined>((resolve) => {
    timer = setTimeout(() => resolve(undefined), ms);
  });
  return Promise.race([promise, timeout]).finally(() => clearTimeout(timer));
}

export function emit(kind: EventKind, text = '', suggested?: string): void {
  events.push({ kind, text, suggested });
  notify();
}

/** Reports whether one of these events has come since the last reply. */
export function happened(...kinds: EventKind[]): boolean {
  return events.some(({ kind }) => kinds.includes(kind));
}

export function takeEvents(): BrowserEvent[] {
  return events.splice(0);
}
