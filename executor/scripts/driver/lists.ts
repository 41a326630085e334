// The ops that read a list, and draw more of it.

import type { FieldPattern, ListPattern } from '../shared/protocol';
import { frameOf, framesOf, handleOf, inFrames, inPage } from './frames';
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

/** Scrolls past a list's last item, or past the last row of the table at a ref. */
export async function scrollPast(tab: Tab, { pattern, ref }: { pattern?: ListPattern; ref?: string }) {
  const table = await handleOf(tab, ref);
  const moves = pattern ? await inFrames(tab, (frame) => inPage(frame, 'scrollPast', pattern, null)) : [await inPage(await frameOf(tab, table), 'scrollPast', null, table)];
  return { ...await settle(tab), moved: moves.includes(true) };
}
