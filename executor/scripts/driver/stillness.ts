// Says whether a tab is at rest, so that waiting would bring nothing new.
import type { Request, WebSocket } from 'playwright-core';
import type { AtRestResult, Done } from '../shared/protocol';
import { inFrames, inPage } from './frames';
import type { Tab } from './tabs';
import { sleep } from './waiting';

/** How long a tab must stay as it is, in ms. This covers work that nothing announces, such as a read of the page's database. */
const CALM = 250;

/** The open requests and sockets of each tab, with the number of the document that has opened each. */
const connections = new WeakMap<Tab, Map<Request | WebSocket, number>>();

export function watchConnections(tab: Tab): void {
  const { page } = tab;
  const open = new Map<Request | WebSocket, number>();
  let shown = 0;
  connections.set(tab, open);
  page.on('request', (request) => open.set(request, shown));
  page.on('requestfinished', (request) => open.delete(request));
  page.on('requestfailed', (request) => open.delete(request));
  page.on('websocket', (socket) => {
    open.set(socket, shown);
    socket.on('close', () => open.delete(socket));
  });
  // The connections of a document that is gone may never be heard of again.
  let answered = 0;
  page.on('response', (response) => {
    if (response.request().isNavigationRequest() && response.frame() === page.mainFrame()) answered = ++shown;
  });
  page.on('domcontentloaded', () => open.forEach((document, connection) => document < answered && open.delete(connection)));
}

export async function atRest(tab: Tab): Promise<Done<AtRestResult>> {
  const first = await stillAt(tab);
  if (!first) return {};
  await sleep(CALM);
  return { isAtRest: first === await stillAt(tab) };
}

/** Returns the versions of a tab's documents, unless something is at work. A socket or a worker may bring news at any time. */
async function stillAt(tab: Tab): Promise<string | undefined> {
  if (connections.get(tab)?.size || tab.workers.size || tab.page.workers().length) return undefined;
  const versions = await inFrames(tab, async (frame) => await inPage(frame, 'isStill') && inPage(frame, 'version'));
  return versions.every(Boolean) ? versions.join() : undefined;
}
