// Some pages save without a timer of the call's own: on an interval that has run since they loaded, or when a toast's progress bar ends.
import { firstCallTime } from './work';

/** The bounds of an interval that may be an autosave, and of an animation that may be a countdown, in ms. */
const SLOWEST_AUTOSAVE = 30_000;
const LONGEST_COUNTDOWN = 10_000;
const SHORTEST = 1000;

const intervals = new Map<string, () => void>();
/** Something has been typed since the page last sent anything. */
let isDirty = false;
/** The form of the field that was last used. */
let lastForm: HTMLFormElement | null = null;

export function watchTyping(): void {
  for (const type of ['focusin', 'input']) addEventListener(type, ({ target }) => (lastForm = target instanceof Element ? target.closest('form') : null), true);
  addEventListener('input', ({ isTrusted }) => (isDirty ||= isTrusted), true);
}

/** Reports whether the field that was last used is in a form that has a button to send it, and so does not save by itself. */
export function isDrafting(): boolean {
  return [...lastForm?.elements ?? []].some((el) => /^(submit|image)$/.test((el as HTMLButtonElement).type) && el.checkVisibility());
}

export function noteSent(): void {
  isDirty = false;
}

export function noteInterval(key: string, delay: number, tick: () => void): void {
  if (delay >= SHORTEST && delay <= SLOWEST_AUTOSAVE) intervals.set(key, tick);
}

export function forgetInterval(key: string): void {
  intervals.delete(key);
}

export function mayAutosave(): boolean {
  return isDirty && intervals.size > 0;
}

/** Returns a tick of each interval that may save what was typed, once for that typing. */
export function takeAutosaves(): (() => void)[] {
  const ticks = isDirty ? [...intervals.values()] : [];
  isDirty = false;
  return ticks;
}

/** Returns the running animations that are slow enough to count down to something. */
export function countdowns(): Animation[] {
  const isCountdown = (animation: Animation) => {
    const length = Number(animation.effect?.getComputedTiming().endTime);
    return animation.playState === 'running' && length > SHORTEST && length <= LONGEST_COUNTDOWN;
  };
  return document.getAnimations().filter((animation) => isCountdown(animation) && Number(animation.startTime ?? Infinity) >= firstCallTime());
}
