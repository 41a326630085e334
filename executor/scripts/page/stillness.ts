// Says whether a document may yet change by itself. Unlike work.ts, this counts every timer, whoever has set it.
import { loaders } from './around';
import { wrap } from './native';

/** Nothing is awaited for longer than this, in ms, so a timer that is due later makes no difference. */
const LONGEST_WAIT = 10_000;
/** How late a timer or a frame may come, in ms. */
const SLACK = 200;
/** The number of timers past which those that have run are forgotten. */
const MOST_KEPT = 1000;

const now = performance.now.bind(performance);
const timers = new Map<unknown, { due: number; every?: number }>();
let frameAskedAt = -Infinity;

export function watchStillness(): void {
  for (const name of ['setTimeout', 'setInterval'] as const) {
    wrap(window, name, (set, _, args) => {
      const id = set.apply(window, args);
      const delay = Math.max(1, Number(args[1]) || 0);
      if (timers.size > MOST_KEPT) forgetPast();
      timers.set(id, { due: now() + delay, every: name === 'setInterval' ? delay : undefined });
      return id;
    });
  }
  for (const name of ['clearTimeout', 'clearInterval'] as const) {
    wrap(window, name, (clear, _, args) => {
      timers.delete(args[0]);
      return clear.apply(window, args);
    });
  }
  wrap(window, 'requestAnimationFrame', (ask, _, args) => {
    frameAskedAt = now();
    return ask.apply(window, args);
  });
}

function forgetPast(): void {
  for (const [id, timer] of timers) {
    const late = now() - SLACK - timer.due;
    if (late > 0 && timer.every) timer.due += Math.ceil(late / timer.every) * timer.every;
    else if (late > 0) timers.delete(id);
  }
}

/** Reports whether the document has loaded, has no timer that is due soon, and shows nothing that moves or is busy. */
export function isStill(): boolean {
  forgetPast();
  const hasTimer = now() - frameAskedAt < SLACK || [...timers.values()].some(({ due }) => due - now() <= LONGEST_WAIT);
  const moves = document.getAnimations().some(({ playState }) => playState === 'running');
  const willReload = !!document.querySelector('meta[http-equiv=refresh i]');
  return document.readyState === 'complete' && !hasTimer && !moves && !willReload && !loaders().length;
}
