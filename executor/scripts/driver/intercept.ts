// Stops requests in the browser, for the fence and for holds. It listens to the
// browser as a whole, since a page's own session hears of a popup too late.
import type { CDPSession } from 'playwright-core';
import type { SentRequest } from '../shared/protocol';
import { registry, session } from './config';
import { hold, holding, isRead, isSuspect, type Outgoing } from './holds';
import { notePausedBody } from './recording';
import { awaitOwnWrites, describe, forget, personIsActing, sentAs } from './requests';
import { current, type Tab } from './tabs';
import { emit, ignore } from './waiting';
import { followWorkersRequest, hearWorkersAnswer, isAnswerAwaited, stopAwaiting } from './workers';

interface Paused {
  requestId: string;
  request: Outgoing;
  frameId: string;
  resourceType: string;
}

const SENT_BY_SCRIPT = ['XHR', 'Fetch'] as const;
const SENT_IN_PASSING = ['CSPViolationReport', 'Image', 'Other'] as const;
/** A script can send a GET as a picture. The address of a real one, such as /icons/delete.png, names a file. */
const NAMES_FILE = /^[^?#]*\.(png|gif|jpe?g|svg|webp|avif|ico)([?#]|$)/i;
const MEDIA = ['Image', 'Font', 'Media'] as const;

const ownFrames = new Map<string, Tab>();
const topFrames = new Map<string, Tab>();
let browser: CDPSession | undefined;
let contextId: string | undefined;
let closing = false;

function watchedTypes() {
  return ['Document', 'Ping', ...SENT_BY_SCRIPT, ...(session.readOnly ? SENT_IN_PASSING : [])] as const;
}

export async function intercept(): Promise<void> {
  // Someone else's browser is not slowed by more than the fence needs.
  if (session.guest && !session.fence) return;
  const cdp = await session.context.browser()?.newBrowserCDPSession();
  if (!cdp) throw new Error('this browser does not let its requests be guarded');
  browser = cdp;
  cdp.on('Fetch.requestPaused', async (paused) => {
    if (isAnswerAwaited(paused.requestId)) return hearWorkersAnswer(cdp, paused);
    if (ownFrames.has(paused.frameId)) notePausedBody(paused.request);
    if (await isFenced(cdp, paused)) return undefined;
    return conclude(cdp, paused, session.guest || await mayLeave(paused, () => isOurs(paused.frameId), await writeOfWorker(paused)));
  });
  const types = session.guest ? (['Document'] as const) : watchedTypes();
  await cdp.send('Fetch.enable', { patterns: types.map((resourceType) => ({ resourceType })) });
}

export async function interceptTab(tab: Tab): Promise<void> {
  const cdp = await session.context.newCDPSession(tab.page);
  const own = (frameId: string) => {
    ownFrames.set(frameId, tab);
    registry().frames.set(frameId, session.id);
  };
  cdp.on('Page.frameAttached', ({ frameId }) => own(frameId));
  cdp.on('Fetch.requestPaused', async (paused) => {
    const isMedia = MEDIA.some((type) => type === paused.resourceType);
    await conclude(cdp, paused, !isMedia && await mayLeave(paused, async () => true));
  });
  const types = [...(session.blockMedia ? MEDIA : []), ...(session.guest ? watchedTypes() : [])];
  const [{ targetInfo }] = await Promise.all([
    cdp.send('Target.getTargetInfo'),
    cdp.send('Page.enable'),
    types.length && cdp.send('Fetch.enable', { patterns: types.map((resourceType) => ({ resourceType })) }),
  ]);
  contextId = targetInfo.browserContextId;
  own(targetInfo.targetId);
  topFrames.set(targetInfo.targetId, tab);
}

/** Refuses from now on what would have been held, closes the pages, and only then lets go of the browser. */
export async function stopIntercepting(closePages: () => Promise<unknown>): Promise<void> {
  closing = true;
  await closePages();
  for (const frameId of ownFrames.keys()) registry().frames.delete(frameId);
  if (session.guest || session.nested) await browser?.detach();
}

async function conclude(cdp: CDPSession, { requestId, resourceType }: Paused, allowed: boolean): Promise<void> {
  // An aborted navigation leaves the page as it was.
  const errorReason = resourceType === 'Document' ? 'Aborted' : 'BlockedByClient';
  if (!allowed) stopAwaiting(requestId);
  const onward = isAnswerAwaited(requestId) ? { requestId, interceptResponse: true } : { requestId };
  await (allowed ? cdp.send('Fetch.continueRequest', onward) : cdp.send('Fetch.failRequest', { requestId, errorReason })).catch(ignore);
}

/** If a request is a write by one of our shared workers or service workers, this sees that it is followed, and returns it. */
async function writeOfWorker({ requestId, request, frameId }: Paused): Promise<SentRequest | undefined> {
  if (isRead(request.method) || registry().frames.has(frameId)) return undefined;
  const target = await targetOf(frameId);
  if (!current || personIsActing || !target?.type.endsWith('_worker') || target.browserContextId !== contextId) return undefined;
  // A service worker may only pass on what a page has sent, and that is followed already.
  const passedOn = target.type === 'service_worker' ? await sentAs(request.method, request.url) : undefined;
  return passedOn ?? followWorkersRequest(current, requestId, request);
}

async function mayLeave({ request, resourceType, frameId }: Paused, ours: () => Promise<boolean>, known?: SentRequest): Promise<boolean> {
  const { method, url } = request;
  const leaving = resourceType === 'Document' && topFrames.get(frameId);
  if (leaving) await awaitOwnWrites(leaving);

  if (resourceType === 'Image' && (NAMES_FILE.test(url) || !isSuspect(request, session))) return true;
  const writes = !isRead(method);
  const isBarred = session.readOnly && writes;
  const isGuarded = session.readOnly || !!holding;
  const isWorthAsking = isBarred || (holding === 'reads' && resourceType !== 'Other' && method !== 'OPTIONS') || (holding === 'writes' && writes) || (isGuarded && method !== 'OPTIONS' && isSuspect(request, session));
  if (!isWorthAsking || !await ours()) return true;
  if (closing) return false;
  if (personIsActing) return !isBarred;

  const scripted = SENT_BY_SCRIPT.some((type) => type === resourceType) ? 'script' : 'beacon';
  const sent = known ?? await sentAs(method, url) ?? describe(request, resourceType === 'Document' ? 'document' : scripted, current?.page.url() ?? '');
  const isHeartbeat = sent.load && sent.repeats && method !== 'DELETE' && !/_method\W+delete/i.test(request.postData ?? '');
  return (isHeartbeat && !isBarred) || askGo(sent);
}

/** Decides on a frame that a page keeps back. What a page sends as it loads is its subscriptions. */
export async function mayFrameLeave(frame: SentRequest): Promise<boolean> {
  if (session.readOnly) return !closing && askGo(frame);
  return !holding || personIsActing || !!frame.load || askGo(frame);
}

async function askGo(sent: SentRequest): Promise<boolean> {
  const allowed = await hold(sent);
  if (!allowed) {
    forget(sent);
    emit('refused');
  }
  return allowed;
}

export function isOwnContext(id: string | undefined): boolean {
  return id === contextId;
}

function targetOf(targetId: string) {
  return browser?.send('Target.getTargetInfo', { targetId }).then(({ targetInfo }) => targetInfo, ignore);
}

/** Ours are our tabs, their frames and what those open. In a browser of our own, so is a frame that nobody claims. */
async function isOurs(frameId: string): Promise<boolean> {
  const owner = registry().frames.get(frameId);
  if (owner) return owner === session.id;
  const target = await targetOf(frameId);
  if (!session.guest) return !target || target.browserContextId === contextId;
  const from = target?.openerId ?? target?.parentFrameId;
  return !!from && isOurs(from);
}

export function isWithinFence(address: string, fence: string): boolean {
  const { protocol, hostname, port } = new URL(address);
  return !fence || !/^https?:$/.test(protocol) || new RegExp(fence).test(`${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`);
}

/** Stops a request for a document on another host, and reports whether it did. */
async function isFenced(cdp: CDPSession, paused: Paused): Promise<boolean> {
  const { request, frameId, resourceType } = paused;
  if (resourceType !== 'Document' || isWithinFence(request.url, session.fence) || !await isOurs(frameId)) return false;
  const target = await targetOf(frameId);
  const tab = ownFrames.get(frameId);
  if (target?.type !== 'page') emit('fencedFrame', request.url);
  else if (tab?.reading) tab.fenced = request.url;
  else emit('fenced', request.url);
  await conclude(cdp, paused, false);
  // A popup that never had a page is closed.
  if (target?.type === 'page' && !tab && !target.url.startsWith('http')) await cdp.send('Target.closeTarget', { targetId: frameId }).catch(ignore);
  return true;
}
