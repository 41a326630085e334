// What makes a request safe to send twice.
import { forget, keep, recall } from './storage';

/**
 * Sends a request with an Idempotency-Key. The key is kept until the request has succeeded.
 * Suppose that Start is pressed, the run starts, and the reply is lost. Pressing Start again, even after a reload,
 * sends the same key, and the server answers with the first run. A request with other contents has another key.
 */
export async function withIdempotencyKey<T>(contents: string, send: (key: string) => Promise<T>): Promise<T> {
  const name = `key ${fingerprint(contents)}`;
  const key = recall<string>(name) ?? crypto.getRandomValues(new Uint32Array(4)).join('-');
  keep(name, key);
  const reply = await send(key);
  forget(name);
  return reply;
}

/** Tells requests apart without storing them, since they may hold a password. Browsers offer no digest over plain HTTP. */
function fingerprint(text: string): number {
  let hash = 0;
  for (const character of text) {
    hash = (Math.imul(hash, 16_777_619) + character.codePointAt(0)!) | 0;
  }
  return hash;
}

/**
 * Makes a double click, or an Enter that is held down, one press.
 * A quick server answers between the two clicks, and the second would land on whichever button is there by then.
 */
export function ignoreRepeatedPresses(): void {
  function ignoreOnButtons(event: Event): void {
    if (event.target instanceof Element && event.target.closest('button, .button')) {
      event.preventDefault();
      event.stopPropagation();
    }
  }
  addEventListener('click', (event) => event.detail > 1 && ignoreOnButtons(event), { capture: true });
  addEventListener('keydown', (event) => event.key === 'Enter' && event.repeat && ignoreOnButtons(event), { capture: true });
}
