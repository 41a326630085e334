// A page that reloads itself loses what was entered, and so does the page script that would have stopped the press.
// So the driver keeps a copy of each document's unsent values, and tells the document's successor of them.

import type { Frame } from 'playwright-core';
import type { Idle, Unsent } from '../shared/protocol';
import { inPage } from './frames';
import type { Tab } from './tabs';
import { ignore } from './waiting';

const byDocument = new Map<string, { frame: Frame; url: string; unsent: Unsent[] }>();

/** Keeps what a document has reported as it came to rest. */
export function keepEntered(frame: Frame, { version, unsent }: Partial<Idle>): void {
  const [document] = version?.split(':') ?? [];
  if (unsent?.length) byDocument.set(document, { frame, url: frame.url(), unsent });
  else byDocument.delete(document);
}

/** Drops the copies before a press, which may use the values and replace their document. One that outlives the press reports them again. */
export function forgetEntered(): void {
  byDocument.clear();
}

/** Hands the values whose document has been replaced to its successor. The versions are those of the documents that are shown now. */
export async function recallEntered({ page, response }: Tab, versions: string[]): Promise<void> {
  for (const [document, { frame, url, unsent }] of byDocument) {
    if (frame.page() !== page || versions.some((version) => version.startsWith(document))) continue;
    byDocument.delete(document);
    const cameUnasked = frame === page.mainFrame() && !response?.posted && !response?.redirected;
    if (frame.url() === url) await inPage(frame, 'recall', unsent, cameUnasked).catch(ignore);
  }
}
