import type { Calm } from '../shared/protocol';
import { currentVersion, documentVersion } from './changes';
import { takeExpected } from './expected';
import { nextTask } from './native';
import { endEpoch, idle, isBusy } from './work';

/** The number of rounds after which a document that never stops changing counts as at rest. */
const MOST_RESTLESS = 50;

/** Resolves once the epoch's work is done and the document has stopped changing, or after `bound` ms. */
export async function rest(bound: number): Promise<Calm> {
  const deadline = performance.now() + bound;
  for (let restless = 0; performance.now() < deadline;) {
    if (isBusy()) await idle(deadline - performance.now());
    const before = currentVersion();
    await nextTask();
    await nextTask();
    if (isBusy()) continue;
    if (before === currentVersion() || ++restless > MOST_RESTLESS) break;
  }
  return { version: documentVersion(), expected: takeExpected(), unanswered: endEpoch() };
}
