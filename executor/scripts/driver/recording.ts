// Records what the sites answer. It only listens, so a page loads as it would otherwise. Go hides the secrets: see internal/recording.
import type { APIResponse, Frame, Request, Response, WebSocket } from 'playwright-core';
import type { Done, Exchange, ExchangeKind } from '../shared/protocol';
import { session } from './config';
import { inFrames } from './frames';
import { idOf, personIsActing } from './requests';
import { onNewTab, type Tab } from './tabs';
import { ignore, notify, until } from './waiting';

/** Images, fonts and media are left out. */
const KINDS: Record<string, ExchangeKind> = {
  document: 'document', fetch: 'data', xhr: 'data', ping: 'data', eventsource: 'data', other: 'data', script: 'asset', stylesheet: 'asset',
};
/** The largest body that is kept, and all that the driver reports before it gives up, in bytes. Go's own limit is reached first. */
const LARGEST_BODY = 24 << 20;
const MOST_REPORTED = 1 << 30;
/** A request that has been open for this long, in ms, waits for news. */
const LONG_POLL = 2000;
/** The longest wait, as the recording ends, for the bodies that are being read, in ms. */
const LAST_WAIT = 1500;

const ofRequest = new WeakMap<Request, Exchange>();
/** The requests that have not ended. */
const open = new Set<Request>();
/** The exchanges that Go has not been told of as they now are. */
const news = new Set<Exchange>();
/** The navigations that showed no page, by their addresses. A download follows some of them. */
const givenUp = new Map<string, Exchange>();
/** The addresses of the assets whose bodies have been read. */
const knownAssets = new Set<string>();
/** The bodies of the writes that the browser has paused, by method and address, in order. */
const pausedBodies = new Map<string, Buffer[]>();
let reading = 0;
let reported = 0;
let nextNumber = 1;

export function record(): void {
  // A context hears of a popup's first request too, which comes before its page is known.
  session.context.on('request', hearRequest);
  session.context.on('response', hearResponse);
  session.context.on('requestfinished', (request) => void end(request));
  session.context.on('requestfailed', (request) => void end(request));
  onNewTab(prepare);
}

async function prepare({ page }: Tab): Promise<void> {
  page.on('websocket', hearSocket);
  // Otherwise a body is lost with its page, as is that of a save after which the page reloads at once.
  const devtools = await session.context.newCDPSession(page);
  await devtools.send('Network.configureDurableMessages', { maxTotalBufferSize: LARGEST_BODY, maxResourceBufferSize: LARGEST_BODY }).catch(ignore);
}

function begin(kind: ExchangeKind, method: string, url: string, rest: Partial<Exchange> = {}): Exchange {
  const exchange = { number: nextNumber++, kind, time: Date.now(), method, url, ...rest };
  news.add(exchange);
  return exchange;
}

function update(exchange: Exchange, change: Partial<Exchange>): void {
  news.add(Object.assign(exchange, change));
}

function hearRequest(request: Request): void {
  const kind = KINDS[request.resourceType()];
  const url = request.url();
  // What a service worker fetches is recorded as the page gets it, since a replay runs without service workers.
  if (!kind || !url.startsWith('http') || request.serviceWorker() || knownAssets.has(url) || reported > MOST_REPORTED) return;
  const earlier = request.redirectedFrom();
  const exchange = begin(kind, request.method(), url, {
    from: (earlier && ofRequest.get(earlier)?.number) ?? undefined,
    headers: Object.entries(request.headers()).map(([name, value]) => ({ name, value })),
    body: personIsActing ? '' : request.postDataBuffer()?.toString('base64'), // what a person types on the live screen is not kept
    incomplete: true,
  });
  ofRequest.set(request, exchange);
  open.add(request);
  // The driver's other listeners give it its ID.
  void Promise.resolve().then(() => update(exchange, { change: idOf(request)?.toString() }));
}

/** Keeps the body of a write as the browser pauses it. The page's own report lacks a body that has a file or a blob in it. */
export function notePausedBody({ method, url, postDataEntries }: { method: string; url: string; postDataEntries?: { bytes?: string }[] }): void {
  if (!session.records || !postDataEntries) return;
  const key = `${method} ${url}`;
  pausedBodies.set(key, [...pausedBodies.get(key) ?? [], Buffer.concat(postDataEntries.map(({ bytes = '' }) => Buffer.from(bytes, 'base64')))]);
}

function takePausedBody(exchange: Exchange): void {
  const key = `${exchange.method} ${exchange.url}`;
  const body = pausedBodies.get(key)?.shift();
  if (!pausedBodies.get(key)?.length) pausedBodies.delete(key);
  if (body && exchange.body === undefined) update(exchange, { body: body.toString('base64') });
}

function hearResponse(response: Response): void {
  const exchange = ofRequest.get(response.request());
  if (!exchange) return;
  takePausedBody(exchange);
  const answerHeaders = Object.entries(response.headers()).map(([name, value]) => ({ name, value }));
  update(exchange, { status: response.status(), answerHeaders });
}

