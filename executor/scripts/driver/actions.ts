// The ops on one element.
import { isDateLike } from '../shared/dates';
import type { ActResult, Aim, Armed, ChoiceResult, ClickArgs, Done, DragArgs, DragResult, Ending, Keys, PressOnArgs, SelectArgs, TypeArgs, TypeResult, UploadToArgs } from '../shared/protocol';
import { choose, chooseIfSearched, chooseNatively } from './choose';
import { session } from './config';
import { replacePartOfCode } from './editor';
import { onElement } from './element';
import { checkInnerFrames, noteTyping } from './embedded';
import { ways } from './enter';
import { Failure } from './failure';
import { elementIn, frameOf, type Handle, handleOf, inPage } from './frames';
import { rememberPassword } from './passwords';
import { clearByKeys, isTypable, typeByKeys } from './keys';
import type { Tab } from './tabs';
import { readBack, spell, textFor, wantedBy } from './typing';
import { giveTo } from './upload';
import { ignore, type Live, within } from './waiting';
import { fieldOf, needFocus, pause, timing, type Widget, type Worked } from './widget';

interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export function click(tab: Tab, args: ClickArgs, live: Live): Promise<Done<ActResult>> {
  const isPlain = !args.doubleClick && args.button !== 'right' && !args.modifiers?.length && args.checked === undefined;
  return onElement(tab, args, live, {
    clicks: isPlain && !args.lenient,
    async act({ widget, was }) {
      await clickOn(widget, args, was);
      return { ending: { clicked: true } };
    },
  });
}

async function clickOn(widget: Widget, { checked, doubleClick, button, modifiers }: ClickArgs, was: Armed): Promise<void> {
  const { el, mouse } = widget;
  await checkInnerFrames(widget);
  if (was.point) return void await within(timing.timeout, mouse.click(was.point.x, was.point.y));
  const isPlainButton = () => was.checked === undefined && !was.shown?.includes('selected') && el.evaluate((target) => target.matches('a[href], button') && !/toggle|switch|off/i.test(target.className));
  if (checked !== undefined && await isPlainButton()) throw new Error('it is not a box that can be ticked');
  // A toggle that is known only by its class is on while it is marked as selected.
  if (checked !== undefined && checked === (was.checked ?? was.shown?.includes('selected'))) return;
  await hoverItsRow(widget);
  await el.click({ ...timing, force: was.covered, button, modifiers, clickCount: doubleClick ? 2 : 1 });
}

/** Moves the mouse onto an element's row, if only that shows the element. */
async function hoverItsRow({ el, frame }: Widget): Promise<void> {
  const row = await elementIn(frame, 'rowToHover', el);
  await row?.hover({ ...timing, force: true });
}

export function hover(tab: Tab, aim: Aim, live: Live): Promise<Done<ActResult>> {
  return onElement(tab, aim, live, { act: ({ widget }) => widget.el.hover(timing) });
}

export function uploadTo(tab: Tab, args: UploadToArgs, live: Live): Promise<Done<ActResult>> {
  return onElement(tab, args, live, { act: ({ widget }) => giveTo(tab, widget, args.paths) });
}

export function type(tab: Tab, args: TypeArgs, live: Live): Promise<Done<TypeResult>> {
  const { responses } = tab;
  const locale = session.options.locale ?? '';
  return onElement<TypeResult>(tab, args, live, {
    enters: true,
    locale,
    async act({ widget, was, end }) {
      const call = { ...args, text: textFor(args, was, locale) };
      if (was.secret) rememberPassword(call.text);
      const wanted = wantedBy(call, was);
      const worked = await typeOrChoose(tab, widget, call, was) ?? {};
      const isPlainText = !call.slowly && was.takes === 'text';
      const onlySearched = isPlainText && !!worked.readBack;
      const ending: Ending = { leave: call.leave, filled: isPlainText && !onlySearched, chose: onlySearched || was.takes === 'choice' };
      if (!wanted || worked.chosen || !live()) return { result: worked, ending };

      const hasSent = () => tab.responses > responses;
      const { kept, restored, ...rested } = await readBack({ widget, call, was, live, hasSent, end: (more) => end({ ...ending, ...more }) }, wanted);
      return { result: { ...worked, kept, restored }, rested };
    },
  });
}

async function typeOrChoose(tab: Tab, widget: Widget, action: TypeArgs, was: Armed): Promise<Worked | void> {
  // A select that writes its choice into its own input is read back as any field is once it is left, but no call leaves the last field.
  const isCombobox = async () => was.notation?.kind === 'shared' || (action.isLast && await widget.el.getAttribute('role') === 'combobox');
  const maySearch = was.takes === 'text' && action.text && !action.oldText && await isCombobox();
  if (maySearch || isDateLike(action.text.trim())) await inPage(widget.frame, 'beforeOpening', widget.el); // a list or a calendar is known by what appears
  const worked = await enterText(tab, widget, action, was);
  return maySearch ? chooseIfSearched(widget, action, was) : worked;
}

