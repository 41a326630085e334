import type { BrowserContext, BrowserContextOptions, Cookie, Page } from 'playwright-core';
import type { SocketPolicy } from '../shared/protocol';
import type { Suspicion } from './holds';

export interface StoredOrigin {
  origin: string;
  localStorage?: { name: string; value: string }[];
  sessionStorage?: { name: string; value: string }[];
}

export interface Config extends Suspicion {
  id: string;
  /** The browser is someone else's, and only our own tabs may be touched. */
  guest: boolean;
  attached: boolean;
  /** The browser's process is another driver's, and this one has a context of its own in it. */
  nested: boolean;
  options: BrowserContextOptions;
  /** A pattern for the "host:port" that may be navigated to, or "". */
  fence: string;
  readOnly: boolean;
  sockets: SocketPolicy;
  downloadDir: string;
  /** The names of the files that are in the folder already. */
  taken: string[];
  blockMedia: boolean;
  storage: { cookies?: Cookie[]; origins?: StoredOrigin[] } | null;
  pageScript: string;
}

/** What this driver was started with. Each driver is evaluated anew, so its modules share nothing with another's. */
export let session: Config & { blank: Page; context: BrowserContext };

export function configure(config: Config, blank: Page, context: BrowserContext): void {
  const pageScript = `${config.pageScript};window[Symbol.for('graphrun')].guardSockets(${JSON.stringify(config.sockets)})`;
  session = { ...config, pageScript, blank, context };
}

interface Registry {
  drivers: Record<string, unknown>;
  /** The driver that owns each frame, by the browser's ID of the frame. */
  frames: Map<string, string>;
}

/** Returns what all the drivers in one server share. Go finds its driver there. */
export function registry(): Registry {
  const holder = session.blank.context() as { graphrun?: Registry };
  holder.graphrun ??= { drivers: {}, frames: new Map() };
  return holder.graphrun;
}
