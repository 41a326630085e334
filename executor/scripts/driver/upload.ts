// Gives files to a picker or a drop zone.

import type { Frame } from 'playwright-core';
import { elementIn, type Handle, inPage } from './frames';
import type { Tab } from './tabs';
import { until } from './waiting';
import { timing, type Widget } from './widget';

export async function giveTo(tab: Tab, { el, frame }: Widget, paths: string[]): Promise<void> {
  const input = await elementIn(frame, 'fileInputOf', el);
  if (input) return giveFiles(frame, input, paths);
  const drop = async () => inPage(frame, 'drop', el, await carrierOf(frame, paths));
  if (await inPage(frame, 'takesDrops', el) && await drop()) return undefined;

  await el.click(timing);
  await until(() => tab.chooser, 1000);
  if (tab.chooser) return giveToChooser(tab, paths);
  if (!await drop()) throw new Error('it opens no file picker, and takes no dropped files');
  return undefined;
}

export async function giveToChooser(tab: Tab, paths: string[]): Promise<void> {
  const input = tab.chooser?.element() as Handle | undefined;
  if (!input) throw new Error('no file chooser is open: give the upload control as the target');
  tab.chooser = undefined;
  if (paths.length) await giveFiles(await input.ownerFrame() ?? tab.page.mainFrame(), input, paths);
}

async function giveFiles(frame: Frame, input: Handle, paths: string[]): Promise<void> {
  const refusal = await inPage(frame, 'refusalOf', input, await carrierOf(frame, paths));
  if (refusal) throw new Error(refusal);
  await input.setInputFiles(paths, timing);
}

async function carrierOf(frame: Frame, paths: string[]): Promise<Handle> {
  const carrier = await elementIn(frame, 'newCarrier');
  if (!carrier) throw new Error('the page takes no files');
  await carrier.setInputFiles(paths, timing);
  return carrier;
}
