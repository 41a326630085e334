// Waits for what the last call set off, and follows it into a new document or tab.
import type { Frame } from 'playwright-core';
import type { Disarmed, ElementState, Ending, Expected } from '../shared/protocol';
import { allSaved } from './downloads';
import { Failure } from './failure';
import { framesOf, inPage } from './frames';
import { keepEntered } from './reloaded';
import { current, type Tab } from './tabs';
import { BOUND, FRAME_BOUND, happened, ignore, until, within } from './waiting';

export interface Settled {
  versions: string[];
  unanswered: boolean;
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

type Rested = Partial<Disarmed> & { lost?: boolean };

export async function settle(start: Tab | undefined, call: Call = {}): Promise<Settled> {
  const deadline = Date.now() + BOUND;
  const left = () => Math.max(0, deadline - Date.now());
  const result: Settled = { versions: [], unanswered: false };
  const navigations = call.navigations ?? start?.navigations ?? 0;
  let tab = start;
  let armed = call.frame;

  async function restIn(frame: Frame): Promise<Rested> {
    const isArmed = frame === armed;
    const bound = isArmed || !frame.parentFrame() ? left() : Math.min(left(), FRAME_BOUND);
    const resting: Promise<Rested | undefined> = isArmed ? inPage(frame, 'disarm', bound, call.ending ?? {}) : inPage(frame, 'rest', bound);
    const calm = await within(bound + 200, resting.catch((): Rested => ({ lost: true })));
    if (isArmed) Object.assign(result, { blocked: calm?.blocked, state: calm?.state });
    if (calm) keepEntered(frame, calm);
    return calm ?? {};
  }

  while (tab && !tab.dialog) {
    const seen = tab.navigations;
    const calms = await Promise.all(framesOf(tab).map(restIn));
    armed = undefined;
    const refusal = calms.find((calm) => calm.refusal)?.refusal;
    if (refusal) throw new Failure('other', refusal);
    await awaitExpected(tab, Object.assign({}, ...calms.map((calm) => calm.expected)), navigations, left);
    const wasLoading = tab.loading.size > 0;
    const loaded = await awaitLoaded(tab, navigations, left);
    result.versions = calms.flatMap((calm) => calm.version ?? []);
    result.unanswered = !loaded || calms.some((calm) => calm.unanswered);

    const moved: boolean = !tab.reading && current !== tab;
    const restless = moved || wasLoading || seen !== tab.navigations || calms.some((calm) => calm.lost);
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
