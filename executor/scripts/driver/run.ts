// Carries out one op for Go, and says how the browser stands afterwards.
import type { Done, Failure, Order, Reply, Sight, Status, TabOps, TurnOps } from '../shared/protocol';
import { registry, session } from './config';
import { failureOf } from './failure';
import { inFrames, inPage } from './frames';
import { decide, heldRequests, isHolding, setHolding } from './holds';
import { stopIntercepting } from './intercept';
import { ops } from './ops';
import { finishPending, guardAllFrames } from './pending';
import { takeGestures } from './person';
import { nextRequest, personSent, setPersonActing, takeRequests } from './requests';
import { takeMutations } from './signals';
import { workersWrites } from './storage';
import { current, openTab, ownTabs, select, type Tab, tabs } from './tabs';
import { BOUND, emit, FOREVER, ignore, notify, takeEvents, until } from './waiting';
import { awaitWorkers, beginCallForWorkers, stopWatchingWorkers } from './worker_sockets';

/** An order whose op and arguments Go's types have matched. */
type OrderFor<Name extends keyof TabOps> = Order & { op: Name; args: TabOps[Name]['args'] };
type TabOrder = OrderFor<keyof TabOps>;
type TurnOrder = { [Name in keyof TurnOps]: Order & { op: Name; args: TurnOps[Name]['args'] } }[keyof TurnOps];

/** A page with an open dialog answers nothing, so only these run meanwhile. */
const WITH_DIALOG: (keyof TabOps)[] = ['awaitGesture', 'endRecording', 'answerDialog', 'reset', 'tabs', 'storage'];

/** A hold that lasts longer than this, in ms, has eaten into the op's wait for its effects. */
const SLOW_HOLD = 300;

/** One op on its way. It lasts over several replies if requests are held meanwhile. */
interface Turn {
  over: boolean;
  tabCount: number;
  /** The dialog that was open at the start. Another one ends the turn. */
  dialog: unknown;
  pausedAt?: number;
  outlasted?: boolean;
  done?: Done<object>;
  failure?: Failure;
  before?: Sight;
  after?: Sight;
  /** Calls have set timers that have yet to run. It is known only if the page was seen afterwards. */
  hasTimers?: boolean;
  undone?: string[];
  /** The requests that were held on its way. */
  held: number[];
  /** The id of the first request that it can have sent. */
  firstRequest?: number;
  /** Stays the same for as long as the cookies and the storage do. */
  stored?: string;
}

let turn: Turn;

export async function run(order: TabOrder | TurnOrder): Promise<Reply> {
  setPersonActing(false);
  if (order.op === 'close') return close();
  if (order.op === 'resume') {
    turn.outlasted ||= Date.now() - (turn.pausedAt ?? 0) > SLOW_HOLD;
    turn.held.push(...heldRequests().map(({ id }) => id));
    setHolding(order.holding);
    decide(order.args.verdicts);
  } else {
    await begin(order);
  }

  await until(() => turn.over || isHolding() || (current?.dialog && current.dialog !== turn.dialog), FOREVER);
  if (isHolding()) {
    turn.pausedAt = Date.now();
    return { held: heldRequests() };
  }
  turn.over = true;
  // A browser that died looks like a tab that closed, but fails this.
  if (turn.failure || tabs.length < turn.tabCount) await session.context.cookies('http://graphrun.invalid');
  const { settled, ...result } = turn.done ?? {};
  const { failure, before, after, stored, hasTimers, undone, firstRequest } = turn;
  const mutations = after || current?.dialog ? takeMutations() : [];
  const reply: Reply = {
    result, failure, before, after, mutations, firstRequest,
    settled: settled && { versions: settled.versions, unanswered: settled.unanswered },
    requests: await takeRequests(),
    status: { ...status(), stored, hasTimers, undone },
  };
  // The gestures come last, so that a reply that shows no tabs leaves none of them behind.
  return { ...reply, gestures: await takeGestures() };
}

