// Restores and reads the cookies and the storage.
import type { StorageResult } from '../shared/protocol';
import { session, type StoredOrigin } from './config';
import { ownTabs, type Tab } from './tabs';
import { FRAME_BOUND, ignore, within } from './waiting';

const origins = new Map<string, StoredOrigin>();
/** Session storage belongs to a tab, so a script puts it into the first page that is opened. */
let seed: { dispose(): Promise<void> } | undefined;

export async function restoreStorage(tab: Tab): Promise<void> {
  if (!session.storage) return;
  const cookies = session.storage.cookies ?? [];
  const stored = session.storage.origins ?? [];
  for (const entry of stored) origins.set(entry.origin, entry);
  if (session.guest || !stored.length) {
    await session.context.addCookies(cookies);
  } else {
    const local = stored.map((entry) => ({ localStorage: [], ...entry, sessionStorage: undefined }));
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
  const reading = readable.map((tab) => within(FRAME_BOUND, tab.page.evaluate(readStorage).catch(ignore)));
  const [cookies, ...entries] = await Promise.all([session.context.cookies(), ...reading]);
  for (const entry of entries) {
    if (entry) origins.set(entry.origin, { ...origins.get(entry.origin), ...entry });
  }
  return { storage: { cookies, origins: [...origins.values()] } };
}

/** Runs in the page. */
function readStorage(): StoredOrigin {
  const items = (store: Storage) => Object.keys(store).map((name) => ({ name, value: store.getItem(name) ?? '' }));
  return { origin: location.origin, localStorage: items(localStorage), sessionStorage: items(sessionStorage) };
}
