// The ops that change something.
import type { Frame } from 'playwright-core';
import type { Arming } from '../page/guard';
import type { Direction } from '../page/scroll';
import type { Ending } from '../shared/protocol';
import { type Action, actions, pressKeys, selectPassage } from './actions';
import { finishSearch } from './choose';
import { session } from './config';
import { Failure, failureOf } from './failure';
import { frameOf, type Handle, handleOf, inFrames, inPage } from './frames';
import { sameVersions, snapshot } from './look';
import { forgetEntered, recallEntered } from './reloaded';
import { settle } from './settle';
import { current, type Tab } from './tabs';
import { readBack, textFor, wantedBy } from './typing';
import { answerChooser } from './upload';
import { ignore, within } from './waiting';

/** Reports whether anyone still waits for the op. A dialog ends it early, since a page with an open dialog answers nothing. */
export type Live = () => boolean;

interface Act extends Action, Arming {
  ref: string;
  /** The row and the heading that vouch for the element. */
  scopeRefs: string[];
  leave: Ending['leave'];
  /** The next call would ask for a snapshot first, so a round trip is spared. */
  lookAfter: boolean;
}

/** Does one thing to one element. It reports `stale`, having done nothing, if the page has moved on since the element was matched. */
export async function act(tab: Tab, call: Act, live: Live) {
  const refs = [call.ref, ...(call.lenient ? call.scopeRefs : [])];
  const handles = await Promise.all(refs.map((ref) => handleOf(tab, ref)));
  try {
    const [el, ...scopes] = handles;
    return el && scopes.every((scope) => scope !== null) ? await actOn(tab, el, scopes, call, live) : { stale: true };
  } finally {
    for (const handle of handles) handle?.dispose().catch(ignore);
  }
}

async function actOn(tab: Tab, el: Handle, scopes: Handle[], call: Act, live: Live) {
  const { navigations, responses } = tab;
  const { versions, lenient, numbersTick, secret } = call;
  const clicks = call.action === 'click' && !lenient && !call.doubleClick && call.button !== 'right' && !call.modifiers?.length && call.checked === undefined;
  const enters = call.action === 'type' || call.action === 'select';
  const locale = call.action === 'type' ? session.options.locale ?? '' : undefined;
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

  const filled = call.action === 'type' && !call.slowly && was.takes === 'text';
  const ending = { leave: call.leave, filled, clicked: call.action === 'click', chose: enters && (call.action === 'select' || was.takes === 'choice') };
  const end = (more: Ending = {}) => settle(tab, { navigations, frame, ending: { ...ending, ...more } });
  let worked, typed;
  try {
    call = { ...call, text: textFor(call, was, locale ?? '') };
    const wanted = wantedBy(call, was);
    worked = await actions[call.action](tab, widget, call, was);
    if (worked?.readBack && filled) Object.assign(ending, { filled: false, chose: true }); // the text only searched a select
    if (wanted && !worked?.chosen && live()) typed = await readBack({ widget, call, was, end, live, hasSent: () => tab.responses > responses }, wanted);
  } catch (error) {
    // Closing its own tab is an effect of the action, and no failure.
    if (tab.page.isClosed()) return settle(current);
    return live() ? recover(failureOf(error), tab, frame, el, navigations) : {};
  }
  if (!live()) return {};

  const settled = typed ?? await end();
  const looks = call.lookAfter && !settled.blocked && live() && !sameVersions(versions, settled.versions);
  const after = looks && current ? await snapshot(current).catch(ignore) : undefined;
  return { ...settled, stale: settled.blocked, was: { ...was, options: undefined, notation: undefined }, ...worked, snapshot: after };
}

async function recover(failure: Failure, tab: Tab, frame: Frame, el: Handle, navigations: number) {
  const ended = await inPage(frame, 'disarm', 0, {}).catch(ignore);
  // Only what the page never got may be tried again.
  if (ended?.blocked) return { stale: true };
  if (failure.kind === 'detached') return ended?.delivered ? settle(tab, { navigations }) : { stale: true };
  if (failure.kind === 'covered') throw new Failure('covered', (await inPage(frame, 'coverOf', el).catch(ignore)) || 'another element');
  throw failure;
}

/** Carries out an action that aims at no element. */
async function inEpoch(tab: Tab, live: Live, action: () => Promise<unknown>) {
  const { navigations } = tab;
  forgetEntered();
  await inFrames(tab, (frame) => inPage(frame, 'begin'));
  await action();
  return live() ? settle(tab, { navigations }) : {};
}

export function press(tab: Tab, keys: { key: string; times: number }, live: Live) {
  return inEpoch(tab, live, () => pressKeys(tab, keys));
}

export function mouse(tab: Tab, { x, y, to, click }: { x: number; y: number; to?: { x: number; y: number }; click?: boolean }, live: Live) {
  const device = tab.page.mouse;
  return inEpoch(tab, live, async () => {
    if (click) return device.click(x, y);
    await device.move(x, y);
    if (!to) return;
    await device.down();
    await device.move(to.x, to.y, { steps: 8 });
    await device.up();
  });
}

export async function answerDialog(tab: Tab, { accept, promptText }: { accept: boolean; promptText?: string }) {
  const { dialog, navigations } = tab;
  if (!dialog) throw new Error('no dialog of the browser is open; a dialog within the page is answered by clicking its buttons');
  tab.dialog = undefined;
  await (accept ? dialog.accept(promptText) : dialog.dismiss());
  return settle(tab, { navigations, frame: tab.armed });
}

export function upload(tab: Tab, { paths }: { paths: string[] }, live: Live) {
  return inEpoch(tab, live, () => answerChooser(tab, paths));
}

/** The source goes to the page as text. Nothing of it runs in the server. */
export async function evaluate(tab: Tab, { source }: { source: string }, live: Live) {
  let text;
  const settled = await inEpoch(tab, live, async () => {
    text = await within(30_000, tab.page.evaluate(`(async (f) => JSON.stringify(await (typeof f === 'function' ? f() : f)))((${source}\n))`));
  });
  return { ...settled, text };
}

/** Returns the element that bounds an op, or null for the whole page. */
async function boundsOf(tab: Tab, ref: string | undefined): Promise<Handle | null> {
  const el = await handleOf(tab, ref);
  if (ref && !el) throw new Error('the target was redrawn just now: try again');
  return el;
}

export async function scroll(tab: Tab, { ref, direction, byScreen }: { ref?: string; direction: Direction; byScreen: boolean }) {
  const el = await boundsOf(tab, ref);
  const moved = await inPage(await frameOf(tab, el), 'scroll', el, direction, byScreen);
  return { ...await settle(tab), moved };
}

export function selectText(tab: Tab, { ref, text }: { ref?: string; text: string }, live: Live) {
  return inEpoch(tab, live, async () => selectPassage(tab, await boundsOf(tab, ref), text));
}