async function enterText(tab: Tab, widget: Widget, action: TypeArgs, was: Armed): Promise<Worked | void> {
  const { slowly, oldText } = action;
  const text = spell(action, was);
  const { el, keyboard } = widget;
  noteTyping(widget);
  if (was.options) return chooseNatively(widget, [text], was.options);
  if (oldText && was.takes === 'editor') return replacePartOfCode(widget, oldText, text);
  if (oldText) {
    await el.waitForElementState('editable', timing);
    await selectPassage(tab, el, oldText);
    await needFocus(el);
    return text ? keyboard.insertText(text) : keyboard.press('Delete');
  }
  if (was.takes === 'text' && was.notation?.needsKeys && /^[\d\s()+.,/-]+$/.test(text) && isTypable(text)) {
    const field = await fieldOf(widget);
    await field.waitForElementState('editable', timing);
    await clearByKeys(widget, field);
    await needFocus(field);
    return typeByKeys(widget, field, text);
  }
  if (!slowly && was.takes === 'text' && was.isField) return el.fill(text, timing);
  if (!slowly || !/^(text|date)$/.test(was.takes)) return ways[was.takes](widget, text, was);
  await (await fieldOf(widget)).fill('', timing);
  return keyboard.type(text);
}

export function select(tab: Tab, args: SelectArgs, live: Live): Promise<Done<ChoiceResult>> {
  return onElement<ChoiceResult>(tab, args, live, {
    enters: true,
    async act({ widget, was: { options } }) {
      const result = await (options ? chooseNatively(widget, args.values, options) : choose(widget, args.values));
      return { result, ending: { leave: 'quietly', chose: true } };
    },
  });
}

export function pressOn(tab: Tab, args: PressOnArgs, live: Live): Promise<Done<ActResult>> {
  return onElement(tab, args, live, {
    async act({ widget }) {
      await (await fieldOf(widget)).focus();
      await needFocus(widget.el);
      await pressKeys(tab, args);
    },
  });
}

export function drag(tab: Tab, args: DragArgs, live: Live): Promise<Done<DragResult>> {
  return onElement<DragResult>(tab, args, live, { act: async ({ widget }) => ({ result: await dragFrom(tab, widget, args) }) });
}

async function dragFrom(tab: Tab, widget: Widget, { toRef, byX, byY }: DragArgs): Promise<DragResult> {
  const { el, frame, mouse } = widget;
  const to = await handleOf(tab, toRef);
  if (!to) throw new Failure('detached', 'the place to drop it is gone');
  await el.hover(timing);
  const [from, was] = [await el.boundingBox(), await inPage(frame, 'placeOf', el)];
  await mouse.down();
  try {
    // A library starts a drag only after a first small move, and in its own time.
    if (from && !byX && !byY) await mouse.move(from.x + from.width / 2 + 4, from.y + from.height / 2 + 4, { steps: 2 });
    await pause(widget);
    await to.scrollIntoViewIfNeeded(timing);
    const place = await to.boundingBox();
    if (!place) throw new Error('the place to drop it is not visible');
    const { x, y } = dropPoint(from, place);
    await mouse.move(x + byX, y + byY, { steps: byX || byY ? 12 : 1 });
    await pause(widget);
    await mouse.move(x + byX, y + byY);
    await pause(widget);
  } finally {
    await mouse.up();
  }
  const is = await pause(widget).then(() => inPage(frame, 'placeOf', el)).catch(ignore);
  const isThere = await el.evaluate((item) => item.isConnected).catch(ignore);
  return isThere && is ? { place: is.key === was?.key ? '' : is.words } : {};
}

export async function pressKeys({ page }: Tab, { key, times }: Keys): Promise<void> {
  for (let i = 0; i < times; i++) await page.keyboard.press(key);
}

export async function selectPassage(tab: Tab, el: Handle | null, text: string): Promise<void> {
  const error = await inPage(await frameOf(tab, el), 'selectText', el, text);
  if (error) throw new Error(error);
}

/** Returns the middle of the target, or the end of a list. A sortable list gives an item the place of its like only once it is past that one's middle. */
export function dropPoint(from: Box | null, to: Box): { x: number; y: number } {
  const alike = from && Math.abs(from.x - to.x) * Math.abs(from.y - to.y) < 4 && Math.abs(from.width - to.width) < 2 && Math.abs(from.height - to.height) < 2;
  const beyond = (axis: 'x' | 'y') => (alike ? Math.sign(Math.round(to[axis] - from[axis])) / 4 : 0);
  const isList = !!from && to.height > from.height * 1.5 && to.width >= from.width;
  if (isList) return { x: to.x + to.width / 2, y: to.y + to.height - Math.min(6, from.height / 4) };
  return { x: to.x + to.width * (0.5 + beyond('x')), y: to.y + to.height * (0.5 + beyond('y')) };
}
