// IndexedDB, in the form that a Playwright storage state has for it. Playwright restores that form.
import { wrap } from './wrap';

interface KeyPath {
  keyPath?: string;
  keyPathArray?: string[];
}

export interface StoredDatabase {
  name: string;
  version: number;
  stores: (KeyPath & {
    name: string;
    autoIncrement: boolean;
    indexes: (KeyPath & { name: string; multiEntry: boolean; unique: boolean })[];
    records: object[];
  })[];
}

/** A database that cannot be saved whole. A part is of no use, since its site would take that for all. */
export interface LeftOut {
  name: string;
  reason: string;
}

export interface Databases {
  indexedDB: StoredDatabase[];
  indexedDBLeftOut: LeftOut[];
}

export class Unsavable extends Error {}

export function keyPathOf({ keyPath }: { keyPath: string | string[] | null }): KeyPath {
  return Array.isArray(keyPath) ? { keyPathArray: keyPath } : { keyPath: keyPath ?? undefined };
}

/** Returns a record's key or value as the member `name` if JSON can hold it, and else as `nameEncoded`. */
export function memberOf(name: 'key' | 'value', value: unknown): object {
  const seen = new Map<object, number>();
  let isJSON = value !== null; // a member that is null might be taken for none

  function encode(item: unknown): unknown {
    if (typeof item === 'string' || typeof item === 'boolean' || (Number.isFinite(item) && !Object.is(item, -0))) return item;
    if (item === null) return { v: 'null' };
    const isPlain = Array.isArray(item) || kindOf(item) === 'Object';
    const ref = seen.get(item as object);
    isJSON &&= isPlain && !ref;
    if (ref) return { ref };
    if (!isPlain && !(item instanceof Map) && !(item instanceof Set)) return encodeSingle(item);

    const id = seen.size + 1;
    seen.set(item as object, id);
    if (Array.isArray(item)) return { id, a: Array.from(item, encode) };
    if (item instanceof Set) return { id, s: Array.from(item, encode) };
    if (item instanceof Map) return { id, m: Array.from(item, ([k, v]) => ({ k: encode(k), v: encode(v) })) };
    return { id, o: Object.entries(item as object).map(([k, v]) => ({ k, v: encode(v) })) };
  }

  const encoded = encode(value);
  return isJSON ? { [name]: value } : { [`${name}Encoded`]: encoded };
}

const TYPED_ARRAYS: Record<string, string> = {
  Int8Array: 'i8', Uint8Array: 'ui8', Uint8ClampedArray: 'ui8c', Int16Array: 'i16', Uint16Array: 'ui16', Int32Array: 'i32',
  Uint32Array: 'ui32', Float32Array: 'f32', Float64Array: 'f64', BigInt64Array: 'bi64', BigUint64Array: 'bui64',
};

function encodeSingle(item: unknown): object {
  const kind = kindOf(item);
  if (item === undefined || typeof item === 'number') return { v: Object.is(item, -0) ? '-0' : String(item) };
  if (typeof item === 'bigint') return { bi: String(item) };
  if (kind === 'Date') return { d: (item as Date).toJSON() };
  if (item instanceof RegExp) return { r: { p: item.source, f: item.flags } };
  if (item instanceof ArrayBuffer) return { ab: { b: base64Of(new Uint8Array(item)) } };
  if (ArrayBuffer.isView(item) && kind in TYPED_ARRAYS) return { ta: { k: TYPED_ARRAYS[kind], b: base64Of(new Uint8Array(item.buffer, item.byteOffset, item.byteLength)) } };
  throw new Unsavable(`it holds a ${kind}`);
}

function kindOf(item: unknown): string {
  return Object.prototype.toString.call(item).slice('[object '.length, -1);
}

/** The most characters of JSON in one database. A sign-in is far smaller, and a larger database is a cache. */
export const LARGEST = 1 << 20;
export const TOO_LARGE = 'it is over 1 MB or 5,000 records';
export const MOST_RECORDS = 5000;

function base64Of(bytes: Uint8Array): string {
  if (bytes.length > LARGEST) throw new Unsavable(TOO_LARGE);
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
}

/** Calls `onWrite` for each write to a database by this page or worker. */
export function watchDatabases(onWrite: () => void): void {
  const writers = [
    [IDBObjectStore.prototype, ['add', 'put', 'delete', 'clear']],
    [IDBCursor.prototype, ['update', 'delete']],
    [IDBDatabase.prototype, ['createObjectStore', 'deleteObjectStore']],
    [IDBFactory.prototype, ['deleteDatabase']],
  ] as const;
  for (const [owner, names] of writers) {
    for (const name of names) {
      wrap(owner as unknown as Record<string, unknown>, name, (write, self, args) => {
        onWrite();
        return write.apply(self, args);
      });
    }
  }
}
