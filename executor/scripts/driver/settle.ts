// Waits for what the last call set off, and follows it into a new document or tab.
import type { Frame } from 'playwright-core';
import type { Disarmed, Done, ElementState, Ending, Expected, Settled } from '../shared/protocol';
import { allSaved } from './downloads';
import { Failure } from './failure';
import { framesOf, inPage } from './frames';
import { keepEntered } from './reloaded';
import { current, type Tab } from './tabs';
import { BOUND, FRAME_BOUND, happened, ignore, until, within } from './waiting';

/** How a tab came to rest, and what became of the element whose guard was armed. */
export interface Rested extends Settled {
  blocked?: boolean;
  state?: ElementState;
}

interface Call {
  /** The tab's count of navigations before the call. */
  navigations?: number;
  /** The frame whose guard is armed, and how to end the call there. */
  frame?: Frame;
  ending?: Ending;
}

type AtRest = Partial<Disarmed> & { lost?: boolean };

/** Is `settle` for an op that has nothing else to report. */
export async function settled(tab: Tab | undefined, call?: Call): Promise<Done> {
  return { settled: await settle(tab, call) };
}

export async function settle(start: Tab | undefined, call: Call = {}): Promise<Rested> {
  const deadline = Date.now() + BOUND;
  const left = () => Math.max(0, deadline - Date.now());
  const result: Rested = { versions: [], unanswered: false };
  const navigations = call.navigations ?? start?.navigations ?? 0;
  let tab = start;
  let armed = call.frame;

  async function restIn(frame: Frame): Promise<AtRest> {
    const isArmed = frame === armed;
    const bound = isArmed || !frame.parentFrame() ? left() : Math.min(left(), FRAME_BOUND);
    const resting: Promise<AtRest | undefined> = isArmed ? inPage(frame, 'disarm', bound, call.ending ?? {}) : inPage(frame, 'rest', bound);
    const idle = await within(bound + 200, resting.catch((): AtRest => ({ lost: true })));
    if (isArmed) Object.assign(result, { blocked: idle?.blocked, state: idle?.state });
    if (idle) keepEntered(frame, idle);
    return idle ?? {};
  }

  while (tab && !tab.dialog) {
    const seen = tab.navigations;
    const documents = await Promise.all(framesOf(tab).map(restIn));
    armed = undefined;
    const refusal = documents.find((idle) => idle.refusal)?.refusal;
    if (refusal) throw new Failure('other', refusal);
    await awaitExpected(tab, Object.assign({}, ...documents.map((idle) => idle.expected)), navigations, left);
    const wasLoading = tab.loading.size > 0;
    const loaded = await awaitLoaded(tab, navigations, left);
    result.versions = documents.flatMap((idle) => idle.version ?? []);
    result.unanswered = !loaded || documents.some((idle) => idle.unanswered);

    const moved: boolean = !tab.reading && current !== tab;
    const restless = moved || wasLoading || seen !== tab.navigations || documents.some((idle) => idle.lost);
    if (!restless || !left()) break;
    if (moved) tab = current;
    await tab?.ready;
    await tab?.page.waitForLoadState('domcontentloaded', { timeout: left() + 1 }).catch(ignore);
  }
  tab?.loading.clear();
  await allSaved();
  return result;
}

async function awaitExpected(tab: Tab, expected: Expected, navigations: number, left: () => number): Promise<void> {
  if (expected.navigation) await until(() => tab.navigations > navigations, Math.min(left(), 500));
  if (expected.tab) await until(() => happened('tab', 'downloading', 'fenced', 'refused'), left());
  if (expected.download || expected.print) await until(() => happened('downloading', 'fenced', 'refused'), left());
  if (expected.chooser) await until(() => tab.chooser, 1000);
}

async function awaitLoaded(tab: Tab, navigations: number, left: () => number): Promise<boolean> {
  const loaded = await until(() => !tab.loading.size || tab.page.isClosed(), left());
  // A download is a navigation that the browser gives up.
  const givenUp = tab.failure === 'net::ERR_ABORTED' && tab.navigations > navigations;
  if (givenUp) await until(() => happened('downloading', 'fenced', 'refused') || tab.download, 300);
  return loaded;
}
