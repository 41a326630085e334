// What can be done to one element.
import type { Armed, Option } from '../shared/protocol';
import { clean } from '../shared/text';
import { Failure } from './failure';
import { frameOf, type Handle, handleOf, inPage } from './frames';
import type { Tab } from './tabs';

export interface Action {
  action: keyof typeof actions;
  checked?: boolean;
  doubleClick?: boolean;
  button?: 'left' | 'right';
  modifiers?: ('Alt' | 'Control' | 'Meta' | 'Shift')[];
  text: string;
  oldText?: string;
  slowly?: boolean;
  values: string[];
  key: string;
  times: number;
  toRef: string;
  byX: number;
  byY: number;
}

interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** The timeout is for an element to be enabled, still and uncovered. */
const timing = { timeout: 2000, noWaitAfter: true };

/** Each action gets the element as the page described it. One that chooses returns the labels that it chose. */
export const actions = { click, type, select, hover, press, drag };

async function click(_: Tab, el: Handle, { checked, doubleClick, button, modifiers }: Action, was: Armed): Promise<void> {
  if (checked !== undefined && was.checked === undefined) throw new Error('it is not a box that can be ticked');
  if (checked !== undefined && checked === was.checked) return;
  await el.click({ ...timing, force: was.covered, button, modifiers, clickCount: doubleClick ? 2 : 1 });
}

async function type(tab: Tab, el: Handle, action: Action, was: Armed): Promise<string | void> {
  const { text, slowly, oldText } = action;
  const { keyboard } = tab.page;
  if (was.options) return select(tab, el, { ...action, values: [text] }, was);
  if (oldText) {
    await el.waitForElementState('editable', timing);
    await selectPassage(tab, el, oldText);
    await needFocus(el);
    return text ? keyboard.insertText(text) : keyboard.press('Delete');
  }
  await el.fill(slowly ? '' : text, timing);
  if (slowly) await keyboard.type(text);
}

async function select(_: Tab, el: Handle, { values }: Action, { options }: Armed): Promise<string> {
  if (!options) throw new Error('it is not a native select: click it, then click the option');
  const chosen = values.map((value) => optionIndex(options, value));
  await el.selectOption(chosen.map((index) => ({ index })), timing);
  return chosen.map((index) => options[index].label).join(', ');
}

function hover(_: Tab, el: Handle): Promise<void> {
  return el.hover(timing);
}

async function press(tab: Tab, el: Handle, action: Action): Promise<void> {
  await el.focus();
  await needFocus(el);
  await pressKeys(tab, action);
}

async function drag(tab: Tab, el: Handle, { toRef, byX, byY }: Action): Promise<void> {
  const to = await handleOf(tab, toRef);
  if (!to) throw new Failure('detached', 'the place to drop it is gone');
  await el.hover(timing);
  const { mouse } = tab.page;
  await mouse.down();
  try {
    await to.scrollIntoViewIfNeeded(timing);
    const place = await to.boundingBox();
    if (!place) throw new Error('the place to drop it is not visible');
    const { x, y } = dropPoint(await el.boundingBox(), place);
    await mouse.move(x + byX, y + byY, { steps: 12 });
  } finally {
    await mouse.up();
  }
}

export async function pressKeys({ page }: Tab, { key, times }: { key: string; times: number }): Promise<void> {
  for (let i = 0; i < times; i++) await page.keyboard.press(key);
}

export async function selectPassage(tab: Tab, el: Handle | null, text: string): Promise<void> {
  const error = await inPage(await frameOf(tab, el), 'selectText', el, text);
  if (error) throw new Error(error);
}

/** Keys go to whatever has the focus, so none is sent unless that is the element, or the editor around it. */
async function needFocus(el: Handle): Promise<void> {
  const has = await el.evaluate((target) => target.matches(':focus-within') || !!target.closest('[contenteditable]:focus'));
  if (!has) throw new Error('it takes no keys');
}

/** Finds an option by its label, then by its value, then by its label in any case. */
export function optionIndex(options: Option[], wanted: string): number {
  const fold = (text: string) => clean(text).toLowerCase();
  const tests = [(o: Option) => o.label === wanted, (o: Option) => o.value === wanted, (o: Option) => fold(o.label) === fold(wanted)];
  const index = tests.map((test) => options.findIndex(test)).find((found) => found >= 0);
  if (index !== undefined) return index;
  const offered = options.slice(0, 30).map(({ label }) => JSON.stringify(label));
  throw new Error(`it has no option ${JSON.stringify(wanted)}; it has ${offered.join(', ')}`);
}

/** Returns the middle of the target. A sortable list gives an item the place of its like only once it is past that one's middle. */
export function dropPoint(from: Box | null, to: Box): { x: number; y: number } {
  const alike = from && Math.abs(from.width - to.width) < 2 && Math.abs(from.height - to.height) < 2;
  const beyond = (axis: 'x' | 'y') => (alike ? Math.sign(Math.round(to[axis] - from[axis])) / 4 : 0);
  return { x: to.x + to.width * (0.5 + beyond('x')), y: to.y + to.height * (0.5 + beyond('y')) };
}