async function begin(order: TabOrder): Promise<void> {
  const heldAll = setHolding(order.holding) === 'writes';
  if (current?.crashed) {
    await current.page.close().catch(ignore);
    emit('note', 'the tab crashed');
  }
  if (!current && order.op === 'awaitGesture') {
    turn = { over: true, tabCount: 0, dialog: undefined, held: [] }; // the person has closed the window, and wants no new one
    return;
  }
  const tab = current ?? await openTab();
  select(tab);
  const own: Turn = { over: !!tab.dialog && !WITH_DIALOG.includes(order.op), tabCount: tabs.length, dialog: tab.dialog, held: [] };
  turn = own;
  if (own.over) return;
  void carryOut(tab, order, own, heldAll).finally(() => {
    own.over = true;
    notify();
  });
}

async function carryOut<Name extends keyof TabOps>(tab: Tab, order: OrderFor<Name>, own: Turn, heldAll: boolean): Promise<void> {
  const live = () => !own.over;
  const released = () => until(() => !isHolding(), FOREVER);
  await released();
  await tab.ready;
  if ((heldAll || order.holding === 'writes') && !tab.dialog) await guardAllFrames(tab, order.holding === 'writes');
  if (order.seeBefore) {
    own.before = (await seeIn(tab, { withStamp: false }))?.sight;
    takeMutations(); // those were an earlier call's
    beginCallForWorkers(tab);
  }
  own.firstRequest = nextRequest();
  own.outlasted = false;
  try {
    own.done = await ops[order.op as Name](tab, order.args, live);
  } catch (error) {
    const { kind, message, host } = failureOf(error);
    own.failure = { kind, message, host };
  }
  if (order.seeBefore && await awaitWorkers()) own.outlasted = true; // the page has yet to show what a worker was answered
  await released();
  while (own.outlasted && live()) {
    own.outlasted = false;
    const { settled } = await finishPending(tab, { ids: own.held, wait: BOUND, always: true });
    own.done = Object.assign({}, own.done, { settled, snapshot: undefined });
    await released();
  }
  const seen = order.seeAfter && live() ? await seeIn(current, { withStamp: true }) : undefined;
  own.after = seen?.sight;
  own.stored = seen?.stored;
  own.hasTimers = seen?.hasTimers;
  own.undone = seen?.undone;
}

async function seeIn(tab: Tab | undefined, { withStamp }: { withStamp: boolean }): Promise<{ sight: Sight; stored: string; hasTimers: boolean; undone: string[] } | undefined> {
  if (!tab || tab.dialog) return undefined;
  const frames = await inFrames(tab, (frame) => inPage(frame, 'sight', withStamp), 2 * BOUND);
  const sights = frames.flatMap((frame) => frame?.sight ?? []);
  if (!sights.length) return undefined;
  const all = (part: Exclude<keyof Sight, 'url' | 'document' | 'drafting'>) => sights.flatMap((sight) => sight[part]);
  return {
    sight: {
      lines: all('lines'), values: all('values'), hidden: all('hidden'), live: all('live'), objections: all('objections'), alerts: all('alerts'), captions: all('captions'), drafts: all('drafts'),
      echoes: all('echoes'), document: frames[0]?.document ?? '', drafting: frames.some((frame) => frame?.drafting),
    },
    hasTimers: frames.some((frame) => frame?.hasTimers),
    undone: frames.flatMap((frame) => frame?.undone ?? []),
    stored: [workersWrites, ...tabs.map(({ id, responses }) => `${id}:${responses}`), ...frames.map((frame) => frame?.stored)].join(),
  };
}

function status(): Status {
  const { dialog, chooser, page, response } = current ?? {};
  return {
    url: page?.url(),
    status: response?.status,
    posted: response?.posted,
    redirected: response?.redirected,
    requested: response?.requested,
    turnedAway: current?.reads.turnedAway(),
    personSent,
    events: takeEvents(),
    tabs: ownTabs().map((tab) => ({ url: tab.page.url(), current: tab === current })),
    dialog: dialog && { type: dialog.type(), message: dialog.message() },
    chooser: !!chooser,
  };
}

async function close(): Promise<Reply> {
  delete registry().drivers[session.id];
  await stopIntercepting(() => {
    decide(Object.fromEntries(heldRequests().map(({ id }) => [id, false])));
    return session.nested ? session.context.close() : Promise.all(tabs.map((tab) => tab.page.close()));
  });
  stopWatchingWorkers();
  if (session.attached) await session.blank.close();
  return {};
}
