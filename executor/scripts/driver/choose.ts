// Chooses in anything that offers a choice.

import { isAnotherNumber } from '../shared/choices';
import type { Armed, Option, TypeArgs } from '../shared/protocol';
import { fold } from '../shared/text';
import { failureOf } from './failure';
import { elementIn, type Handle, inPage } from './frames';
import { sleep } from './waiting';
import { fieldOf, pause, timing, unfold, type Widget, type Worked } from './widget';

const MOST_SCREENS = 400;
const MOST_NAMED = 30;
/** How long a widget that shows nothing is given before a second click, in ms. */
const WAKING = 800;

export async function chooseNatively({ el }: Widget, values: string[], options: Option[]): Promise<Worked> {
  const chosen = values.map((value) => optionIndex(options, value)).sort((a, b) => a - b);
  await el.selectOption(chosen.map((index) => ({ index })), timing);
  return { chosen: chosen.map((index) => options[index].label).join(', ') };
}

/** Finds an option by its label, then by its value, then by its label in any case. */
export function optionIndex(options: Option[], wanted: string): number {
  const byValue = (o: Option) => o.value === wanted && !isAnotherNumber(o.label, wanted);
  const tests = [(o: Option) => o.label === wanted, byValue, (o: Option) => fold(o.label) === fold(wanted)];
  const index = tests.map((test) => options.findIndex(test)).find((found) => found >= 0);
  if (index === undefined) throw noOption(wanted, options.map(({ label }) => label));
  return index;
}

function noOption(wanted: string, labels: string[]): Error {
  const named = labels.slice(0, MOST_NAMED).map((label) => JSON.stringify(label)).join(', ');
  const more = labels.length > MOST_NAMED ? ` and ${labels.length - MOST_NAMED} more` : '';
  return new Error(labels.length ? `it has no option ${JSON.stringify(wanted)}; it has ${named}${more}` : 'a click on it showed no options');
}

/** A text that the last call has left in a combobox, for which the next may pick a suggestion. */
let openSearch: { widget: Widget; action: TypeArgs } | undefined;

/** Follows up the last call's search, unless this call aims at its box or at a suggestion. It reports whether it has chosen an option. */
export async function finishSearch({ el, frame }: Widget): Promise<boolean> {
  const search = openSearch;
  openSearch = undefined;
  if (search?.widget.frame !== frame || await inPage(frame, 'isOfWidget', el) !== false) return false;
  const owner = await elementIn(frame, 'openedWidget');
  if (!owner) return false;
  await inPage(frame, 'begin', false);
  try {
    return !!await chooseIfDropped({ ...search.widget, el: owner }, search.action);
  } catch (error) {
    throw new Error(`nothing was done, since the text that was typed before only searched a select, and ${failureOf(error).message}`, { cause: error });
  }
}

/**
 * Follows up a text that was typed into a combobox. A select drops that text when it is left, since it only searched the options,
 * and then the option with those words is chosen. That waits for the next call, if it may pick a suggestion itself.
 */
export async function chooseIfSearched(widget: Widget, action: TypeArgs, was: Armed): Promise<Worked | void> {
  if (action.submit || action.isWhole || action.isLast) return chooseIfDropped(widget, action, was.value);
  openSearch = { widget, action };
}

