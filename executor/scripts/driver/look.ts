// The ops that only look: snapshots, screenshots, and what a call would set off.
import type { Frame } from 'playwright-core';
import type { Point } from '../page/inspect';
import type { InspectArgs, InspectResult, LookArgs, LookResult, ScreenshotArgs, ScreenshotResult, Snapshot, TreeNode } from '../shared/protocol';
import { session } from './config';
import { failureOf } from './failure';
import { frameAt, frameOfRef, framesOf, handleOf, inFrames, inPage, prefixOf } from './frames';
import { coversOf } from './passwords';
import { pdfOf } from './pdf';
import { settle } from './settle';
import type { Tab } from './tabs';
import { FRAME_BOUND, ignore, sleep, within } from './waiting';

const MOST_ELEMENTS = 200_000;

export async function snapshot(tab: Tab): Promise<Snapshot> {
  const { navigations } = tab;
  try {
    return await snapshotOnce(tab);
  } catch (error) {
    if (navigations === tab.navigations && failureOf(error).kind !== 'navigated') throw error;
    await settle(tab);
    return snapshotOnce(tab);
  }
}

async function snapshotOnce(tab: Tab): Promise<Snapshot> {
  const frames = framesOf(tab);
  const parts = await Promise.all(frames.map((frame) => (frame.parentFrame() ? within(FRAME_BOUND, snapshotOf(frame).catch(ignore)) : snapshotOf(frame))));
  const [top] = parts;
  if (top?.type === 'application/pdf') return { url: tab.page.url(), nodes: [], versions: [top.version], pdf: await pdfOf(tab) };

  /** Returns a frame's nodes, each frame in it followed by its own. */
  async function nodesOf(frame: Frame, depth: number): Promise<TreeNode[]> {
    const { nodes } = JSON.parse(parts[frames.indexOf(frame)]?.nodes ?? '{"nodes": []}') as { nodes: TreeNode[] };
    if (frames.length === 1) return nodes;
    const spliced = await Promise.all(nodes.map(async (node) => {
      node.depth += depth;
      const inner = node.role === 'iframe' && await within(FRAME_BOUND, handleOf(tab, node.ref).then((el) => el?.contentFrame()).catch(ignore));
      return inner ? [{ ...node, url: inner.url() }, ...await nodesOf(inner, node.depth + 1)] : node;
    }));
    return spliced.flat();
  }
  return {
    url: tab.page.url(),
    title: top?.title,
    language: top?.language,
    password: parts.some((part) => part?.asksPassword),
    nodes: await nodesOf(frames[0], 0),
    versions: parts.flatMap((part) => part?.version ?? []),
  };
}

async function snapshotOf(frame: Frame) {
  const take = () => inPage(frame, 'snapshot', MOST_ELEMENTS, prefixOf(frame));
  // A document that was there before the driver has no page script yet.
  const taken = await take() ?? await frame.evaluate(session.pageScript).then(take);
  if (taken && 'tooMany' in taken) throw new Error(`the page has ${taken.tooMany} elements, over the limit of ${MOST_ELEMENTS}: open a filtered or paged version of it`);
  return taken;
}

export function sameVersions(a: string[], b: (string | undefined)[]): boolean {
  return a.length > 0 && a.join() === b.filter(Boolean).join();
}

/** Takes a snapshot once the page has left the given versions. If it stays at them, it takes one only after a `wait`, since styles alone may have changed it. */
export async function look(tab: Tab, { versions, wait = 0 }: LookArgs): Promise<LookResult> {
  const deadline = Date.now() + wait;
  while (versions && sameVersions(versions, await inFrames(tab, (frame) => inPage(frame, 'version')))) {
    if (Date.now() >= deadline) return wait > 0 ? { snapshot: await snapshot(tab) } : {};
    await sleep(25);
  }
  return { snapshot: await snapshot(tab) };
}

/** Takes a picture with these values and elements, the password fields and the fields that got a secret covered. */
export async function screenshot(tab: Tab, { values = [], refs = [] }: ScreenshotArgs): Promise<ScreenshotResult> {
  await Promise.all(refs.map(async (ref) => (await handleOf(tab, ref))?.evaluate((el) => el.setAttribute('data-graphrun-secret', ''))));
  const mask = await coversOf(tab, values);
  const image = await tab.page.screenshot({ type: 'jpeg', quality: 70, scale: 'css', timeout: 15_000, mask });
  return { jpeg: image.toString('base64') };
}

/** Says what a click or a key would set off: on a ref, at a point, or where the focus is. */
export async function inspect(tab: Tab, { ref, at, enter }: InspectArgs): Promise<InspectResult> {
  if (ref) {
    const frame = frameOfRef(tab, ref);
    return (frame && await inPage(frame, 'hitByRef', ref, enter).catch(ignore)) || { stale: true };
  }
  let frame = tab.page.mainFrame();
  let point: Point = at ?? {};
  for (;;) {
    const hit = await inPage(frame, 'hitBy', null, point, enter);
    if (!hit || !('inFrame' in hit)) return { hit };
    const inner = await frameAt(frame, point);
    if (!inner) return {};
    frame = inner;
    point = hit.inFrame;
  }
}
