import type { Idle } from '../shared/protocol';
import { currentVersion, documentVersion } from './changes';
import { endCall, unsent } from './entered';
import { takeExpected } from './expected';
import { later, nextTask } from './native';
import { endEpoch, idle, isBusy } from './work';

/** The number of rounds after which a document that never stops changing counts as at rest. */
const MOST_RESTLESS = 50;
/** The longest transition that is waited for, in ms. */
const LONGEST_MOVE = 600;

/** Waits until the page is quiet, and ends the call's epoch. */
export async function rest(bound: number): Promise<Idle> {
  await quiet(bound);
  return { version: documentVersion(), expected: takeExpected(), unanswered: endEpoch(), refusal: endCall(), unsent: unsent() };
}

/** Resolves once the epoch's work is done and the document has stopped changing, or after `bound` ms. */
export async function quiet(bound: number): Promise<void> {
  const deadline = performance.now() + bound;
  for (let restless = 0; performance.now() < deadline;) {
    if (isBusy()) await idle(deadline - performance.now());
    const before = currentVersion();
    await nextTask();
    await nextTask();
    if (isBusy()) continue;
    if (!await moved() && (before === currentVersion() || ++restless > MOST_RESTLESS)) break;
  }
}

const awaited = new WeakSet<Animation>();

/** Waits for short transitions that show, hide or move something, since a state is read from how it is drawn. It reports whether there were any. */
async function moved(): Promise<boolean> {
  const matters = (animation: Animation) => {
    const effect = animation.effect as KeyframeEffect | null;
    const changes = Object.keys(effect?.getKeyframes()[0] ?? {}).join();
    const isShort = Number(effect?.getComputedTiming().endTime) <= LONGEST_MOVE;
    // A ripple has no words, and lies over its button without taking clicks.
    const isOrnament = !effect?.target || (!effect.target.textContent && getComputedStyle(effect.target).pointerEvents === 'none' && !effect.pseudoElement);
    return animation.playState === 'running' && !awaited.has(animation) && isShort && /opacity|transform|translate|left|right|height/i.test(changes) && !isOrnament;
  };
  const running = document.getAnimations().filter(matters);
  if (!running.length || ++rounds > 3) {
    rounds = 0;
    return false;
  }
  running.forEach((animation) => awaited.add(animation));
  await Promise.race([Promise.allSettled(running.map((animation) => animation.finished)), new Promise((resolve) => later(resolve, LONGEST_MOVE))]);
  return true;
}

let rounds = 0;
