// The driver's tabs, and what is known of each.
import type { Dialog, Download, FileChooser, Frame, Page, Request } from 'playwright-core';
import { session } from './config';
import { save } from './downloads';
import { Reads } from './reads';
import { emit, ignore, notify } from './waiting';

export interface Tab {
  id: number;
  page: Page;
  ready?: Promise<unknown>;
  /** The documents, scripts and style sheets that are on their way. */
  loading: Set<Request>;
  /** The addresses of shared workers' scripts, whose loading is never heard to end. */
  workers: Set<string>;
  /** How many navigations have begun, in any frame. */
  navigations: number;
  /** How many responses have come. Any of them may have set a cookie. */
  responses: number;
  /** How the top document came. */
  response?: { status: number; type: string; address: string; posted: boolean; redirected: boolean; requested?: string; retryAfter?: string };
  failure?: string;
  /** The address of the last top document that did not come, after its redirects. */
  failedAt?: string;
  /** The requests by which the top document fetches its data. */
  reads: Reads;
  dialog?: Dialog;
  chooser?: FileChooser;
  /** The frame of the last call. */
  armed?: Frame;
  crashed?: boolean;
  /** The tab only serves a retrieval, and no call acts in it. */
  reading?: boolean;
  download?: Download;
  fenced?: string;
}

export const tabs: Tab[] = [];
export let current: Tab | undefined;
const preparations: ((tab: Tab) => unknown)[] = [];
let nextId = 1;

export function select(tab: Tab | undefined): void {
  current = tab;
}

export function ownTabs(): Tab[] {
  return tabs.filter((tab) => !tab.reading);
}

export function onNewTab(prepare: (tab: Tab) => unknown): void {
  preparations.push(prepare);
}

export async function openTab(): Promise<Tab> {
  const tab = adopt(await session.context.newPage(), current);
  await prepare(tab);
  return tab;
}

async function prepare(tab: Tab): Promise<void> {
  // In someone else's browser, the page script is for our own tabs alone.
  const injected = session.guest ? [tab.page.addInitScript(session.pageScript), tab.page.evaluate(session.pageScript)] : [];
  await Promise.all([...injected, ...preparations.map((step) => step(tab))]);
}

function adopt(page: Page, opener: Tab | undefined): Tab {
  answerAtOnce(page);
  // The server would write the page's console and downloads into its own files, and keep every request.
  for (const event of ['console', 'pageerror', 'download', 'dialog', 'filechooser', 'request', 'response', 'requestfailed']) page.removeAllListeners(event);
  const tab: Tab = { id: nextId++, page, loading: new Set(), workers: new Set(), navigations: 0, responses: 0, reads: new Reads(page) };
  tabs.push(tab);
  watchLoading(tab);
  watchPrompts(tab);
  page.on('popup', (popup) => {
    if (tab.reading) return popup.close().catch(ignore);
    current = adopt(popup, tab);
    current.ready = prepare(current).catch(ignore);
    return emit('tab');
  });
  page.on('crash', () => update(tab, { crashed: true }));
  page.on('close', () => {
    tabs.splice(tabs.indexOf(tab), 1);
    if (current === tab) {
      current = opener && tabs.includes(opener) ? opener : ownTabs().at(-1);
      emit('closed');
    }
    notify();
  });
  return tab;
}

/**
 * The server asks every tab for its title and its console on every reply. It would wait for a tab
 * that is busy, and drop the whole reply over one that closes at that moment.
 */
export function answerAtOnce(page: Page): void {
  page.title = async () => '';
  page.consoleMessages = async () => [];
  page.pageErrors = async () => [];
}

function update(tab: Tab, change: Partial<Tab>): void {
  Object.assign(tab, change);
  notify();
}

function watchLoading(tab: Tab): void {
  const { page } = tab;
  const isTop = (request: Request) => request.isNavigationRequest() && request.frame() === page.mainFrame();
  const done = (request: Request) => {
    tab.loading.delete(request);
    notify();
  };
  page.on('request', (request) => {
    if (/^(document|script|stylesheet)$/.test(request.resourceType()) && !tab.workers.has(request.url())) tab.loading.add(request);
    if (request.isNavigationRequest()) tab.navigations++;
    notify();
  });
  page.on('requestfinished', done);
  page.on('requestfailed', (request) => {
    if (isTop(request)) Object.assign(tab, { failure: request.failure()?.errorText, failedAt: request.url() });
    done(request);
  });
  page.on('response', (response) => {
    const request = response.request();
    tab.responses++;
    if (!isTop(request)) return;
    tab.failure = undefined;
    let first = request;
    for (let from = first.redirectedFrom(); from; from = from.redirectedFrom()) first = from;
    tab.response = {
      requested: first.method() === 'GET' ? first.url() : undefined,
      status: response.status(),
      type: response.headers()['content-type'] ?? '',
      address: response.url(),
      posted: request.method() !== 'GET',
      redirected: !!request.redirectedFrom(),
      retryAfter: response.headers()['retry-after'],
    };
  });
  page.on('framenavigated', notify);
}

function watchPrompts(tab: Tab): void {
  const { page } = tab;
  page.on('dialog', (dialog) => {
    if (dialog.type() === 'beforeunload') return dialog.accept().catch(ignore);
    return tab.reading ? dialog.dismiss().catch(ignore) : update(tab, { dialog });
  });
  page.on('dialogclosed', () => update(tab, { dialog: undefined }));
  page.on('filechooser', (chooser) => update(tab, { chooser }));
  page.on('download', (download) => (tab.reading ? update(tab, { download }) : save(download)));
}
