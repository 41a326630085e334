// Lets a person in the live view choose from a native select.
import type { Frame } from 'playwright-core';
import type { ScreenOption } from '../shared/protocol';
import { elementIn, inFrames, inPage } from './frames';
import type { Tab } from './tabs';
import { BOUND } from './waiting';
import { timing } from './widget';

/** Returns the select's list that is open in a tab, if one is. */
export async function openList(tab: Tab): Promise<{ frame: Frame; options: ScreenOption[] } | undefined> {
  if (tab.dialog) return undefined;
  const lists = await inFrames(tab, async (frame) => {
    const options = await inPage(frame, 'openOptions');
    return options && { frame, options };
  }, BOUND);
  return lists.find(Boolean);
}

/** Closes the open list. If it has an option with this index that can be chosen, that is chosen. */
export async function chooseInList(tab: Tab, index: number): Promise<void> {
  const list = await openList(tab);
  if (!list) return;
  const select = await elementIn(list.frame, 'openSelect');
  const option = list.options.find((one) => one.index === index);
  await tab.page.keyboard.press('Escape');
  // The select may be transparent, under a box that the page has drawn for it.
  if (option && !option.disabled && !option.selected) await select?.selectOption({ index }, { ...timing, force: true });
}
