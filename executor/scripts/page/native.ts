// The built-ins as they were before the page, or this script, replaced them.
import { SIGNAL, type Signal } from '../shared/protocol';

export const later = window.setTimeout.bind(window);
export const cancelLater = window.clearTimeout.bind(window);
const onFrame = window.requestAnimationFrame.bind(window);
const debug = console.debug.bind(console);
const stringify = JSON.stringify;

export function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    const channel = new MessageChannel();
    channel.port1.onmessage = () => resolve();
    channel.port2.postMessage(0);
  });
}

/** Waits for some frames to be drawn. A hidden tab draws none, so each wait is bounded. */
export async function frames(count: number): Promise<void> {
  for (let drawn = 0; drawn < count; drawn++) {
    await new Promise((resolve) => {
      onFrame(resolve);
      later(resolve, 50);
    });
  }
}

export function signal(message: Signal): void {
  debug(SIGNAL + stringify(message));
}

export { type Callable, wrap } from '../shared/wrap';
