// The ops that read a list, and draw more of it.

import type { FieldPattern, ListPattern } from '../shared/protocol';
import { frameOf, frameOfRef, framesOf, handleOf, inFrames, inPage } from './frames';
import { comeBackLater } from './navigate';
import { settle } from './settle';
import type { Tab } from './tabs';
import { ignore } from './waiting';

export async function learnList(tab: Tab, { ref, fields }: { ref?: string; fields: FieldPattern[] }) {
  const el = await handleOf(tab, ref);
  if (ref && !el) return { stale: true };
  return { learnt: await inPage(await frameOf(tab, el), 'learnList', el, fields) };
}

export async function readList(tab: Tab, { pattern, goesOn }: { pattern: ListPattern; goesOn: boolean }) {
  const pages = await Promise.all(framesOf(tab).map((frame) => inPage(frame, 'readList', pattern, goesOn).catch(ignore)));
  return { list: pages.find((page) => page?.items.length) ?? pages.find(Boolean) };
}

/** Says what may have kept a list from loading. It is asked only when a list is empty or has stopped growing. */
export async function listTrouble(tab: Tab) {
  const [reads, frames] = await Promise.all([tab.reads.state(), inFrames(tab, (frame) => inPage(frame, 'complaints'))]);
  return { trouble: { ...reads, objections: frames.flatMap((frame) => frame?.objections ?? []), alerts: frames.flatMap((frame) => frame?.alerts ?? []) } };
}

/** Returns those of the refs whose controls may lead through the list that was read last. */
export async function ownControls(tab: Tab, { refs, justAfter }: { refs: string[]; justAfter: boolean }) {
  const own = await inFrames(tab, (frame) => inPage(frame, 'ownControls', refs.filter((ref) => frameOfRef(tab, ref) === frame), justAfter));
  return { refs: own.flatMap((some) => some ?? []) };
}

/** Has a 429 or a 503 on the page's requests for data waited out, or no longer. */
export async function waitOutReads(tab: Tab, { wanted }: { wanted: boolean }) {
  await tab.reads.waitOut(wanted);
  return {};
}

/** Waits out a 429 or a 503 on the document that a pager has led to. */
export async function waitOutPage(tab: Tab) {
  return await comeBackLater(tab) ? settle(tab) : {};
}

/** Scrolls past a list's last item, or past the last row of the table at a ref. */
export async function scrollPast(tab: Tab, { pattern, ref }: { pattern?: ListPattern; ref?: string }) {
  const table = await handleOf(tab, ref);
  const { responses } = tab;
  const scrolls = pattern ? await inFrames(tab, (frame) => inPage(frame, 'scrollPast', pattern, null)) : [await inPage(await frameOf(tab, table), 'scrollPast', null, table)];
  const settled = await settle(tab);
  const noticed = scrolls.some((scroll) => scroll?.noticed) || settled.unanswered || tab.responses > responses;
  return { ...settled, moved: scrolls.some((scroll) => scroll?.moved), noticed };
}
