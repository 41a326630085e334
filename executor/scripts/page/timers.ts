// Follows the page's timers. Autosave and "Undo" send their request from one, seconds after the call that set it.
// So that nobody has to wait for those, they are run early, on a clock that is put forward for as long as each runs.
import { countdowns, forgetInterval, mayAutosave, noteInterval, takeAutosaves, watchTyping } from './autosave';
import { glance, isInPopup } from './mutations';
import { type Callable, cancelLater, frames, nextTask, wrap } from './native';
import { beginEpoch, currentEpoch, finish, hasBeenAnswered, idle, isRequesting, runAs, runningWork, track, type Work } from './work';

/** The longest timer that counts as a call's work, in ms. */
const LONGEST_DELAY = 10_000;
/** A chain of timers that is longer than this, in timers or in ms, is a poll. */
const MOST_IN_CHAIN = 12;
const LONGEST_CHAIN = 20_000;
/** An interval that is faster than this, in ms, is an animation and no countdown. */
const FASTEST_COUNTDOWN = 500;
const MOST_DEBOUNCES = 10;
/** A timer that is longer than this, in ms, is not waited for by its call. */
const LATE = 1000;
/** How far the clock is put forward for one step of an animation, in ms. */
const ANIMATION_STEP = 250;

/** A timer that a call has set, and that has not run yet. */
interface Timer {
  due: number;
  setIn: number;
  runEarly: () => void;
}

const now = performance.now.bind(performance);
const cancelFrame = cancelAnimationFrame.bind(window);
const works = new Map<string, Work>();
const waiting = new Map<string, Timer>();
/** How far the page's clock is ahead just now, and how far it is taken to be while timers are hurried, in ms. */
let ahead = 0;
let skipped = 0;
let hurrying = false;
/** An animation that a call has started waits for its next frame. */
let inFrameLoop = false;
/** When a call's timer last ran that the call had not waited for. */
let lastLate = -Infinity;

export function hasTimers(): boolean {
  return waiting.size > 0 || mayAutosave() || countdowns().length > 0;
}

export function isHurrying(): boolean {
  return hurrying;
}

export function watchTimers(): void {
  watchTyping();
  wrap(window, 'setTimeout', schedule('timeout'));
  wrap(window, 'setInterval', schedule('interval'));
  wrap(window, 'requestAnimationFrame', schedule('frame'));
  wrap(window, 'clearTimeout', cancel('timer'));
  wrap(window, 'clearInterval', cancel('timer'));
  wrap(window, 'cancelAnimationFrame', cancel('frame'));
  wrap(Date, 'now', (read) => Number(read()) + Math.ceil(ahead)); // a debounce keeps this function, and asks it whether it is early
  (window as { navigation?: EventTarget }).navigation?.addEventListener('navigate', (event) => finishBeforeLeaving(event as Leaving));
}

function schedule(kind: 'timeout' | 'interval' | 'frame') {
  return (original: Callable, _: unknown, args: unknown[]) => {
    if (typeof args[0] !== 'function') return original.apply(window, args);
    const callback = args[0] as Callable;
    const delay = kind === 'frame' ? 60 : Math.max(1, Number(args[1]) || 0);
    const work = workOf(callback, delay, kind);
    const id = original.call(window, onTime, ...args.slice(1));
    const key = (kind === 'frame' ? 'frame' : 'timer') + id;

    function run(as: Work, self: unknown, given: unknown[]) {
      works.delete(key);
      waiting.delete(key);
      if (kind === 'frame' && work.byCall) inFrameLoop = false;
      if (work.byCall && !work.repeats && delay > LATE) lastLate = now() + skipped;
      if (kind === 'interval') {
        work.repeats ||= !isFading(work, delay) && ++work.depth > MOST_IN_CHAIN;
        expect();
      }
      return runAs(as, callback, () => callback.apply(self, given));
    }
    function onTime(this: unknown, ...given: unknown[]) {
      return run(work, this, given);
    }
    function runEarly() {
      if (kind === 'timeout') cancelLater(id as number);
      if (kind === 'frame') cancelFrame(id as number);
      finish(work);
      run({ ...work, epoch: currentEpoch(), waited: 0 }, window, kind === 'frame' ? [performance.now()] : args.slice(2));
    }
    function expect() {
      const isAnimated = kind !== 'timeout' && isFading(work, delay);
      const isCallsWork = work.byCall && !work.repeats && (isAnimated || (kind !== 'frame' && delay <= LONGEST_DELAY && work.depth <= MOST_IN_CHAIN));
      if (isCallsWork) waiting.set(key, { due: now() + skipped + (isAnimated ? ANIMATION_STEP : delay), setIn: currentEpoch(), runEarly });
    }

    if (work.epoch === currentEpoch()) works.set(key, work);
    if (kind === 'interval' && !work.byCall) noteInterval(key, delay, runEarly);
    inFrameLoop ||= kind === 'frame' && work.byCall;
    expect();
    return id;
  };
}

