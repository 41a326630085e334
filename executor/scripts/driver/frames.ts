// Calls the page script, with its types.
import type { ElementHandle, Frame, JSHandle } from 'playwright-core';
import type { PageApi } from '../page';
import type { Tab } from './tabs';
import { FRAME_BOUND, ignore, within } from './waiting';

export type Handle = ElementHandle<Element>;

type AsHandle<T> = T extends Element ? Handle : T extends Element[] ? Handle[] : T;
type AsHandles<Args> = { [Index in keyof Args]: AsHandle<Args[Index]> };
type Returned<Name extends keyof PageApi> = Awaited<ReturnType<PageApi[Name]>> | undefined;

/** Runs in the page. A frame that has no page script answers undefined. */
function callApi([name, args]: unknown[]): unknown {
  const api = Reflect.get(window, Symbol.for('graphrun'));
  return api?.[name as string](...(args as unknown[]));
}

export function inPage<Name extends keyof PageApi>(frame: Frame, name: Name, ...args: AsHandles<Parameters<PageApi[Name]>>): Promise<Returned<Name>> {
  return frame.evaluate(callApi, [name, args] as unknown[]) as Promise<Returned<Name>>;
}

type Finder = { [Name in keyof PageApi]: ReturnType<PageApi[Name]> extends Element | null ? Name : never }[keyof PageApi];

/** Is `inPage` for a function that returns an element. */
export async function elementIn<Name extends Finder>(frame: Frame, name: Name, ...args: AsHandles<Parameters<PageApi[Name]>>): Promise<Handle | null> {
  const found = await frame.evaluateHandle(callApi, [name, args] as unknown[]);
  return (found as JSHandle).asElement();
}

/** Returns the frame that is at a point of another, or with no point, that has the focus. */
export async function frameAt(frame: Frame, point: object): Promise<Frame | null | undefined> {
  return (await elementIn(frame, 'elementAt', point))?.contentFrame();
}

const prefixes = new WeakMap<Frame, string>();
let nextFrame = 1;

/** Returns what the refs of a frame's elements begin with. */
export function prefixOf(frame: Frame): string {
  if (frame.parentFrame() && !prefixes.has(frame)) prefixes.set(frame, `f${nextFrame++}`);
  return prefixes.get(frame) ?? '';
}

export function frameOfRef(tab: Tab, ref: string): Frame | undefined {
  return tab.page.frames().find((frame) => prefixOf(frame) === ref.slice(0, ref.indexOf('e')));
}

export function framesOf(tab: Tab): Frame[] {
  return tab.page.frames().filter((frame) => frame === tab.page.mainFrame() || frame.url());
}

/** Asks every frame of a tab. One that fails, or a subframe that is slow, answers undefined. */
export function inFrames<T>(tab: Tab, ask: (frame: Frame) => Promise<T>, mainBound = 60_000): Promise<(T | undefined)[]> {
  return Promise.all(framesOf(tab).map((frame) => within(frame.parentFrame() ? FRAME_BOUND : mainBound, ask(frame).catch(ignore))));
}

export async function handleOf(tab: Tab, ref: string | undefined): Promise<Handle | null> {
  const frame = ref && frameOfRef(tab, ref);
  return frame ? elementIn(frame, 'elementOf', ref).catch(() => null) : null;
}

export async function frameOf(tab: Tab, el: Handle | null): Promise<Frame> {
  const owner = el && tab.page.frames().length > 1 ? await el.ownerFrame() : null;
  return owner ?? tab.page.mainFrame();
}
