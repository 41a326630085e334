import { documentId } from './changes';

let databaseWrites = 0;

export function noteDatabaseWrite(): void {
  databaseWrites++;
}

/** Returns a short text that changes when this document writes to a database, and with each new document. */
export function databaseStamp(): string {
  return `${documentId}:${databaseWrites}`;
}

/** Returns a short text that changes when the cookies or the storage that this document can read do. */
export function storageStamp(): string {
  let stored;
  try {
    stored = JSON.stringify([document.cookie, Object.entries(localStorage), Object.entries(sessionStorage)]);
  } catch {
    return ''; // a sandboxed document has none
  }
  let hash = 0;
  for (let i = 0; i < stored.length; i++) hash = (Math.imul(hash, 31) + stored.charCodeAt(i)) | 0;
  return `${stored.length}:${hash}:${databaseWrites}`;
}
