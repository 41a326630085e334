// Follows the requests and short timers that a call sets off, so that the call can wait for
// its own effects and for nothing else. Each call begins an epoch. Work counts if it descends
// from the current epoch. What descends from an interval or an earlier epoch is background.
import type { Lineage } from '../shared/protocol';
import { type Callable, cancelLater, later, nextTask } from './native';

export interface Work extends Lineage {
  epoch: number;
  /** It descends from a call, however long ago. */
  byCall: boolean;
  /** How many timers led to it. */
  depth: number;
  /** The delays of all the timers that led to it. */
  waited: number;
  isRequest?: boolean;
  callback?: Callable;
  /** How often in a row its callback has scheduled itself. */
  rounds?: number;
}

const BACKGROUND = -1;
const pending = new Set<Work>();
let epoch = 0;
/** When the first call was made in this document. */
let calledAt = Infinity;
let inCall = false;
/** The site has answered something other than a GET that the last call sent. */
let answered = false;
/** The work whose callback, or whose callback's microtasks, are running. */
let running: Work | null = null;
const waiters = new Set<() => void>();
let aroundBackground = (run: () => unknown) => run();

export function beginEpoch(): void {
  endEpoch();
  running = null;
  calledAt = Math.min(calledAt, performance.now());
  inCall = true;
  answered = false;
}

/** Stops waiting for the epoch's work, and reports whether a request was among it. */
export function endEpoch(): boolean {
  const unanswered = isRequesting();
  pending.clear();
  inCall = false;
  epoch++;
  return unanswered;
}

/** Reports whether the code that is running now answers the call in hand. */
export function isCallsOwn(): boolean {
  return inCall && (!running || running.epoch === epoch);
}

export function isBusy(): boolean {
  return pending.size > 0;
}

export function isRequesting(): boolean {
  return [...pending].some((work) => work.isRequest);
}

/** Resolves once the page is no longer busy, or after `ms`. */
export function idle(ms: number, isStillBusy = isBusy): Promise<void> {
  return new Promise((resolve) => {
    const end = () => {
      waiters.delete(check);
      cancelLater(timer);
      resolve();
    };
    const check = () => isStillBusy() || end();
    const timer = later(end, ms);
    waiters.add(check);
    check();
  });
}

export function noteAnswer(to: Work): void {
  answered ||= to.byCall && !to.repeats;
}

export function hasBeenAnswered(): boolean {
  // The page's own listener for a socket's message runs before ours.
  return answered || window.event?.target instanceof WebSocket;
}

export function firstCallTime(): number {
  return calledAt;
}

export function currentEpoch(): number {
  return epoch;
}

export function runningWork(): Work | null {
  return running;
}

/** Returns where the code that is running now comes from. */
export function lineage(): Lineage {
  return { load: running?.load ?? calledAt === Infinity, repeats: running?.repeats ?? false };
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
  // What a page sends as it is left is its own housekeeping.
  for (const type of ['beforeunload', 'pagehide', 'visibilitychange']) addEventListener(type, () => enter(track(0, true)), true);
}

/** Runs a timer's callback as a part of its work. */
export function runAs(work: Work, callback: Callable, run: () => unknown): unknown {
  enter(work, callback);
  try {
    return work.epoch === epoch ? run() : aroundBackground(run);
  } finally {
    finish(work);
  }
}

/** Registers work that ends after a delay, or with none, at no known time. */
export function track(delay = 0, repeats = false): Work {
  const parent = running ?? { epoch, byCall: inCall, depth: 0, waited: 0 };
  const work: Work = { ...lineage(), epoch: parent.epoch, byCall: parent.byCall, depth: parent.depth, waited: parent.waited + delay, isRequest: !delay };
  work.repeats ||= repeats;
  // Timers that are set while a page loads are mostly carousels and trackers.
  const [longest, longestChain] = epoch ? [1000, 1200] : [500, 600];
  if (repeats || work.epoch !== epoch || delay > longest || work.waited > longestChain) work.epoch = BACKGROUND;
  else pending.add(work);
  return work;
}

export function finish(work: Work | undefined): void {
  if (work && pending.delete(work)) waiters.forEach((check) => check());
}

export function enter(work: Work, callback?: Callable): void {
  const entered = { ...work, callback };
  running = entered;
  void nextTask().then(() => {
    if (running === entered) running = null;
  });
}
