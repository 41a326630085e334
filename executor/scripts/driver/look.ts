// The ops that only look: snapshots, screenshots, tables, and what a call would set off.
import type { Point } from '../page/inspect';
import { failureOf } from './failure';
import { type AriaNode, flatten, type FrameFacts, iframeRefs } from './flatten';
import { frameAt, frameOf, framesOf, handleOf, inFrames, inPage } from './frames';
import { settle } from './settle';
import type { Tab } from './tabs';
import { FRAME_BOUND, ignore, sleep, within } from './waiting';

const MOST_ELEMENTS = 200_000;

export async function snapshot(tab: Tab) {
  const { navigations } = tab;
  try {
    return await snapshotOnce(tab);
  } catch (error) {
    if (navigations === tab.navigations && failureOf(error).kind !== 'navigated') throw error;
    await settle(tab);
    return snapshotOnce(tab);
  }
}

async function snapshotOnce(tab: Tab) {
  const frames = framesOf(tab);
  const answers = await inFrames(tab, (frame) => inPage(frame, 'annotate', MOST_ELEMENTS));
  try {
    const marks = answers.map((mark) => {
      if (mark && !('version' in mark)) throw new Error(`the page has ${mark.tooMany} elements, over the limit of ${MOST_ELEMENTS}: open a filtered or paged version of it`);
      return mark;
    });
    const boxes = marks.some((mark) => mark?.traits?.length);
    const tree = (await tab.page.ariaSnapshotJSON({ mode: 'ai', boxes, timeout: 45_000 })) as AriaNode[];
    const values = new Map(marks.flatMap((mark) => mark?.values ?? []));
    const top: FrameFacts = { base: marks[0]?.base ?? tab.page.url(), values, traits: new Map(marks[0]?.traits), frames: new Map() };
    // Links in a frame are relative to that frame.
    await Promise.all((frames.length > 1 ? iframeRefs(tree) : []).map(async (ref) => {
      const frame = await within(FRAME_BOUND, handleOf(tab, ref).then((el) => el?.contentFrame()).catch(ignore));
      const mark = frame ? marks[frames.indexOf(frame)] : undefined;
      top.frames.set(ref, { ...top, url: frame?.url(), base: mark?.base ?? top.base, traits: new Map(mark?.traits) });
    }));
    return {
      url: tab.page.url(),
      title: marks[0]?.title,
      password: marks.some((mark) => mark?.asksPassword),
      nodes: flatten(tree, top),
      versions: marks.flatMap((mark) => mark?.version ?? []),
    };
  } finally {
    void inFrames(tab, (frame) => inPage(frame, 'restore')); // whatever is sent next queues behind it
  }
}

export function sameVersions(a: string[], b: (string | undefined)[]): boolean {
  return a.length > 0 && a.join() === b.filter(Boolean).join();
}

/** Takes a snapshot once the page has left the given versions. If it stays at them for `wait` ms, it takes one only `always`. */
export async function look(tab: Tab, { versions, wait = 0, always }: { versions?: string[]; wait?: number; always?: boolean }) {
  const deadline = Date.now() + wait;
  while (versions && sameVersions(versions, await inFrames(tab, (frame) => inPage(frame, 'version')))) {
    if (Date.now() >= deadline) return always ? { snapshot: await snapshot(tab) } : {};
    await sleep(25);
  }
  return { snapshot: await snapshot(tab) };
}

/** Takes a picture with these values, and the fields that got a secret, covered. */
export async function screenshot(tab: Tab, { values }: { values: string[] }) {
  const mask = framesOf(tab).flatMap((frame) => [frame.locator('[data-graphrun-secret]'), ...values.map((value) => frame.getByText(value))]);
  const image = await tab.page.screenshot({ type: 'jpeg', quality: 70, scale: 'css', timeout: 15_000, mask: values.length ? mask : [] });
  return { image: image.toString('base64') };
}

export async function table(tab: Tab, { ref }: { ref: string }) {
  const el = await handleOf(tab, ref);
  return el ? { table: await inPage(await frameOf(tab, el), 'table', el) } : { stale: true };
}

/** Says what a click or a key would set off: on a ref, at a point, or where the focus is. */
export async function inspect(tab: Tab, { ref, x, y, enter }: Point & { ref?: string; enter?: boolean }) {
  if (ref) {
    const el = await handleOf(tab, ref);
    if (!el) return { stale: true };
    try {
      return { hit: await inPage(await frameOf(tab, el), 'hitBy', el, {}, enter) };
    } catch {
      return { stale: true };
    } finally {
      el.dispose().catch(ignore);
    }
  }
  let frame = tab.page.mainFrame();
  let point: Point = { x, y };
  for (;;) {
    const hit = await inPage(frame, 'hitBy', null, point, enter);
    if (!hit || !('inFrame' in hit)) return { hit };
    const inner = await frameAt(frame, point);
    if (!inner) return {};
    frame = inner;
    point = hit.inFrame;
  }
}
