// All that the driver needs from behind Playwright's public API. It holds for the pinned version, and is used only in a server of our own.
import type { BrowserContext } from 'playwright-core';

/** A message of the browser's own protocol. */
export interface Message {
  id?: number;
  sessionId?: string;
  method?: string;
  params: { sessionId: string; targetInfo: { type: string; browserContextId?: string }; name: string; payload: string };
}

interface Connection {
  _transport: { onmessage(message: Message): void };
  _rawSend(sessionId: string, method: string, params: object): number;
  graphrun?: Wire;
}

interface InnerContext {
  guid: string;
  _browser: { _connection: Connection };
  _clientCertificatesProxy: { secureContextMap: Map<string, unknown> };
}

/** Returns Playwright's own object for a context, through the function that preload.cjs has left. */
function inner(context: BrowserContext): InnerContext {
  const browsers: { contexts(): InnerContext[]; _defaultContext: InnerContext | null }[] = Reflect.get(Buffer, Symbol.for('graphrun.browsers'))?.() ?? [];
  const found = browsers.flatMap((browser) => [...browser.contexts(), browser._defaultContext]).find((one) => one?.guid === Reflect.get(context, '_guid'));
  if (!found) throw new Error('this browser cannot be guarded, since graphrun has not started it');
  return found;
}

/** Playwright's connection to the browser. The public API has no session with a worker, and lets a worker run before it tells of it. */
export interface Wire {
  /** They hear each event before Playwright does. One that returns true keeps it from Playwright. */
  listeners: Set<(event: Message) => boolean>;
  /** It resolves once the browser has answered, in whatever way. */
  send(sessionId: string, method: string, params: object): Promise<void>;
}

/** Returns the wire that all the drivers in one browser share. */
export function wireOf(context: BrowserContext): Wire {
  const connection = inner(context)._browser._connection;
  if (connection.graphrun) return connection.graphrun;
  const awaited = new Map<number | undefined, () => void>();
  const wire: Wire = {
    listeners: new Set(),
    send: (sessionId, method, params) => new Promise((resolve) => awaited.set(connection._rawSend(sessionId, method, params), resolve)),
  };
  const toPlaywright = connection._transport.onmessage;
  connection._transport.onmessage = (message) => {
    awaited.get(message.id)?.();
    const isOurs = message.method ? [...wire.listeners].some((hear) => hear(message)) : awaited.delete(message.id);
    if (!isOurs) toPlaywright(message);
  };
  return connection.graphrun = wire;
}

/**
 * A context with client certificates has the browser accept any server's certificate, and Playwright checks only those of the
 * origins that it has a client certificate for. This makes it treat every other origin like the one whose certificate is empty.
 */
export function checkEveryCertificate(context: BrowserContext, emptyOrigin: string): void {
  const byOrigin = inner(context)._clientCertificatesProxy.secureContextMap;
  const own = new Map(byOrigin);
  if (!own.has(emptyOrigin)) throw new Error('the certificates of sites cannot be checked');
  byOrigin.get = (origin) => own.get(origin) ?? own.get(emptyOrigin);
}
