// A button may send a value that was typed in another frame, as with an editor or a card field that has a frame of its own.
// The page script of the button's frame cannot see that field, so the driver asks for it.

import type { Frame } from 'playwright-core';
import { inPage } from './frames';
import { FRAME_BOUND, ignore, within } from './waiting';
import type { Widget } from './widget';

const typedIn = new Set<Frame>();

export function noteTyping({ frame }: Widget): void {
  if (frame.parentFrame()) typedIn.add(frame);
}

/** Fails if a click on the element may send a value that a frame within its own has lost. */
export async function checkInnerFrames({ el, frame }: Widget): Promise<void> {
  for (const inner of typedIn) {
    if (inner.isDetached()) typedIn.delete(inner);
    if (inner.isDetached() || inner.parentFrame() !== frame || !await inPage(frame, 'sendsFrame', el, await inner.frameElement() as Widget['el'])) continue;
    const refusal = await within(FRAME_BOUND, inPage(inner, 'handOver').catch(ignore));
    if (refusal) throw new Error(refusal);
    typedIn.delete(inner);
  }
}