async function chooseIfDropped(widget: Widget, { text, submit, isWhole, isLast }: TypeArgs, earlier = ''): Promise<Worked | void> {
  const field = await fieldOf(widget);
  await pause(widget).catch(() => {});
  // A search box that proposes no option for Enter is not left without need, since that would close its suggestions.
  const sign = isWhole || isLast ? '[role=combobox], [aria-autocomplete]' : '[aria-activedescendant]:not([aria-activedescendant=""])';
  const wasLeft = await field.evaluate((el: HTMLElement, selector) => {
    if (!el.matches(`input:focus:is(${selector})`)) return false;
    el.blur();
    return true;
  }, sign).catch(() => false); // the typing may have led to another page
  if (!wasLeft) return;
  await pause(widget);
  const left = await field.inputValue();
  const isDropped = !left || (left === earlier && fold(left) !== fold(text));
  if (!isDropped && isLast) return field.fill(text, timing); // this brings its suggestions back
  if (!isDropped) return isWhole ? undefined : field.focus();
  // A list that is still fading out would be taken for an open one.
  for (const deadline = Date.now() + WAKING; Date.now() < deadline && (await offers(widget)).some(({ floats }) => floats);) await sleep(25);
  const { value = '' } = await inPage(widget.frame, 'resultOf', widget.el) ?? {};
  const isShown = [value, ...value.split(', ')].some((tag) => fold(tag) === fold(text)); // a box of tags has made one of it
  return isShown ? { chosen: text, readBack: { missing: '' } } : choose(widget, [text], submit);
}

/** Opens a widget, picks each value, and closes it. A multiple choice loses its other values, unless this `adds` to them. */
export async function choose(widget: Widget, values: string[], adds = false): Promise<Worked> {
  const { el, frame } = widget;
  // What a grid draws as it scrolls to a cell would be taken for options.
  if (await el.getAttribute('role') === 'gridcell') {
    await el.focus();
    await el.evaluate((cell) => cell.scrollIntoView({ block: 'nearest', inline: 'nearest' }));
    await pause(widget);
  }
  const inPlace = await inPage(frame, 'beforeOpening', el) && !await el.evaluate((owner) => owner.matches('[aria-expanded], :has([aria-expanded])'));
  const labels: string[] = [];
  const seen = new Set<string>();
  const faceBefore = await faceOf(widget);
  try {
    for (const value of values) {
      await open(widget);
      labels.push(await pick(widget, value, seen));
    }
    if (!adds) await dropOthers(widget, labels);
    if (!inPlace) await close(widget);
    const missing = await inPage(frame, 'notShown', labels, [...seen]);
    const face = missing?.length ? await faceOf(widget) : faceBefore;
    const showsAnother = face !== faceBefore && [...seen].some((label) => fold(label) === face);
    return { chosen: labels.join(', '), readBack: { missing: missing?.join(', ') ?? '', showsAnother } };
  } catch (error) {
    const hasLeft = failureOf(error).kind === 'navigated' || await el.evaluate(() => false).catch(() => true);
    if (hasLeft && labels.length === values.length) return { chosen: labels.join(', ') };
    const failure = failureOf(error);
    if (failure.kind !== 'other') throw error;
    if (!inPlace) await close(widget);
    if (!labels.length) throw error;
    throw new Error(`${failure.message}; ${JSON.stringify(labels.join(', '))} was chosen before that`, { cause: error });
  }
}

async function faceOf({ el }: Widget): Promise<string> {
  return fold(await el.textContent() ?? '');
}

async function offers({ frame }: Widget) {
  return await inPage(frame, 'offers') ?? [];
}

async function open(widget: Widget): Promise<void> {
  if ((await offers(widget)).length) return;
  // The middle of a multiple choice may be the cross of one of its tags, and its very end a button that clears it.
  const box = await widget.el.boundingBox();
  const hasTags = box && await widget.el.evaluate((el) => el.querySelectorAll('*').length > 8);
  const position = hasTags ? { x: 3, y: box.height / 2 } : undefined;
  await unfold(widget, widget.el, position);
  if (!(await offers(widget)).length && await widget.el.evaluate((el) => el.matches('[role=gridcell]:focus'))) return openCell(widget);
  if ((await offers(widget)).length || !await widget.el.evaluate((el) => el.matches('[role=combobox]:not(input, [aria-expanded=true])'))) return;
  // Just after a page has loaded, its scripts may not yet have brought the widget to life.
  await sleep(WAKING);
  if (!(await offers(widget)).length) await unfold(widget, widget.el, position);
}

