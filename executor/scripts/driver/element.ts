// What every op on one element goes through: it arms the page's guard, acts, and waits for the effects.
import type { Frame } from 'playwright-core';
import type { Arming } from '../page/guard';
import type { ActResult, Aim, Armed, Done, Ending } from '../shared/protocol';
import { finishSearch } from './choose';
import { Failure, failureOf } from './failure';
import { frameOf, type Handle, handleOf, inPage } from './frames';
import { sameVersions, snapshot } from './look';
import { forgetEntered, recallEntered } from './reloaded';
import { type Rested, settle, settled } from './settle';
import { current, type Tab } from './tabs';
import { ignore, type Live } from './waiting';
import type { Widget } from './widget';

/** An element whose guard is armed. */
interface Ready {
  widget: Widget;
  /** The element as the page described it just now. */
  was: Armed;
  /** Ends the action, and waits for the page to rest. */
  end: (ending?: Ending) => Promise<Rested>;
}

/** What an action reports. If it has not ended itself, and so has no `rested`, it is ended with its `ending`. */
interface Acted<Result> {
  result?: Result;
  ending?: Ending;
  rested?: Rested;
}

/** What one op does to its element, with what the page's guard must know of that. */
interface Action<Result> extends Pick<Arming, 'clicks' | 'enters' | 'locale'> {
  act: (ready: Ready) => Promise<Acted<Result> | void>;
}

/** Carries an action out. It reports `stale`, having done nothing, if the page has moved on since the element was matched. */
export async function onElement<Result>(tab: Tab, aim: Aim, live: Live, action: Action<Result>): Promise<Done<ActResult> | Done<ActResult & Result>> {
  const refs = [aim.ref, ...(aim.lenient ? aim.scopeRefs ?? [] : [])];
  const handles = await Promise.all(refs.map((ref) => handleOf(tab, ref)));
  try {
    const [el, ...scopes] = handles;
    return el && scopes.every((scope) => scope !== null) ? await actOn(tab, el, scopes, aim, live, action) : { stale: true };
  } finally {
    for (const handle of handles) handle?.dispose().catch(ignore);
  }
}

async function actOn<Result>(tab: Tab, el: Handle, scopes: Handle[], aim: Aim, live: Live, { clicks, enters, locale, act }: Action<Result>): Promise<Done<ActResult>> {
  const { navigations } = tab;
  const { versions, lenient, numbersTick, secret } = aim;
  const frame = await frameOf(tab, el);
  const widget = { el, frame, keyboard: tab.page.keyboard, mouse: tab.page.mouse };
  if (await finishSearch(widget)) return { stale: true };
  await recallEntered(tab, versions);
  const arm = (vouching: Handle[]) => inPage(frame, 'arm', el, vouching, { versions, lenient, numbersTick, secret, clicks, enters, locale });
  const was = await arm(scopes).catch(() => arm([])).catch(ignore); // a scope may lie in an outer frame
  if (!was) return { stale: true };
  if (!enters && was.checked === undefined) forgetEntered();
  tab.armed = frame;
  tab.chooser = undefined;

  const end = (ending: Ending = {}) => settle(tab, { navigations, frame, ending });
  let acted;
  try {
    acted = await act({ widget, was, end }) ?? {};
  } catch (error) {
    // Closing its own tab is an effect of the action, and no failure.
    if (tab.page.isClosed()) return settled(current);
    return live() ? recover(failureOf(error), tab, frame, el, navigations) : {};
  }
  if (!live()) return {};

  const rested = acted.rested ?? await end(acted.ending);
  const looks = aim.lookAfter && !rested.blocked && live() && !sameVersions(versions, rested.versions);
  return {
    ...acted.result,
    settled: rested,
    stale: rested.blocked,
    was: { checked: was.checked, value: was.value, secret: was.secret, shown: was.shown, takes: was.takes },
    state: rested.state,
    snapshot: looks && current ? await snapshot(current).catch(ignore) : undefined,
  };
}

async function recover(failure: Failure, tab: Tab, frame: Frame, el: Handle, navigations: number): Promise<Done<ActResult>> {
  const ended = await inPage(frame, 'disarm', 0, {}).catch(ignore);
  // Only what the page never got may be tried again.
  if (ended?.blocked) return { stale: true };
  if (failure.kind === 'detached') return ended?.delivered ? settled(tab, { navigations }) : { stale: true };
  if (failure.kind === 'covered') throw new Failure('covered', (await inPage(frame, 'coverOf', el).catch(ignore)) || 'another element');
  throw failure;
}
