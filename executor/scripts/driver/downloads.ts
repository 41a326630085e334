import type { Download, Page } from 'playwright-core';
import { session } from './config';
import { recordDownload } from './recording';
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

export function save(download: Download): Promise<void> {
  return keep(download.suggestedFilename(), (path) => download.saveAs(path).then(() => recordDownload(download.url(), path)));
}

/** Saves what a page wants printed as a PDF among the downloads. */
export function print(page: Page): Promise<void> {
  return keep('page.pdf', (path) => page.pdf({ path }));
}

async function keep(suggested: string, write: (path: string) => Promise<unknown>): Promise<void> {
  const name = freeName(suggested, (other) => names.has(other) || (session.taken ?? []).includes(other));
  names.add(name);
  saving++;
  emit('downloading', name);
  try {
    await write(`${session.downloadDir}/${name}`);
    emit('download', name, suggested);
  } catch {
    emit('downloadFailed', name);
  }
  saving--;
  notify();
}

export function allSaved(): Promise<boolean> {
  return until(() => !saving, 60_000);
}
