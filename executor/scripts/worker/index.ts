// The worker script runs in every worker, before the worker's own script. It tells the driver of the frames that
// the worker sends over its WebSockets, and keeps back those that the driver must decide on.
import { watchDatabases } from '../shared/databases';
import { API_KEY, type SocketPolicy, WORKER_BINDING, type WorkerSignal } from '../shared/protocol';
import { copyOf, enqueue, inTurn, removeUnguardedTransports } from '../shared/queues';
import { idOfFrame, LONGEST_BODY, mentions, REPLY_WAIT } from '../shared/traffic';
import { type Callable, wrap } from '../shared/wrap';

/** A worker inherits its timers from this, which gets them only after this script has run. */
const inherited = Object.getPrototypeOf(globalThis) as Record<'setTimeout' | 'setInterval', Callable>;
const later = (callback: Callable, delay = 0) => inherited.setTimeout.call(globalThis, callback, delay);
const tellDriver = Reflect.get(globalThis, WORKER_BINDING) as (text: string) => void;
const workerId = Math.random().toString(36).slice(2);
let nextToken = 1;

let policy: SocketPolicy = { words: [], all: true };
/** The frames that wait for a verdict, by their tokens. */
const asked = new Map<string, (allowed: boolean) => void>();
/** What a call should wait for: sockets that are opening, and frames that have yet to leave or be answered. */
const pending = new Set<Promise<unknown>>();
let isInInterval = false;

function signal(message: WorkerSignal): void {
  tellDriver(JSON.stringify(message));
}

function track(work: Promise<unknown>): void {
  pending.add(work);
  void work.finally(() => pending.delete(work));
}

function watchOpening(): void {
  const Guarded: typeof WebSocket = new Proxy(WebSocket, {
    construct(original, args, extended) {
      const socket = Reflect.construct(original, args, extended) as WebSocket;
      signal({ opened: true });
      track(new Promise((resolve) => ['open', 'close'].forEach((type) => socket.addEventListener(type, resolve))));
      return socket;
    },
  });
  globalThis.WebSocket = WebSocket.prototype.constructor = Guarded;
}

function watchIntervals(): void {
  const value = (callback: unknown, ...rest: unknown[]) => {
    const marked = (...args: unknown[]) => {
      isInInterval = true;
      try {
        return (callback as Callable).apply(globalThis, args);
      } finally {
        isInInterval = false;
      }
    };
    return inherited.setInterval.call(globalThis, typeof callback === 'function' ? marked : callback, ...rest);
  };
  Object.defineProperty(globalThis, 'setInterval', { value, writable: true, configurable: true });
}

function watchFrames(): void {
  wrap(WebSocket.prototype, 'close', (close, socket, args) => inTurn(socket, () => close.apply(socket, args)));
  wrap(WebSocket.prototype, 'send', (send, socket, [given]) => {
    const binary = given instanceof Blob || given instanceof ArrayBuffer || ArrayBuffer.isView(given);
    const data = binary ? copyOf(given) : String(given);
    const leave = () => send.call(socket, data);
    if ((binary && !policy.all) || socket.readyState !== WebSocket.OPEN) return inTurn(socket, leave);

    const text = binary ? '' : String(data);
    const asks = policy.all || mentions(text, policy.words);
    const frame = { token: `${workerId}:${nextToken++}`, url: socket.url, text: text.slice(0, LONGEST_BODY), binary, asks, repeats: isInInterval };
    const sendAndListen = () => {
      leave();
      const answered = awaitReply(socket, frame.token, idOfFrame(text));
      if (!frame.repeats) track(answered);
    };
    signal({ frame });
    if (!asks) return inTurn(socket, sendAndListen);
    const verdict = new Promise<boolean>((resolve) => asked.set(frame.token, resolve));
    if (!frame.repeats) track(verdict);
    return enqueue(socket, () => verdict.then((allowed) => allowed && sendAndListen()));
  });
}

/** Tells the driver of what answers the frame with this token and id. It resolves once that has come, or after a moment. */
function awaitReply(socket: WebSocket, token: string, id?: string): Promise<void> {
  return new Promise((resolve) => {
    const listening = new AbortController();
    const end = (answer: { text?: string; failure?: string }) => {
      if (!listening.signal.aborted) signal({ answer: { token, ...answer } });
      listening.abort();
      resolve();
    };
    let isFirst = true;
    socket.addEventListener('message', ({ data }) => {
      const text = typeof data === 'string' ? data.slice(0, LONGEST_BODY) : '';
      const answers = idOfFrame(text);
      if (id === undefined || answers === id) end({ text });
      else if (isFirst && answers === undefined) signal({ answer: { token, text, open: true } }); // an error may come without the id
      isFirst &&= answers !== undefined;
    }, { signal: listening.signal });
    socket.addEventListener('close', () => end(id === undefined ? {} : { failure: 'the connection closed' }), { signal: listening.signal });
    later(() => (id === undefined ? end({}) : resolve()), REPLY_WAIT);
  });
}

const api = {
  guardSockets(given: SocketPolicy): void {
    policy = given;
  },
  releaseFrame(token: string, allowed: boolean): void {
    asked.get(token)?.(allowed);
    asked.delete(token);
  },
  removeUnguardedTransports,
  /** Resolves once the worker has handled the messages that it has, and what is pending now has ended, with what that leads to. */
  async rest(): Promise<void> {
    const ROUNDS = 3; // a socket opens, a frame is decided on, and it is answered
    for (let round = 0; round < ROUNDS; round++) {
      await new Promise((resolve) => later(resolve));
      if (!pending.size) return;
      await Promise.all(pending);
    }
  },
};

/** What the driver can call in a worker. */
export type WorkerApi = typeof api;

const key = Symbol.for(API_KEY);
Reflect.deleteProperty(globalThis, WORKER_BINDING);
if (!(key in globalThis)) {
  Object.defineProperty(globalThis, key, { value: api });
  watchFrames();
  watchOpening();
  watchIntervals();
  watchDatabases(() => signal({ stored: true }));
}
