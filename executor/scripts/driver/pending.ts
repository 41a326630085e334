// Brings to an end what earlier calls have left going: requests that are unanswered, and timers that have yet to run.
import type { Done, FinishPendingArgs, FinishPendingResult } from '../shared/protocol';
import { session } from './config';
import { frameOf, handleOf, inFrames, inPage } from './frames';
import { awaitAnswers } from './requests';
import { settle } from './settle';
import { current, ownTabs, type Tab } from './tabs';
import { BOUND, ignore, sleep } from './waiting';
import { guardWorkers } from './worker_sockets';

/** With `always`, it waits for the page to rest even if nothing was pending. */
export async function finishPending(tab: Tab, { ids = [], wait = 0, hurry, ref, always }: FinishPendingArgs & { always?: boolean }): Promise<Done<FinishPendingResult>> {
  const awaits = always || (wait > 0 && ids.length > 0);
  const answered = await awaitAnswers(ids, wait);
  if (awaits) await sleep(100); // the page no longer counts that work as a call's
  const hurried = hurry && answered && await hurryTimers(tab, ref);
  if (!awaits && !hurried) return {};
  const { versions, unanswered } = await settle(current);
  return { hurried, settled: { versions, unanswered: unanswered || !answered } };
}

async function hurryTimers(tab: Tab, ref: string | undefined): Promise<boolean> {
  const pressed = await handleOf(tab, ref);
  const owner = await frameOf(tab, pressed);
  const tabs = ownTabs().filter((one) => !one.dialog);
  const ran = await Promise.all(tabs.map((one) => inFrames(one, (frame) => inPage(frame, 'hurry', BOUND, frame === owner ? pressed : null))));
  pressed?.dispose().catch(ignore);
  return ran.flat().includes(true);
}

/** Has the pages and their workers ask about every frame that a call sends over a socket, or again only about those that the session always asks about. */
export async function guardAllFrames(tab: Tab, all: boolean): Promise<void> {
  const policy = { ...session.sockets, all: all || session.sockets.all };
  await Promise.all([inFrames(tab, (frame) => inPage(frame, 'guardSockets', policy)), guardWorkers(policy)]);
}
