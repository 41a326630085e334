// Follows each request that may be a change, from its sending to its answer. Go says what they mean: see internal/traffic.
import type { Request, Response } from 'playwright-core';
import type { Answer, Declared, Frame, SentRequest, Via } from '../shared/protocol';
import { LONGEST_BODY, tellingPart } from '../shared/traffic';
import { session } from './config';
import { holding, isRead, isSuspect, type Outgoing } from './holds';
import type { Tab } from './tabs';
import { BOUND, ignore, notify, until, within } from './waiting';

/** A request of which more is still to be heard. */
interface Followed {
  sent: SentRequest;
  tab: Tab;
  /** The tab's count of navigations when it was sent, and the time. */
  navigations: number;
  since: number;
  /** The page will tell of its answer under this token. */
  token?: string;
  /** The page that answers it is being read. */
  reading?: boolean;
}

const WAYS: Record<string, Via> = { document: 'document', fetch: 'script', xhr: 'script', ping: 'beacon' };
/** The most requests of the page's own, and the most reads, that one reply tells of. */
const MOST_INCIDENTAL = 200;
/** The longest wait for the body of an answer, in ms. */
const BODY_WAIT = 1500;
/** The longest wait for the browser to tell of a request that is known to be on its way, in ms. */
const DECLARED_WAIT = 200;

const ofRequest = new WeakMap<Request, Followed>();
const followed = new Set<Followed>();
/** The requests of which there is something to tell Go. */
const news = new Set<SentRequest>();
/** What the pages have said of the requests that they are about to send, by method and address, in order. */
const declared = new Map<string, Declared[]>();
/** The requests that the browser has been seen to pause. */
const paused = new WeakSet<SentRequest>();
let nextId = 1;

/** A person has the mouse and keyboard, until Go's next order. What the pages send meanwhile is no call's. */
export let personIsActing = false;
/** That person has set off a request that may be a change. Nothing else is kept of it, since it may hold what they typed. */
export let personSent = false;

export function setPersonActing(acting: boolean): void {
  if (acting && !personIsActing) personSent = false;
  personIsActing = acting;
}

export function nextRequest(): number {
  return nextId;
}

export function watchRequests(tab: Tab): void {
  const { page } = tab;
  page.on('request', (request) => follow(tab, request));
  page.on('response', (response) => hearResponse(response));
  page.on('requestfailed', (request) => hearFailure(request));

  // The requests of a document that is gone may never be heard of again.
  let committed = 0;
  page.on('response', (response) => {
    if (response.request().isNavigationRequest() && response.frame() === page.mainFrame()) committed = tab.navigations;
  });
  const abandon = () => followed.forEach((one) => {
    if (one.tab === tab && (page.isClosed() || one.navigations < committed) && one.sent.via !== 'document') giveUp(one, 'the page was left first');
  });
  page.on('domcontentloaded', abandon);
  page.on('close', abandon);
}

export function describe({ method, url, headers, postData }: Outgoing, via: Via, page: string): SentRequest {
  const header = (form: RegExp) => Object.entries(headers).find(([name]) => form.test(name))?.[1];
  return {
    id: nextId++, via, method, url, page, open: true, body: postData?.slice(0, LONGEST_BODY),
    type: header(/^content-type$/i), override: header(/^x-(http-)?method(-override)?$/i),
    credentials: !!header(/^authorization$|^x-.*(auth|token|api-?key)/i),
  };
}

function follow(tab: Tab, request: Request): void {
  const from = request.redirectedFrom();
  const earlier = from && ofRequest.get(from);
  if (earlier) {
    ofRequest.set(request, earlier);
    return;
  }
  const outgoing = { method: request.method(), url: request.url(), headers: request.headers(), postData: request.postData() ?? undefined };
  const said = takeDeclared(`${outgoing.method} ${outgoing.url}`);
  const via = said?.opaque ? 'beacon' : WAYS[request.resourceType()];
  if (!via || outgoing.method === 'OPTIONS' || !outgoing.url.startsWith('http')) return;
  if (personIsActing) {
    const isPagesOwn = via === 'beacon' || said?.repeats;
    personSent ||= !isPagesOwn && (!isRead(outgoing.method) || isSuspect(outgoing, session));
    return;
  }
  const isCallsFetch = via === 'script' && !said?.load && !said?.repeats && !tab.reading;
  if (isRead(outgoing.method) && !isCallsFetch && holding !== 'reads' && !isSuspect(outgoing, session)) return;

  const sent = describe(outgoing, via, tab.page.url());
  Object.assign(sent, { load: said?.load, repeats: said?.repeats, credentials: sent.credentials || said?.credentials });
  ofRequest.set(request, begin(tab, sent, said?.token));
}

/** Follows a request of which no page will tell. Its follower calls `end` once it knows the ending. */
export function followForWorker(tab: Tab, request: Outgoing): { sent: SentRequest; end: (ending: Partial<SentRequest>) => void } {
  const one = begin(tab, describe(request, 'script', tab.page.url()));
  one.navigations = Infinity; // a worker outlives the page
  paused.add(one.sent);
  return { sent: one.sent, end: (ending) => update(one, { ...ending, open: false }) };
}

function begin(tab: Tab, sent: SentRequest, token?: string): Followed {
  const one = { sent, tab, navigations: tab.navigations, since: Date.now(), token };
  followed.add(one);
  update(one, {});
  return one;
}

function update(one: Followed, change: Partial<SentRequest>): void {
  const sent = Object.assign(one.sent, change);
  const isIncidental = sent.load || sent.repeats || isRead(sent.method);
  if (!isIncidental || news.size < MOST_INCIDENTAL) news.add(sent);
  if (!sent.open && !one.token && !one.reading) followed.delete(one);
  notify();
}