/** A grid's cell opens its editor on Enter. */
async function openCell(widget: Widget): Promise<void> {
  await widget.keyboard.press('Enter');
  await pause(widget);
  await inPage(widget.frame, 'muteOpened');
}

async function pick(widget: Widget, value: string, seen: Set<string>): Promise<string> {
  const option = await find(widget, value, seen);
  if (!option) throw noOption(value, [...seen]);
  const offer = await inPage(widget.frame, 'describeOption', option);
  if (offer?.disabled) throw new Error(`its option ${JSON.stringify(offer.label)} is disabled`);
  if (!offer?.chosen) await option.click(timing);
  await pause(widget).catch(() => {}); // the choice may lead to another page
  return offer?.label ?? value;
}

/** Looks among the options that are drawn, then searches, and then scrolls through them all. */
async function find(widget: Widget, value: string, seen: Set<string>): Promise<Handle | null> {
  const { frame, keyboard } = widget;
  const look = async (loosely: boolean) => {
    for (const { label } of await offers(widget)) seen.add(label);
    return elementIn(frame, 'findOption', value, loosely);
  };
  let option = await look(false);
  const search = option ? null : await elementIn(frame, 'searchField');
  if (search) {
    await search.fill('', timing);
    await keyboard.insertText(value.slice(0, -1));
    await keyboard.type(value.slice(-1)); // some widgets listen only for keys
    await pause(widget);
    option = await look(true);
    if (option) return option;
    await search.fill('', timing);
    await pause(widget);
  }
  for (const loosely of [false, true]) {
    for (let screen = 0; !option && screen < MOST_SCREENS; screen++) {
      const moved = await inPage(frame, 'scrollOptions', screen === 0);
      await pause(widget);
      option = await look(loosely);
      if (!moved && screen > 0) break;
    }
    if (![...seen].some((label) => fold(label).startsWith(fold(value)))) break;
  }
  return option;
}

/** A list that stays open after a pick, and has several options marked, takes several. */
async function dropOthers(widget: Widget, labels: string[]): Promise<void> {
  const others = (await offers(widget)).filter(({ label, chosen }) => chosen && !labels.includes(label));
  if (!others.length || !await inPage(widget.frame, 'takesSeveral')) return;
  for (const { label } of others) {
    await (await elementIn(widget.frame, 'findOption', label, true))?.click(timing);
    await pause(widget);
  }
}

/** The backdrop and Escape may also close a dialog around the widget. So they come last, and only for a list that floats. */
async function close(widget: Widget): Promise<void> {
  const ifFloating = async (way: () => Promise<void>) => ((await offers(widget)).some(({ floats }) => floats) ? way() : undefined);
  const ways = [
    () => widget.frame.evaluate(() => (document.activeElement as HTMLElement | null)?.blur()),
    () => widget.el.click({ ...timing, timeout: 300, trial: true }).then(() => widget.el.click(timing), () => ifFloating(() => clickBackdrop(widget))),
    () => ifFloating(() => widget.keyboard.press('Escape')),
    // Some lists hear keys only in their own search box, which has lost the focus by now.
    () => ifFloating(async () => (await widget.el.$('input:is(:not([type]), [type=text], [type=search]):visible'))?.press('Escape', timing)),
  ];
  for (const way of ways) {
    if (!(await offers(widget)).length) return;
    await way();
    await pause(widget);
  }
}

/** A list that covers its own widget has a backdrop, and a click on that closes the list. */
async function clickBackdrop({ frame, mouse }: Widget): Promise<void> {
  const isBackdrop = await frame.evaluate(() => {
    const top = document.elementFromPoint(1, 1);
    return window === parent && !!top && !top.textContent && top.clientWidth >= innerWidth * 0.95 && top.clientHeight >= innerHeight * 0.95;
  });
  if (isBackdrop) await mouse.click(1, 1);
}
