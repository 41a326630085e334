// Replaces the value of any field, each kind in its own way.

import { type Day, isDateLike, momentIn, parseISO } from '../shared/dates';
import { numeralIn, valueOfNumeral } from '../shared/numbers';
import type { Armed, Entry } from '../shared/protocol';
import { decimalOf, holds } from '../shared/values';
import { choose } from './choose';
import { replaceCode } from './editor';
import { elementIn, inPage } from './frames';
import { fieldOf, needFocus, pause, timing, unfold, type Widget, type Worked } from './widget';

type Way = (widget: Widget, text: string, was: Armed) => Promise<Worked | void>;

export const ways: Record<Entry, Way> = {
  text: fill, date: typeDate, calendar: pickDate, editor: replaceCode, slider: slide, boxes: fillBoxes, cell: editCell,
  choice: (widget, text) => choose(widget, [text]),
};

async function fill(widget: Widget, text: string): Promise<void> {
  await (await fieldOf(widget)).fill(text, timing);
}

/** A picker takes typed text only while it is open, and commits it on Enter. */
async function typeDate(widget: Widget, text: string): Promise<void> {
  if (!isDateLike(text)) return fill(widget, text);
  const field = await fieldOf(widget);
  await unfold(widget, field);
  await field.fill(text, timing);
  await pause(widget);
  await commit(widget);
}

export async function commit(widget: Widget): Promise<void> {
  await inPage(widget.frame, 'holdForms', true);
  await widget.keyboard.press('Enter');
  await inPage(widget.frame, 'holdForms', false);
}

const MOST_TURNS = 150;

/** Opens a field's calendar, turns to a day's month and clicks the day. It reports whether it found the day. */
export async function clickDay(widget: Widget, day: Day, mostTurns: number): Promise<boolean> {
  const { el, frame } = widget;
  if (!await inPage(frame, 'showsCalendar')) await unfold(widget, el);
  for (let turn = 0; turn < mostTurns && await inPage(frame, 'showsCalendar'); turn++) {
    const next = await elementIn(frame, 'towards', day);
    if (!next) break;
    const isDay = Number(await next.textContent()) === day.day;
    await next.click(timing);
    await pause(widget);
    if (isDay) return true;
  }
  return false;
}

/** A field that cannot be typed in is set in its calendar. */
async function pickDate(widget: Widget, text: string, { notation, value: earlier }: Armed): Promise<Worked> {
  const { el, frame } = widget;
  const day = parseISO(text);
  if (!day && isDateLike(text)) throw new Error('it is set in a calendar: give the date as YYYY-MM-DD');
  if (!day) throw new Error('it is read-only; if it opens a list, use browser_select_option');
  if (!await clickDay(widget, day, MOST_TURNS)) throw new Error('it is read-only, and no way to that day was found in a calendar: click it, and pick the day');
  const { value = '' } = await inPage(frame, 'resultOf', el) ?? {};
  // A field may leave out the year, or show a range. Then only the day's number can be read back.
  const readings = Object.values(momentIn(value, [notation?.locale ?? 'en', 'en'])?.days ?? {});
  const showsNumber = new RegExp(`(?<!\\d)0?${day.day}(?!\\d)`).test(value) && (value !== earlier || value.includes(String(day.year)));
  const showsDay = readings.length ? readings.includes(text.trim()) : showsNumber;
  return { chosen: value, readBack: { missing: showsDay ? '' : text } };
}

const MOST_KEYS = 200;

/** Drags a slider near its value, and goes the rest of the way by keys. */
async function slide(widget: Widget, text: string, { notation }: Armed): Promise<Worked> {
  const { frame, keyboard, mouse } = widget;
  const slider = await fieldOf(widget);
  const numeral = numeralIn(text);
  const wanted = numeral && notation ? Number(valueOfNumeral(numeral, decimalOf(notation))) : NaN;
  const read = async () => await inPage(frame, 'sliderAt', slider, wanted) ?? { value: NaN, least: 0, most: 0, offset: 0 };
  const { least, most } = await read();
  if (!(wanted >= least && wanted <= most)) throw new Error(`it takes a number from ${least} to ${most}`);

  if (await slider.evaluate((el) => el.localName === 'input')) {
    await slider.fill(String(wanted), { ...timing, force: true }).catch(() => {}); // a value between two steps is read back below
  } else {
    await slider.scrollIntoViewIfNeeded(timing);
    const [box, { offset }] = [await slider.boundingBox(), await read()];
    if (!box) throw new Error('it is not visible');
    await mouse.move(box.x + box.width / 2, box.y + box.height / 2);
    await mouse.down();
    await mouse.move(box.x + offset, box.y + box.height / 2, { steps: 3 });
    await mouse.up();
  }
  await pause(widget);
  await slider.focus();
  let { value } = await read();
  for (let keys = 0, side = Math.sign(wanted - value); side && side === Math.sign(wanted - value) && keys < MOST_KEYS; keys++) {
    await needFocus(slider);
    await keyboard.press(side > 0 ? 'ArrowRight' : 'ArrowLeft');
    const from = value;
    ({ value } = await read());
    if (value === from) side = 0;
  }
  return { readBack: { missing: value === wanted ? '' : text } };
}

async function fillBoxes({ el, frame, keyboard }: Widget, text: string): Promise<Worked> {
  const characters = [...text.replace(/[\s-]/g, '')];
  if (characters.length === 1) {
    await el.fill(text, timing);
    return { readBack: { missing: await el.inputValue() === text ? '' : text } };
  }
  if (!await elementIn(frame, 'codeBox', el, characters.length - 1)) throw new Error('it has fewer boxes than the text has characters');
  for (const [index, character] of characters.entries()) {
    await (await elementIn(frame, 'codeBox', el, index))?.selectText(timing);
    await keyboard.type(character);
  }
  return { chosen: characters.join('') };
}

/** A grid's cell shows its editor on a double click. Enter saves it, so the editor is read back before that. */
async function editCell(widget: Widget, text: string, { notation }: Armed): Promise<void> {
  await widget.el.dblclick(timing);
  await pause(widget);
  const field = await elementIn(widget.frame, 'focusedField');
  if (!field) throw new Error('it is no field, and a double click on it opened none');
  await field.fill(text, timing);
  const shown = await field.inputValue();
  if (notation && !holds(shown, { text, notation: { ...notation, kind: 'text' } })) {
    await widget.keyboard.press('Escape');
    throw new Error('its editor made another value of the text, so that was not saved; write the value as the cell does');
  }
  await commit(widget);
}