function hearResponse(response: Response): void {
  const one = ofRequest.get(response.request());
  if (!one) return;
  const { sent } = one;
  const { location, 'content-type': type = '' } = response.headers();
  const status = response.status();
  const leadsOn = status >= 300 && status < 400 && !!location && URL.canParse(location, response.url());
  // After most redirects, the status is that of the next page. These two send the request itself on.
  const isOwn = sent.open || sent.status === 307 || sent.status === 308;
  const landing = leadsOn ? new URL(location, response.url()).href : sent.landing;
  update(one, { open: false, status: isOwn ? status : sent.status, landing, firstLanding: isOwn ? landing : sent.firstLanding });
  // A page tells of the answers to its own scripts' writes. Nobody tells of those to a Web Worker's.
  const isUntold = sent.via === 'script' && !isRead(sent.method) && !one.token && sent.answer === undefined;
  if ((sent.via === 'document' || isUntold) && !leadsOn && /html|json/.test(type)) void readPage(one, response);
}

async function readPage(one: Followed, response: Response): Promise<void> {
  one.reading = true;
  followed.add(one);
  const body = await within(BODY_WAIT, response.text().catch(ignore));
  one.reading = false;
  update(one, { answer: tellingPart(body ?? '') });
}

function hearFailure(request: Request): void {
  const one = ofRequest.get(request);
  const failure = request.failure()?.errorText ?? 'it failed';
  if (!one?.sent.open) return;
  if (failure === 'net::ERR_ABORTED') giveUp(one, 'the page called it off');
  else update(one, { open: false, failure });
}

/** A page need not wait for a read, and cannot wait for a beacon. Any other request may or may not have arrived. */
function giveUp(one: Followed, why: string): void {
  const { open, via, method } = one.sent;
  one.token = undefined;
  update(one, { open: false, ...(open && via !== 'beacon' && !isRead(method) && { failure: why }) });
}

/** Returns the ID under which Go knows a request, or a socket's frame with this text. A redirect's later requests have none. */
export function idOf(request: Request | string): number | undefined {
  if (typeof request !== 'string') return request.redirectedFrom() ? undefined : ofRequest.get(request)?.sent.id;
  return [...followed].findLast(({ sent }) => sent.via === 'socket' && sent.body === request.slice(0, LONGEST_BODY))?.sent.id;
}

export function hearDeclared(request: Declared): void {
  const earlier = request.token ? declared.get(request.key) ?? [] : [];
  declared.set(request.key, [...earlier, request]);
}

function takeDeclared(key: string): Declared | undefined {
  const first = declared.get(key)?.shift();
  if (!declared.get(key)?.length) declared.delete(key);
  if (first?.opaque) notify();
  return first;
}

/** Follows a socket's frame. It returns nothing for one that is known already, or that a person has sent. */
export function hearFrame(tab: Tab, { token, url, text, binary, load, repeats }: Frame): SentRequest | undefined {
  if (withToken(token)) return undefined;
  const sent: SentRequest = { id: nextId++, via: 'socket', method: 'WS', url, page: tab.page.url(), body: text, binary, load, repeats, open: true };
  if (personIsActing) personSent ||= !repeats;
  else begin(tab, sent, token);
  return sent;
}

export function hearAnswer({ token, text, open, failure }: Answer): void {
  // A request that the browser never sent must not lend its token to the next one.
  for (const [key, requests] of declared) {
    if (requests[0].token === token) takeDeclared(key);
  }
  const one = withToken(token);
  if (!one) return;
  if (!open) one.token = undefined;
  update(one, { answer: text ?? one.sent.answer, ...(one.sent.via === 'socket' && { open: !!open, failure }) });
}

function withToken(token: string): Followed | undefined {
  return [...followed].find((one) => one.token === token);
}

/** Returns what is known of a request that the browser has paused. The page's own word of it may come a moment later. */
export async function sentAs(method: string, url: string): Promise<SentRequest | undefined> {
  const find = () => [...followed].findLast(({ sent }) => sent.open && sent.method === method && sent.url === url && !paused.has(sent))?.sent;
  await until(find, DECLARED_WAIT);
  const found = find();
  if (found) paused.add(found);
  return found;
}

/** Forgets a request that was stopped, since Go knows of it already. */
export function forget(sent: SentRequest): void {
  for (const one of followed) {
    if (one.sent === sent) followed.delete(one);
  }
  sent.open = false;
  news.delete(sent);
}

/** Waits for the answers to what a tab's calls have just sent, since to leave the page would cut them off. */
export function awaitOwnWrites(tab: Tab): Promise<boolean> {
  const isAwaited = ({ sent, tab: from, since }: Followed) => from === tab && sent.via === 'script' && !isRead(sent.method) && !sent.load && !sent.repeats && Date.now() - since < BOUND;
  return until(() => ![...followed].some(isAwaited), BOUND);
}

/** Waits until the requests with these ids have ended, and reports whether they did in time. */
export function awaitAnswers(ids: number[], ms: number): Promise<boolean> {
  return until(() => ![...followed].some(({ sent }) => ids.includes(sent.id)), ms);
}

/** Returns the requests that have been sent or answered since the last call. */
export async function takeRequests(): Promise<SentRequest[]> {
  // The browser tells of a beacon a moment after the page has sent it.
  const beacons = () => [...declared].filter(([, [first]]) => first.opaque && !first.load && !first.repeats);
  if (!await until(() => !beacons().length, DECLARED_WAIT)) beacons().forEach(([key]) => declared.delete(key));
  await until(() => ![...followed].some((one) => one.reading), BODY_WAIT);
  const taken = [...news].sort((a, b) => a.id - b.id);
  news.clear();
  return taken;
}
