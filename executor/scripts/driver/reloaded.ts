// A page that reloads itself loses what was typed, and so does the page script that would have stopped the press.
// The driver keeps the texts that were typed since the last press, and tells the new document of them.

import type { Frame } from 'playwright-core';
import type { Wanted } from '../shared/values';
import { inPage } from './frames';
import { ignore } from './waiting';
import type { Widget } from './widget';

let typed: { frame: Frame; url: string; document: string; key: string; wanted: Wanted }[] = [];

export async function keepTyped({ el, frame }: Widget, wanted: Wanted): Promise<void> {
  const field = await inPage(frame, 'identify', el).catch(ignore);
  if (field) typed = [...typed.filter(({ key }) => key !== field.key), { frame, url: frame.url(), wanted, ...field }];
}

export function forgetTyped(): void {
  typed = [];
}

/** Hands the texts whose document has been replaced to its successor. The versions are those of the documents that are shown now. */
export async function recallTyped(versions: string[]): Promise<void> {
  const replaced = typed.filter(({ document }) => !versions.some((version) => version.startsWith(document)));
  typed = typed.filter((text) => !replaced.includes(text));
  for (const { frame, url, key, wanted } of replaced) {
    if (frame.url() === url) await inPage(frame, 'recall', key, wanted).catch(ignore);
  }
}