async function end(request: Request): Promise<void> {
  const exchange = ofRequest.get(request);
  if (!exchange || !open.delete(request)) return;
  if (!exchange.status) takePausedBody(exchange);
  if (request.failure() && exchange.kind === 'document') givenUp.set(exchange.url, exchange);
  const isHeld = !exchange.status && (exchange.kind === 'document' || !!request.failure()?.errorText.includes('BLOCKED_BY_CLIENT'));
  if (request.failure()) update(exchange, { held: isHeld, longPoll: !isHeld && isLongPoll(exchange) });
  await readAnswer(request, exchange);
}

function isLongPoll({ kind, time, answerHeaders = [] }: Exchange): boolean {
  return kind === 'data' && (Date.now() - time > LONG_POLL || answerHeaders.some(({ value }) => value.startsWith('text/event-stream')));
}

async function readAnswer(request: Request, exchange: Exchange): Promise<void> {
  const { status = 0 } = exchange;
  if (!status) return;
  reading++;
  const response = await request.response().catch(ignore);
  const hasNoBody = status === 204 || (status >= 300 && status < 400 && status !== 304) || exchange.method === 'HEAD';
  // Only the full headers have the cookies that were set.
  const [headers, body] = await Promise.all([response?.headersArray().catch(ignore), hasNoBody ? Buffer.alloc(0) : bodyOf(response)]);
  const isWhole = !!body && body.length <= LARGEST_BODY && !exchange.download && !(request.failure() && !hasNoBody && !body.length);
  if (isWhole && exchange.kind === 'asset' && status === 200) knownAssets.add(exchange.url);
  if (isWhole) update(exchange, { answer: body.toString('base64'), incomplete: false, longPoll: false, status: status === 304 ? 200 : status });
  update(exchange, { answerHeaders: withCookies(exchange, headers ?? []) });
  reading--;
  notify();
}

/** A script may fetch media too, as a player does. */
async function bodyOf(response: Response | null | undefined): Promise<Buffer | undefined> {
  const { 'content-type': type = '', 'content-length': length } = response?.headers() ?? {};
  const isLeftOut = /^(video|audio|font)\//.test(type) || Number(length) > LARGEST_BODY;
  return isLeftOut ? undefined : response?.body().catch(ignore);
}

/** The full headers of an answer that came from the cache are only those of the site's "not modified". */
function withCookies({ answerHeaders = [] }: Exchange, full: { name: string; value: string }[]) {
  const isCookie = ({ name }: { name: string }) => name.toLowerCase() === 'set-cookie';
  const others = answerHeaders.filter((header) => !isCookie(header));
  return [...others.flatMap(({ name, value }) => value.split('\n').map((line) => ({ name, value: line }))), ...full.filter(isCookie)];
}

/** Notes that an answer was saved at a path. Go reads it from there. */
export function recordDownload(url: string, path: string): void {
  if (!session.records) return;
  const isSites = url.startsWith('http');
  const navigation = givenUp.get(url) ?? [...open].map((request) => ofRequest.get(request)).findLast((exchange) => exchange?.url === url);
  givenUp.delete(url);
  const exchange = navigation ?? begin('file', 'GET', isSites ? url : 'blob:');
  update(exchange, { download: path.slice(path.lastIndexOf('/') + 1), status: exchange.status || (isSites ? 200 : 0), answer: undefined });
}

/** Records a file that the driver has fetched by itself. */
export function recordFile(url: string, response: APIResponse, body: Buffer): void {
  if (session.records) begin('file', 'GET', url, { status: response.status(), answerHeaders: response.headersArray(), answer: body.toString('base64') });
}

/** Tells Go what a tab's password fields hold, before a person sends that. No call has typed it, so Go would not know to hide it in an answer. */
export async function notePasswords(tab: Tab): Promise<void> {
  if (!session.records || tab.dialog) return;
  const valuesIn = (frame: Frame) => frame.locator('input[type=password]').evaluateAll((fields) => fields.map((field) => (field as HTMLInputElement).value));
  for (const value of (await inFrames(tab, valuesIn)).flat()) {
    if (value) begin('password', '', '', { body: Buffer.from(value).toString('base64') });
  }
}

function hearSocket(socket: WebSocket): void {
  const { number: from, url } = begin('socket', 'WS', socket.url());
  const hear = (kind: ExchangeKind, payload: string | Buffer, id?: number) => {
    if (reported <= MOST_REPORTED) begin(kind, 'WS', url, { from, change: id?.toString(), body: Buffer.from(payload).toString('base64') });
  };
  socket.on('framesent', ({ payload }) => personIsActing || hear('sent', payload, typeof payload === 'string' ? idOf(payload) : undefined));
  socket.on('framereceived', ({ payload }) => hear('received', payload));
}

/** Returns the exchanges that have begun or gone on since the last call. */
export function takeExchanges(): Exchange[] | undefined {
  const taken = [...news].map((exchange) => ({ ...exchange }));
  news.forEach((exchange) => delete exchange.answer); // Playwright keeps a request for long, and with it its exchange
  news.clear();
  taken.forEach(({ answer = '', body = '' }) => (reported += answer.length + body.length));
  return taken.length ? taken : undefined;
}

export async function endRecording(): Promise<Done> {
  for (const request of open) {
    const exchange = ofRequest.get(request);
    if (exchange && !exchange.status) takePausedBody(exchange);
    if (exchange) update(exchange, { longPoll: isLongPoll(exchange) });
  }
  await until(() => !reading, LAST_WAIT);
  return {};
}
