// Reads the IndexedDB of this document's origin, where Firebase and others keep a sign-in.
import { type Databases, keyPathOf, LARGEST, type LeftOut, memberOf, MOST_RECORDS, type StoredDatabase, TOO_LARGE, Unsavable } from '../shared/databases';

/**
 * Returns the databases as JSON, which is much quicker on its way to the driver than objects are.
 * Those that are known to be too large are not read again.
 */
export async function readDatabases(origin: string, earlier: LeftOut[]): Promise<string | undefined> {
  if (origin !== location.origin) return undefined; // the tab has moved on
  const all: Databases = { indexedDB: [], indexedDBLeftOut: [] };
  for (const { name = '' } of await indexedDB.databases()) {
    try {
      if (earlier.some((known) => known.name === name && known.reason === TOO_LARGE)) throw new Unsavable(TOO_LARGE);
      const database = await readDatabase(name);
      if (database) all.indexedDB.push(database);
    } catch (error) {
      if (!(error instanceof Unsavable)) throw error;
      all.indexedDBLeftOut.push({ name, reason: error.message });
    }
  }
  return JSON.stringify(all);
}

/** It returns nothing for a database that has just been deleted, and does not make that anew. */
async function readDatabase(name: string): Promise<StoredDatabase | undefined> {
  const opening = indexedDB.open(name);
  let isGone = false;
  opening.onupgradeneeded = () => {
    isGone = true;
    opening.transaction?.abort();
  };
  const database = await resultOf(opening).catch((error) => (isGone ? undefined : Promise.reject(error)));
  if (!database) return undefined;
  database.onversionchange = () => database.close(); // the page's own upgrade must not be blocked
  try {
    return { name, version: database.version, stores: await readStores(database) };
  } finally {
    database.close();
  }
}

async function readStores(database: IDBDatabase): Promise<StoredDatabase['stores']> {
  const names = [...database.objectStoreNames];
  if (!names.length) return [];
  const transaction = database.transaction(names);
  const stores = names.map((name) => transaction.objectStore(name));
  const counts = await Promise.all(stores.map((store) => resultOf(store.count())));
  if (counts.reduce((sum, count) => sum + count) > MOST_RECORDS) throw new Unsavable(TOO_LARGE);

  let size = 0;
  const measure = (record: object) => {
    size += JSON.stringify(record).length;
    if (size > LARGEST) throw new Unsavable(TOO_LARGE);
    return record;
  };
  const read: StoredDatabase['stores'] = [];
  for (const store of stores) {
    const indexes = [...store.indexNames].map((name) => store.index(name)).map((index) => ({ name: index.name, multiEntry: index.multiEntry, unique: index.unique, ...keyPathOf(index) }));
    const records = [];
    const walking = store.openCursor();
    for (let cursor = await resultOf(walking); cursor; cursor = await resultOf(walking)) {
      records.push(measure({ ...(store.keyPath === null && memberOf('key', cursor.key)), ...memberOf('value', cursor.value) }));
      cursor.continue();
    }
    read.push({ name: store.name, autoIncrement: store.autoIncrement, ...keyPathOf(store), indexes, records });
  }
  return read;
}

function resultOf<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}
