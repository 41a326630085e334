import type { BrowserContext, Cookie, Page } from 'playwright-core';
import type { Databases } from '../shared/databases';
import type { Config } from '../shared/protocol';

export interface StoredOrigin extends Partial<Databases> {
  origin: string;
  localStorage?: { name: string; value: string }[];
  sessionStorage?: { name: string; value: string }[];
}

interface Session extends Config {
  storage: { cookies?: Cookie[]; origins?: StoredOrigin[] } | null;
  blank: Page;
  context: BrowserContext;
}

/** What this driver was started with. Each driver is evaluated anew, so its modules share nothing with another's. */
export let session: Session;

export function configure(config: Config, blank: Page, context: BrowserContext): void {
  const pageScript = `${config.pageScript};window[Symbol.for('graphrun')].guardSockets(${JSON.stringify(config.sockets)})`;
  session = { ...config, storage: config.storage as Session['storage'], pageScript, blank, context };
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
