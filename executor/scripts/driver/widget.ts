// What working a widget in several moves needs.

import type { Frame, Keyboard, Mouse } from 'playwright-core';
import type { ChoiceResult } from '../shared/protocol';
import { elementIn, type Handle, inPage } from './frames';
import { takeMutations } from './signals';

/** The timeout is for an element to be enabled, still and uncovered. */
export const timing = { timeout: 2000, noWaitAfter: true };

export interface Widget {
  el: Handle;
  frame: Frame;
  keyboard: Keyboard;
  mouse: Mouse;
}

/** What working a widget has to say beyond the element's own state. */
export type Worked = Pick<ChoiceResult, 'chosen' | 'readBack'>;

export async function fieldOf({ el, frame }: Widget): Promise<Handle> {
  const isField = await el.evaluate((target) => target.matches('input, textarea'));
  return isField ? el : await elementIn(frame, 'fieldIn', el) ?? el;
}

/** Waits for what the last move has set off. */
export async function pause({ frame }: Widget): Promise<void> {
  await inPage(frame, 'quiet', 3000);
}

/** Opens a list or a calendar, whose words are no news. */
export async function unfold(widget: Widget, target: Handle, position?: { x: number; y: number }): Promise<void> {
  await target.click({ ...timing, position });
  await pause(widget);
  await inPage(widget.frame, 'muteOpened');
  takeMutations();
}

/** Keys go to whatever has the focus, so none is sent unless that is the element, or the editor around it. */
export async function needFocus(el: Handle): Promise<void> {
  const has = await el.evaluate((target) => target.matches(':focus-within') || !!target.closest('[contenteditable]:focus'));
  if (!has) throw new Error('it takes no keys');
}
