// Restores and reads the cookies and the storage.
import type { Databases } from '../shared/databases';
import type { StorageResult } from '../shared/protocol';
import { session, type StoredOrigin } from './config';
import { inPage } from './frames';
import { ownTabs, type Tab } from './tabs';
import { FRAME_BOUND, ignore, within } from './waiting';

const origins = new Map<string, StoredOrigin>();
/** For each tab, the stamp at which its databases were last read. They are read again only after a write, or in a new document. */
const databasesRead = new WeakMap<Tab, string>();
/** The longest wait for a page's databases, in ms. */
const DATABASES_BOUND = 3000;
/** Session storage belongs to a tab, so a script puts it into the first page that is opened. */
let seed: { dispose(): Promise<void> } | undefined;

/** How often workers have written to a database. */
export let workersWrites = 0;

export function noteWorkersWrite(): void {
  workersWrites++;
}

export async function restoreStorage(tab: Tab): Promise<void> {
  if (!session.storage) return;
  const cookies = session.storage.cookies ?? [];
  const stored = session.storage.origins ?? [];
  for (const entry of stored) origins.set(entry.origin, entry);
  if (session.guest || !stored.length) {
    await session.context.addCookies(cookies);
  } else {
    const local = stored.map((entry) => ({ localStorage: [], ...entry, sessionStorage: undefined, indexedDBLeftOut: undefined }))
      .filter((entry) => entry.localStorage.length || entry.indexedDB?.length || 'opfs' in entry); // Playwright opens a page for each
    await session.context.setStorageState({ cookies, origins: local });
  }
  seed = await tab.page.addInitScript((entries) => {
    const items = entries.find((entry) => entry.origin === location.origin)?.sessionStorage;
    if (items && !sessionStorage.length) items.forEach(({ name, value }) => sessionStorage.setItem(name, value));
  }, stored.map(({ origin, sessionStorage }) => ({ origin, sessionStorage })));
}

export async function dropSeed(): Promise<void> {
  await seed?.dispose();
  seed = undefined;
}

/** Playwright's own storageState would open a page for every site that was visited. */
export async function storage(): Promise<StorageResult> {
  const readable = ownTabs().filter((tab) => !tab.dialog && tab.page.url().startsWith('http'));
  const reading = readable.map(readOrigin);
  const [cookies, ...entries] = await Promise.all([session.context.cookies(), ...reading]);
  for (const entry of entries) {
    if (entry) origins.set(entry.origin, { ...origins.get(entry.origin), ...entry });
  }
  return { storage: { cookies, origins: [...origins.values()] } };
}

async function readOrigin(tab: Tab): Promise<StoredOrigin | undefined> {
  const frame = tab.page.mainFrame();
  const read = await within(FRAME_BOUND, Promise.all([frame.evaluate(readStorage), inPage(frame, 'databaseStamp')]).catch(ignore));
  if (!read) return undefined;
  const [entry, pagesWrites] = read;
  const stamp = `${pagesWrites}:${workersWrites}`;
  if (!pagesWrites || databasesRead.get(tab) === stamp) return entry;

  // Databases that cannot be read just now stay as they were last read.
  const leftOut = origins.get(entry.origin)?.indexedDBLeftOut ?? [];
  const text = await within(DATABASES_BOUND, inPage(frame, 'readDatabases', entry.origin, leftOut).catch(ignore));
  if (!text) return entry;
  databasesRead.set(tab, stamp);
  return { ...entry, ...JSON.parse(text) as Databases };
}

/** Runs in the page. */
function readStorage(): StoredOrigin {
  const items = (store: Storage) => Object.keys(store).map((name) => ({ name, value: store.getItem(name) ?? '' }));
  return { origin: location.origin, localStorage: items(localStorage), sessionStorage: items(sessionStorage) };
}
