// The ops that do something in a page, and aim at no element.
import type { AnswerDialogArgs, Done, EvaluateArgs, EvaluateResult, Files, Keys, MouseArgs, ScrollArgs, ScrollResult, SelectTextArgs } from '../shared/protocol';
import { pressKeys, selectPassage } from './actions';
import { frameOf, type Handle, handleOf, inFrames, inPage } from './frames';
import { forgetEntered } from './reloaded';
import { settle, settled } from './settle';
import type { Tab } from './tabs';
import { giveToChooser } from './upload';
import { type Live, within } from './waiting';

/** Carries out an action that aims at no element. */
async function inEpoch(tab: Tab, live: Live, action: () => Promise<unknown>): Promise<Done> {
  const { navigations } = tab;
  forgetEntered();
  await inFrames(tab, (frame) => inPage(frame, 'begin'));
  await action();
  return live() ? settled(tab, { navigations }) : {};
}

export function press(tab: Tab, keys: Keys, live: Live): Promise<Done> {
  return inEpoch(tab, live, () => pressKeys(tab, keys));
}

export function mouse(tab: Tab, { at: { x, y }, dragTo, click }: MouseArgs, live: Live): Promise<Done> {
  const device = tab.page.mouse;
  return inEpoch(tab, live, async () => {
    if (click) return device.click(x, y);
    await device.move(x, y);
    if (!dragTo) return;
    await device.down();
    await device.move(dragTo.x, dragTo.y, { steps: 8 });
    await device.up();
  });
}

export async function answerDialog(tab: Tab, { accept, promptText }: AnswerDialogArgs): Promise<Done> {
  const { dialog, navigations } = tab;
  if (!dialog) throw new Error('no dialog of the browser is open; a dialog within the page is answered by clicking its buttons');
  tab.dialog = undefined;
  await (accept ? dialog.accept(promptText) : dialog.dismiss());
  return settled(tab, { navigations, frame: tab.armed });
}

export function answerChooser(tab: Tab, { paths }: Files, live: Live): Promise<Done> {
  return inEpoch(tab, live, () => giveToChooser(tab, paths));
}

/** The source goes to the page as text. Nothing of it runs in the server. */
export async function evaluate(tab: Tab, { source }: EvaluateArgs, live: Live): Promise<Done<EvaluateResult>> {
  let json;
  const done = await inEpoch(tab, live, async () => {
    json = await within(30_000, tab.page.evaluate<string>(`(async (f) => JSON.stringify(await (typeof f === 'function' ? f() : f)))((${source}\n))`));
  });
  return { ...done, json };
}

/** Returns the element that bounds an op, or null for the whole page. */
async function boundsOf(tab: Tab, ref: string | undefined): Promise<Handle | null> {
  const el = await handleOf(tab, ref);
  if (ref && !el) throw new Error('the target was redrawn just now: try again');
  return el;
}

export async function scroll(tab: Tab, { ref, direction, byScreen }: ScrollArgs): Promise<Done<ScrollResult>> {
  const el = await boundsOf(tab, ref);
  const moved = await inPage(await frameOf(tab, el), 'scroll', el, direction, byScreen);
  return { moved, settled: await settle(tab) };
}

export function selectText(tab: Tab, { ref, text }: SelectTextArgs, live: Live): Promise<Done> {
  return inEpoch(tab, live, async () => selectPassage(tab, await boundsOf(tab, ref), text));
}
