import type { Download } from 'playwright-core';
import { session } from './config';
import { emit, notify, until } from './waiting';

const names = new Set<string>();
let saving = 0;

/** Returns a name that stays in its folder, and that no file has yet. */
export function freeName(suggested: string, isTaken: (name: string) => boolean): string {
  const name = suggested.replace(/[/\\:]|^\.+/g, '_') || 'download';
  let free = name;
  for (let n = 2; isTaken(free); n++) free = name.replace(/(\.[^.]*)?$/, `-${n}$1`);
  return free;
}

export async function save(download: Download): Promise<void> {
  const name = freeName(download.suggestedFilename(), (other) => names.has(other) || session.taken.includes(other));
  names.add(name);
  saving++;
  emit('downloading', name);
  try {
    await download.saveAs(`${session.downloadDir}/${name}`);
    emit('download', name);
  } catch (error) {
    emit('note', `the download of ${name} failed: ${(error as Error).message}`);
  }
  saving--;
  notify();
}

export function allSaved(): Promise<boolean> {
  return until(() => !saving, 60_000);
}
