// Watches for the signs of an endless list: a page that listens to scrolling, and the timers that it sets in answer.

import { type Callable, nextTask, wrap } from './native';
import { lineage } from './work';

/** A timer that is set this soon after a scroll, in ms, is taken for the page's answer to it. */
const ANSWER_TIME = 1200;
const LONGEST_DELAY = 10_000;

let listens = false;
let scrolledAt = -Infinity;
let inObserver = false;
const dueAt = new Map<unknown, number>();

export function watchScrolling(): void {
  addEventListener('scroll', () => (scrolledAt = performance.now()), { capture: true, passive: true });
  wrap(EventTarget.prototype, 'addEventListener', (add, self, args) => {
    listens ||= /^(scroll|scrollend)$/.test(String(args[0]));
    return add.apply(self, args);
  });
  window.IntersectionObserver = new Proxy(IntersectionObserver, {
    construct(original, [callback, ...options], made) {
      listens = true;
      return Reflect.construct(original, [typeof callback === 'function' ? observing(callback) : callback, ...options], made);
    },
  });
  wrap(window, 'setTimeout', (set, _, args) => {
    const id = set.apply(window, args);
    const delay = Number(args[1]);
    if (delay > 0 && delay <= LONGEST_DELAY && answersScrolling()) dueAt.set(id, performance.now() + delay);
    return id;
  });
  wrap(window, 'clearTimeout', (clear, _, args) => {
    dueAt.delete(args[0]);
    return clear.apply(window, args);
  });
}

function observing(callback: Callable): Callable {
  return function (this: unknown, ...args) {
    inObserver = true;
    void nextTask().then(() => (inObserver = false));
    return callback.apply(this, args);
  };
}

function answersScrolling(): boolean {
  const { load, repeats } = lineage();
  return inObserver || (performance.now() - scrolledAt < ANSWER_TIME && !load && !repeats);
}

/** Reports whether the page would notice that one of these boxes, or the window, is scrolled. */
export function noticesScrolling(boxes: Element[]): boolean {
  return listens || [window, document, ...boxes].some((box) => !!(box as HTMLElement).onscroll);
}

/** Returns the time in ms until the last timer that scrolling has set off runs. */
export function timersDueIn(): number {
  const now = performance.now();
  for (const [id, due] of dueAt) {
    if (due < now) dueAt.delete(id);
  }
  return Math.ceil([...dueAt.values()].reduce((last, due) => Math.max(last, due - now), 0));
}
