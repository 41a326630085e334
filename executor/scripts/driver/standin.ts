// Sets a browser up for a replay against a recording. The requests go to a proxy in Go: see internal/recording.
import type { BrowserContextOptions } from 'playwright-core';
import type { Config, Done, SkipAheadArgs, StandInConfig } from '../shared/protocol';
import { session } from './config';
import { inFrames } from './frames';
import type { Tab } from './tabs';
import { ignore } from './waiting';

const SKIP_KEY = 'graphrun.skipAhead';

/** The recording has the answers as the page got them, so no service worker is needed. */
export function contextOptions({ options, standIn }: Config): BrowserContextOptions {
  return standIn ? { ...options, serviceWorkers: 'block' } : options;
}

export async function prepareStandIn({ behind }: StandInConfig): Promise<void> {
  await session.context.addInitScript(setClockBack, { behind, key: SKIP_KEY });
  await session.context.addInitScript(removeOtherWaysOut);
  // The browser remembers the proxy's password. As long as Playwright has it too, that stops each request and turns the cache off.
  session.context.once('response', () => void session.context.setHTTPCredentials(null).catch(ignore));
}

export async function skipAhead(tab: Tab, { ms }: SkipAheadArgs): Promise<Done> {
  await inFrames(tab, (frame) => frame.evaluate(({ key, by }) => Reflect.get(window, Symbol.for(key))?.(by), { key: SKIP_KEY, by: ms }));
  return {};
}

/** Runs in the page. These travel by UDP, which no HTTP proxy carries. */
function removeOtherWaysOut(): void {
  for (const name of ['RTCPeerConnection', 'webkitRTCPeerConnection', 'WebTransport']) Reflect.deleteProperty(window, name);
}

/** Runs in the page, before any other script. It also gives the window a function that puts the clock forward and runs the timers that become due. */
function setClockBack({ behind, key }: { behind: number; key: string }): void {
  const RealDate = Date;
  const realNow = Date.now;
  let offset = -behind;
  const now = () => realNow() + offset;
  RealDate.now = now;
  window.Date = new Proxy(RealDate, {
    construct: (target, args, kind) => Reflect.construct(target, args.length ? args : [now()], kind),
    apply: () => new RealDate(now()).toString(),
  });

  // The browser judges a cookie's expiry by the real clock.
  const cookie = Object.getOwnPropertyDescriptor(Document.prototype, 'cookie');
  Object.defineProperty(Document.prototype, 'cookie', {
    ...cookie,
    set(text: unknown) {
      const moved = (_: string, start: string, date: string) => start + new RealDate(RealDate.parse(date) + behind).toUTCString();
      cookie?.set?.call(this, String(text).replace(/(;\s*expires=)([^;]+)/i, moved));
    },
  });

  const timers = new Map<unknown, { due: number; runEarly: () => void }>();
  const { setTimeout: once, setInterval: again, clearTimeout: cancel } = window;
  const schedule = (repeats: boolean) => (callback: unknown, delay: unknown, ...args: unknown[]) => {
    const start = repeats ? again : once;
    if (typeof callback !== 'function') return start(String(callback), Number(delay));
    const wait = Number(delay) || 0;
    const run = () => {
      if (repeats) timer.due = now() + wait;
      else stop(id);
      callback.apply(window, args);
    };
    const timer = { due: now() + wait, runEarly: run };
    const id = start(run, wait);
    timers.set(id, timer);
    return id;
  };
  const stop = (id: unknown) => {
    timers.delete(Number(id));
    cancel(id as number);
  };
  Object.assign(window, { setTimeout: schedule(false), setInterval: schedule(true), clearTimeout: stop, clearInterval: stop });
  const skip = (ms: number) => {
    offset += ms;
    for (const [id, timer] of [...timers].sort(([, a], [, b]) => a.due - b.due)) {
      try {
        if (timer.due <= now() && timers.has(id)) timer.runEarly();
      } catch (error) {
        reportError(error);
      }
    }
  };
  Object.defineProperty(window, Symbol.for(key), { value: skip });
}
