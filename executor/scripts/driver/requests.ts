// Keeps the record of what the pages send other than by GET, how each request ends, and what the pages show in passing.
import type { Request } from 'playwright-core';
import { type Glimpse, type Lineage, SIGNAL, type Signal } from '../shared/protocol';
import { print } from './downloads';
import { hearGesture } from './person';
import type { Tab } from './tabs';
import { emit, notify, until } from './waiting';

export interface Write extends Partial<Lineage> {
  method: string;
  url: string;
  /** The address of the page that sent it. */
  page: string;
  status?: number;
  failure?: string;
  /** An earlier request with the same address and body has failed. */
  retries?: boolean;
}

const MOST_KEPT = 200;
const open = new Map<Request, Write & { tab: Tab; navigations: number }>();
const ended: Write[] = [];
const failed = new Set<string>();
const declared = new Map<string, Lineage>();
const glimpses = new Map<string, Glimpse>();

/** A person has the mouse and keyboard, until Go's next order. What the pages send meanwhile is no call's. */
export let personIsActing = false;

export function setPersonActing(acting: boolean): void {
  if (personIsActing && !acting) glimpses.clear();
  personIsActing = acting;
}

export function isRead(method: string): boolean {
  return /^(GET|HEAD|OPTIONS)$/.test(method);
}

export function watchRequests(tab: Tab): void {
  const { page } = tab;
  page.on('console', (message) => {
    if (message.type() === 'debug' && message.text().startsWith(SIGNAL)) hear(tab, message.text().slice(SIGNAL.length));
  });
  page.on('request', (request) => {
    const [method, url] = [request.method(), request.url()];
    if (personIsActing || isRead(method) || !/^(document|fetch|xhr)$/.test(request.resourceType())) return;
    open.set(request, { method, url, page: page.url(), ...declared.get(`${method} ${url}`), tab, navigations: tab.navigations });
    declared.delete(`${method} ${url}`);
    notify();
  });
  page.on('response', (response) => end(response.request(), { status: response.status() }));
  page.on('requestfailed', (request) => {
    const failure = request.failure()?.errorText ?? 'it failed';
    const cancelled = failure === 'net::ERR_ABORTED' && (request.isNavigationRequest() || tab.navigations !== open.get(request)?.navigations);
    end(request, cancelled ? undefined : { failure });
  });
  // The requests of a document that is gone may never be heard of again.
  const forget = () => open.forEach((write, request) => {
    if (write.tab === tab && (page.isClosed() || write.navigations < committed)) end(request);
  });
  let committed = 0;
  page.on('response', (response) => {
    if (response.request().isNavigationRequest() && response.frame() === page.mainFrame()) committed = tab.navigations;
  });
  page.on('domcontentloaded', forget);
  page.on('close', forget);
}

function hear(tab: Tab, text: string): void {
  try {
    const signal = JSON.parse(text) as Signal;
    if ('sending' in signal) {
      declared.set(signal.sending, { load: !!signal.lineage.load, repeats: !!signal.lineage.repeats });
    } else if ('worker' in signal) {
      tab.workers.add(signal.worker);
      tab.loading.forEach((request) => request.url() === signal.worker && tab.loading.delete(request));
      notify();
    } else if ('gesture' in signal) {
      hearGesture(signal.gesture);
    } else if ('print' in signal) {
      if (!tab.reading) void print(tab.page);
    } else if (signal.glimpse.browsers) {
      emit('invalid', String(signal.glimpse.lines[0]));
    } else if (!tab.reading && (glimpses.size < MOST_KEPT || signal.glimpse.announced)) {
      glimpses.set(signal.glimpse.element, { element: '', lines: signal.glimpse.lines.map(String), announced: !!signal.glimpse.announced });
    }
  } catch {
    // The page wrote something that only looks like a signal.
  }
}

/** A request with no outcome was cancelled by a navigation, and says nothing about the site. */
function end(request: Request, outcome?: Pick<Write, 'status' | 'failure'>): void {
  const write = open.get(request);
  open.delete(request);
  if (write && outcome && ended.length < MOST_KEPT) {
    const sent = `${write.method} ${write.url} ${request.postData()?.slice(0, 2000)}`;
    ended.push({ ...plain(write), ...outcome, retries: failed.delete(sent) });
    if (failed.size < MOST_KEPT && (outcome.failure || Number(outcome.status) >= 400)) failed.add(sent);
  }
  notify();
}

function plain({ method, url, page, load, repeats }: Write): Write {
  return { method, url, page, load, repeats };
}

function find(method: string, url: string) {
  return [...open].findLast(([, write]) => write.method === method && write.url === url);
}

/** Returns what is known of a request that the browser has paused. The page's own word of it may come a moment later. */
export async function writeOf(method: string, url: string): Promise<Write | undefined> {
  await until(() => find(method, url), 100);
  const found = find(method, url);
  return found && plain(found[1]);
}

/** Drops a request that was stopped, since Go knows of it already. */
export function dropWrite(method: string, url: string): void {
  const found = find(method, url);
  if (found) end(found[0]);
}

export function takeEnded(): Write[] {
  return ended.splice(0);
}

/** Returns the unanswered requests that calls have set off. */
export function openWrites(): Write[] {
  return [...open.values()].filter((write) => !write.load && !write.repeats).map(plain);
}

export function takeGlimpses(): Glimpse[] {
  const taken = [...glimpses.values()];
  glimpses.clear();
  return taken;
}