function workOf(callback: Callable, delay: number, kind: string): Work {
  const parent = runningWork();
  // A callback that schedules itself again is a loop, as an interval is.
  const loops = parent?.callback === callback;
  const work = track(delay, kind === 'interval' || loops);
  work.rounds = loops ? (parent?.rounds ?? 0) + 1 : 0;
  if (kind !== 'frame') work.depth++;
  // So does a debounce, a few times, and a countdown is an interval. What those send is still the call's.
  const isDebounce = loops && work.rounds < MOST_DEBOUNCES;
  const isCountdown = kind === 'interval' && work.byCall && delay >= FASTEST_COUNTDOWN;
  const isAnimated = kind !== 'timeout' && isFading(work, delay);
  if (isAnimated || ((isDebounce || isCountdown) && !work.load && !parent?.repeats)) work.repeats = false;
  return work;
}

/** A toast's timer may start a script that fades it out, and the request follows when that ends. */
function isFading(work: Work, delay: number): boolean {
  return work.byCall && delay < ANIMATION_STEP && now() + skipped - lastLate < LONGEST_DELAY / 2;
}

function cancel(kind: string) {
  return (original: Callable, _: unknown, [id]: unknown[]) => {
    finish(works.get(kind + id));
    works.delete(kind + id);
    waiting.delete(kind + id);
    forgetInterval(kind + id);
    return original.call(window, id);
  };
}

/** Runs the timers that calls have set, unless that might take away the element that is about to be pressed. It reports whether it did. */
export async function hurry(bound: number, pressed: Element | null): Promise<boolean> {
  // An autosave's interval is run only when its page may be left, or judged.
  const mayLeave = !pressed || !!pressed.closest('a[href]');
  const bars = countdowns();
  const since = Math.min(firstEpoch(), bars.length ? currentEpoch() - 1 : Infinity);
  if (!(waiting.size || bars.length || (mayLeave && mayAutosave())) || (pressed && isInPopup(pressed, since))) return false;
  beginEpoch();
  if (mayLeave) takeAutosaves().forEach(withClockAhead);
  bars.forEach((bar) => bar.finish());
  if (bars.length) await frames(2); // for their events
  await idle(bound, isRequesting);
  // What the page makes of an answer must be seen before the next timer takes it away. The driver then asks again.
  await runAllEarly(bound, hasBeenAnswered);
  return true;
}

function firstEpoch(): number {
  return Math.min(...Array.from(waiting.values(), (timer) => timer.setIn));
}

/** No timer runs while a request is open, since it may be that request's time limit. */
async function runAllEarly(bound: number, isEnough = () => false): Promise<void> {
  const deadline = now() + bound;
  hurrying = true;
  while (waiting.size && !isRequesting() && !isEnough() && now() < deadline) {
    const [key, next] = [...waiting].reduce((a, b) => (b[1].due < a[1].due ? b : a));
    const early = Math.max(skipped, next.due - now());
    if (early > LONGEST_CHAIN) {
      waiting.clear();
      break;
    }
    waiting.delete(key);
    skipped = early;
    glance(); // this timer may take away the toast that the last one has brought
    const wasLate = lastLate;
    withClockAhead(next.runEarly);
    // A library has one loop for all its animations, and the fade may have joined one that is running.
    await (lastLate !== wasLate && inFrameLoop ? frames(1) : nextTask());
    await idle(deadline - now(), isRequesting);
    await nextTask();
  }
  hurrying = false;
  skipped = 0;
  if (!waiting.size) lastLate = -Infinity;
}

/** The clock is put back at once, or a long run would send the site times that are hours ahead. */
function withClockAhead(run: () => void): void {
  const [realDate, realNow] = [Date, performance.now];
  ahead = skipped;
  window.Date = new Proxy(realDate, { construct: (date, args, extended) => Reflect.construct(date, args.length ? args : [date.now()], extended) });
  performance.now = () => now() + ahead;
  try {
    run();
  } catch (error) {
    reportError(error); // as the browser would for any timer
  } finally {
    ahead = 0;
    window.Date = realDate;
    performance.now = realNow;
  }
}

interface Leaving extends Event {
  navigationType: string;
  formData: FormData | null;
  downloadRequest: string | null;
  destination: { sameDocument: boolean; url: string };
}

/** The bound of the work that is done before a page is left, in ms. */
const LEAVING_BOUND = 4000;

/** A link in a toast is pressed while an earlier call's timers still wait. The page is left once they have run. */
function finishBeforeLeaving(event: Leaving): void {
  const { navigationType, formData, downloadRequest, destination } = event;
  const canBeMadeAgain = event.cancelable && /^(push|replace)$/.test(navigationType) && !formData && downloadRequest === null;
  if (hurrying || destination.sameDocument || !canBeMadeAgain || firstEpoch() >= currentEpoch()) return;
  event.preventDefault();
  const work = track(1);
  void nextTask().then(() => runAllEarly(LEAVING_BOUND)).then(() => {
    waiting.clear();
    location[navigationType === 'push' ? 'assign' : 'replace'](destination.url);
    finish(work);
  });
}
