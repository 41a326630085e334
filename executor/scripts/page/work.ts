// Follows the requests and short timers that a call sets off, so that the call can wait for
// its own effects and for nothing else. Each call begins an epoch. Work counts if it descends
// from the current epoch. What descends from an interval or an earlier epoch is background.
import type { Lineage } from '../shared/protocol';
import { type Callable, cancelLater, later, nextTask, signal, wrap } from './native';

interface Work extends Lineage {
  epoch: number;
  /** The delays of all the timers that led to it. */
  waited: number;
  isRequest?: boolean;
  callback?: Callable;
  /** How often in a row its callback has scheduled itself. */
  rounds?: number;
}

const BACKGROUND = -1;
const MOST_DEBOUNCES = 10;
const pending = new Set<Work>();
const timers = new Map<string, Work>();
let epoch = 0;
let called = false;
/** The work whose callback, or whose callback's microtasks, are running. */
let running: Work | null = null;
let onIdle = () => {};
let aroundBackground = (run: () => unknown) => run();

export function beginEpoch(): void {
  endEpoch();
  running = null;
  called = true;
}

/** Stops waiting for the epoch's work, and reports whether a request was among it. */
export function endEpoch(): boolean {
  const unanswered = [...pending].some((work) => work.isRequest);
  pending.clear();
  epoch++;
  return unanswered;
}

export function isBusy(): boolean {
  return pending.size > 0;
}

export function idle(ms: number): Promise<void> {
  return new Promise((resolve) => {
    const timer = later(resolve, ms);
    onIdle = () => {
      cancelLater(timer);
      resolve();
    };
  });
}

/** Returns where the code that is running now comes from. */
export function lineage(): Lineage {
  return { load: running?.load ?? !called, repeats: running?.repeats ?? false };
}

export function wrapBackground(around: typeof aroundBackground): void {
  aroundBackground = around;
}

export function watchWork(): void {
  for (const type of ['pointerdown', 'click', 'keydown', 'input', 'change']) {
    addEventListener(type, (event) => {
      if (event.isTrusted) running = null;
    }, true);
  }
  watchTimers();
  watchRequests();
}

/** Registers work that ends after a delay, or with none, at no known time. */
function track(delay = 0, repeats = false): Work {
  const work: Work = { ...lineage(), epoch: running?.epoch ?? epoch, waited: (running?.waited ?? 0) + delay, isRequest: !delay };
  work.repeats ||= repeats;
  // Timers that are set while a page loads are mostly carousels and trackers.
  const [longest, longestChain] = epoch ? [1000, 1200] : [500, 600];
  if (repeats || work.epoch !== epoch || delay > longest || work.waited > longestChain) work.epoch = BACKGROUND;
  else pending.add(work);
  return work;
}

function finish(work: Work | undefined): void {
  if (work && pending.delete(work) && !pending.size) onIdle();
}

function enter(work: Work, callback?: Callable): void {
  const entered = { ...work, callback };
  running = entered;
  void nextTask().then(() => {
    if (running === entered) running = null;
  });
}

function watchTimers(): void {
  const schedule = (kind: string, delayOf: (given: unknown) => number, repeats = false) => (original: Callable, _: unknown, args: unknown[]) => {
    if (typeof args[0] !== 'function') return original.apply(window, args);
    const callback = args[0] as Callable;
    // A callback that schedules itself again is a loop, as an interval is.
    const loops = running?.callback === callback;
    const work = track(delayOf(args[1]), repeats || loops);
    // So does a debounce, a few times. What it then sends is still the call's.
    work.rounds = loops ? (running?.rounds ?? 0) + 1 : 0;
    if (loops && !work.load && !running?.repeats && work.rounds < MOST_DEBOUNCES) work.repeats = false;
    function tracked(this: unknown, ...given: unknown[]) {
      timers.delete(kind + id);
      enter(work, callback);
      const run = () => callback.apply(this, given);
      try {
        return work.epoch === epoch ? run() : aroundBackground(run);
      } finally {
        finish(work);
      }
    }
    const id = original.call(window, tracked, ...args.slice(1));
    if (work.epoch !== BACKGROUND) timers.set(kind + id, work);
    return id;
  };
  const cancel = (kind: string) => (original: Callable, _: unknown, [id]: unknown[]) => {
    finish(timers.get(kind + id));
    timers.delete(kind + id);
    return original.call(window, id);
  };
  wrap(window, 'setTimeout', schedule('timer', (delay) => Math.max(1, Number(delay) || 0)));
  wrap(window, 'setInterval', schedule('timer', () => 1, true));
  wrap(window, 'requestAnimationFrame', schedule('frame', () => 60));
  wrap(window, 'clearTimeout', cancel('timer'));
  wrap(window, 'clearInterval', cancel('timer'));
  wrap(window, 'cancelAnimationFrame', cancel('frame'));
}

function trackPromise(start: () => unknown): Promise<unknown> {
  const work = track();
  // The page gets the derived promise, so an unhandled rejection stays unhandled.
  return (start() as Promise<unknown>).finally(() => {
    enter(work);
    finish(work);
  });
}

/** Tells the driver of a request that no call set off, since to the driver all requests look alike. */
function declare(method: unknown, url: unknown): void {
  const from = lineage();
  const verb = String(method).toUpperCase();
  if (verb === 'GET' || !(from.load || from.repeats) || !URL.canParse(String(url), document.baseURI)) return;
  signal({ sending: `${verb} ${new URL(String(url), document.baseURI).href}`, lineage: from });
}

function watchRequests(): void {
  wrap(window, 'fetch', (fetch, _, args) => {
    const request = args[0] instanceof Request ? args[0] : { method: 'GET', url: args[0] };
    declare((args[1] as RequestInit | undefined)?.method ?? request.method, request.url);
    return trackPromise(() => fetch.apply(window, args));
  });
  for (const name of ['json', 'text', 'blob', 'arrayBuffer', 'formData'] as const) {
    wrap(Response.prototype, name, (read, self, args) => trackPromise(() => read.apply(self, args)));
  }

  const opened = new WeakMap<XMLHttpRequest, unknown[]>();
  wrap(XMLHttpRequest.prototype, 'open', (open, self, args) => {
    opened.set(self, args);
    return open.apply(self, args);
  });
  wrap(XMLHttpRequest.prototype, 'send', (send, self, args) => {
    const [method = 'GET', url] = opened.get(self) ?? [];
    declare(method, url);
    const work = track();
    self.addEventListener('readystatechange', () => enter(work), true);
    self.addEventListener('loadend', () => finish(work), { once: true });
    try {
      return send.apply(self, args);
    } catch (error) {
      finish(work);
      throw error;
    }
  });

  // A message has no reply of its own, so the next one counts as its reply, if it comes soon.
  wrap(WebSocket.prototype, 'send', (send, self, args) => {
    const work = track(300);
    self.addEventListener('message', () => finish(work), { once: true });
    later(() => finish(work), 300);
    return send.apply(self, args);
  });
}
