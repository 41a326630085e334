// Guards the WebSockets of Web Workers, shared workers and service workers. The browser cannot hold a frame, so the worker script does.
// Each worker starts paused, and gets that script before anything lets it run.
import { API_KEY, type SocketPolicy, WORKER_BINDING, type WorkerSignal } from '../shared/protocol';
import type { WorkerApi } from '../worker';
import { session } from './config';
import { isOwnContext, mayFrameLeave } from './intercept';
import { type Message, type Wire, wireOf } from './internals';
import { hearAnswer, hearFrame } from './requests';
import { noteWorkersWrite } from './storage';
import { current, type Tab } from './tabs';
import { BOUND, FRAME_BOUND, within } from './waiting';

interface Worker {
  /** The browser's session with it. */
  id: string;
  /** Playwright would let go of it, so it is kept from Playwright, and started here. */
  isOursAlone: boolean;
  /** It began with its page, and no call has been made since. What it sends is then its subscriptions. */
  load: boolean;
  hasSocket?: boolean;
}

const workers = new Map<string, Worker>();
/** For each tab, how the document came in which the last call was made. */
const calledIn = new WeakMap<Tab, Tab['response']>();
let wire: Wire | undefined;
let policy: SocketPolicy;
/** A worker has sent a frame that may be the last call's. */
let hasSent = false;

export function watchWorkers(): void {
  policy = session.sockets;
  wire = wireOf(session.context);
  wire.listeners.add(hear);
}

export function stopWatchingWorkers(): void {
  wire?.listeners.delete(hear);
}

function hear({ method, params, sessionId = '' }: Message): boolean {
  const from = workers.get(sessionId);
  if (method === 'Target.attachedToTarget') {
    const { type, browserContextId } = params.targetInfo;
    const isRepeat = type === 'service_worker' && !!sessionId; // each of its pages tells of it again
    if (!/^(shared_|service_)?worker$/.test(type) || isRepeat || !isOwnContext(browserContextId)) return false;
    const worker = { id: params.sessionId, isOursAlone: type === 'shared_worker' || !!from?.isOursAlone, load: false };
    workers.set(worker.id, worker);
    prepare(worker);
    return worker.isOursAlone;
  }
  if (method === 'Target.detachedFromTarget') workers.delete(params.sessionId);
  if (from && method === 'Inspector.targetReloadedAfterCrash') prepare(from); // it had ended, and starts again
  if (from && method === 'Runtime.bindingCalled' && params.name === WORKER_BINDING) {
    hearSignal(from, JSON.parse(params.payload) as WorkerSignal);
    return true;
  }
  return false;
}

/** The browser carries these out in their order, and none is waited for, so all come before Playwright's own. */
function prepare(worker: Worker): void {
  const send = (method: string, params = {}) => void wire?.send(worker.id, method, params);
  Object.assign(worker, { load: !!current && calledIn.get(current) !== current.response, hasSocket: false });
  send('Runtime.removeBinding', { name: WORKER_BINDING });
  send('Runtime.addBinding', { name: WORKER_BINDING });
  send('Runtime.evaluate', { expression: session.workerScript });
  void inWorker(worker, 'guardSockets', policy);
  if (session.readOnly) void inWorker(worker, 'removeUnguardedTransports');
  send('Target.setAutoAttach', { autoAttach: true, waitForDebuggerOnStart: true, flatten: true }); // for the workers that it starts
  if (worker.isOursAlone) send('Runtime.runIfWaitingForDebugger');
}

async function inWorker<Name extends keyof WorkerApi>(worker: Worker, name: Name, ...args: Parameters<WorkerApi[Name]>): Promise<void> {
  const expression = `globalThis[Symbol.for('${API_KEY}')].${name}(...${JSON.stringify(args)})`;
  await wire?.send(worker.id, 'Runtime.evaluate', { expression, awaitPromise: name === 'rest' });
}

function hearSignal(worker: Worker, signal: WorkerSignal): void {
  if ('opened' in signal) {
    worker.hasSocket = true;
  } else if ('stored' in signal) {
    noteWorkersWrite();
  } else if ('answer' in signal) {
    hearAnswer(signal.answer);
  } else {
    const { frame } = signal;
    const sent = current && hearFrame(current, { ...frame, load: worker.load });
    hasSent ||= !worker.load && !frame.repeats;
    if (frame.asks) void Promise.resolve(!!sent && mayFrameLeave(sent)).then((allowed) => inWorker(worker, 'releaseFrame', frame.token, allowed));
  }
}

function withSockets(): Worker[] {
  return [...workers.values()].filter((worker) => worker.hasSocket);
}

/** Gives the workers the policy that the pages have. Only one that has a socket is waited for, since another may be busy for long. */
export async function guardWorkers(given: SocketPolicy): Promise<void> {
  policy = given;
  const told = [...workers.values()].map((worker) => ({ worker, done: inWorker(worker, 'guardSockets', policy) }));
  await within(FRAME_BOUND, Promise.all(told.filter(({ worker }) => worker.hasSocket).map(({ done }) => done)));
}

/** Is called before a call types or presses something. */
export function beginCallForWorkers(tab: Tab): void {
  calledIn.set(tab, tab.response);
  hasSent = false;
  for (const worker of workers.values()) worker.load = false;
}

/** Waits for the frames that a call has had workers send, and reports whether there were any. */
export async function awaitWorkers(): Promise<boolean> {
  await within(BOUND / 5, Promise.all(withSockets().map((worker) => inWorker(worker, 'rest'))));
  return hasSent;
}
