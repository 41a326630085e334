// The ops that read a list, and draw more of it.

import type {
  AfterLabelArgs, AfterLabelResult, Done, DrawRowArgs, DrawRowResult, LearnListArgs, LearnListResult, OwnControlsArgs, OwnControlsResult, ReadListArgs, ReadListResult, ReadTableResult,
  ScrollPastArgs, ScrollPastResult, Trouble, WaitOutReadsArgs, Within,
} from '../shared/protocol';
import { frameOf, frameOfRef, framesOf, handleOf, inFrames, inPage } from './frames';
import { comeBackLater } from './navigate';
import { settle } from './settle';
import type { Tab } from './tabs';
import { ignore } from './waiting';

export async function learnList(tab: Tab, { ref, fields }: LearnListArgs): Promise<LearnListResult> {
  const el = await handleOf(tab, ref);
  if (ref && !el) return {};
  return await inPage(await frameOf(tab, el), 'learnList', el, fields) ?? {};
}

export async function readList(tab: Tab, { pattern, goesOn }: ReadListArgs): Promise<ReadListResult> {
  const pages = await Promise.all(framesOf(tab).map((frame) => inPage(frame, 'readList', pattern, goesOn).catch(ignore)));
  return { list: pages.find((page) => page?.items.length) ?? pages.find(Boolean) ?? undefined };
}

export async function readTable(tab: Tab, { ref }: Within): Promise<ReadTableResult> {
  const el = await handleOf(tab, ref);
  return el ? { table: await inPage(await frameOf(tab, el), 'table', el) ?? undefined } : {};
}

export async function listTrouble(tab: Tab): Promise<Trouble> {
  const [reads, frames] = await Promise.all([tab.reads.state(), inFrames(tab, (frame) => inPage(frame, 'complaints'))]);
  return { ...reads, objections: frames.flatMap((frame) => frame?.objections ?? []), alerts: frames.flatMap((frame) => frame?.alerts ?? []) };
}

export async function afterLabel(tab: Tab, { ref, words, isSection }: AfterLabelArgs): Promise<AfterLabelResult> {
  const el = await handleOf(tab, ref);
  const after = ref && !el ? undefined : await inPage(await frameOf(tab, el), 'afterLabel', el, words, isSection);
  return after ?? { busy: true, folded: false, hidden: false, blank: false, inHead: false }; // the page is being drawn anew
}

export async function ownControls(tab: Tab, { refs, justAfter }: OwnControlsArgs): Promise<OwnControlsResult> {
  const own = await inFrames(tab, (frame) => inPage(frame, 'ownControls', refs.filter((ref) => frameOfRef(tab, ref) === frame), justAfter));
  return { refs: own.flatMap((some) => some ?? []) };
}

export async function waitOutReads(tab: Tab, { wanted }: WaitOutReadsArgs): Promise<Done> {
  await tab.reads.waitOut(wanted);
  return {};
}

export async function waitOutPage(tab: Tab): Promise<Done> {
  return await comeBackLater(tab) ? { settled: await settle(tab) } : {};
}

export async function scrollPast(tab: Tab, { pattern, ref }: ScrollPastArgs): Promise<Done<ScrollPastResult>> {
  const table = await handleOf(tab, ref);
  const { responses } = tab;
  const scrolls = pattern ? await inFrames(tab, (frame) => inPage(frame, 'scrollPast', pattern, null)) : [await inPage(await frameOf(tab, table), 'scrollPast', null, table)];
  const settled = await settle(tab);
  const noticed = scrolls.some((scroll) => scroll?.noticed) || settled.unanswered || tab.responses > responses;
  return { settled, moved: scrolls.some((scroll) => scroll?.moved), noticed };
}

export async function drawRow(tab: Tab, { texts }: DrawRowArgs): Promise<Done<DrawRowResult>> {
  const counts = await Promise.all(framesOf(tab).map((frame) => inPage(frame, 'drawRow', texts).catch(ignore)));
  const rows = counts.reduce<number>((sum, count) => sum + (count ?? 0), 0);
  return rows ? { rows, settled: await settle(tab) } : { rows };
}
