// Remembers the values that calls have entered, and reads them once more as a press is about to send them.
// If a script has wiped or rewritten one meanwhile, the page does not get the press.
//
// A page may rightly change a field in answer to a press: it clears a tag input, fills in a suggestion, or goes on to a wizard's
// next step. Such a value has been used, and is forgotten.

import { fold } from '../shared/text';
import { isPassword, isTickBox } from './dom';
import { labelBeside, nameOf } from './names';
import { resultOf } from './state';

interface Entered {
  field: Element;
  /** Reports whether a field, which is this one or one that was drawn in its place, holds the value. */
  isHeldBy: (field: Element) => boolean;
  /** The text that was typed. It is empty for a choice or a tick. */
  text: string;
  /** What a field that is drawn in this one's place is known by. */
  key: string;
  address: string;
  /** When a press may first have sent it. */
  pressedAt?: number;
}

/** A call that clicks or presses keys. */
interface Press {
  /** The values that were in place as the call began. */
  intact: Entered[];
  /** What the call's first event hit. */
  hit?: { el: Element; effect: Effect; isKey: boolean };
  /** The value whose field the press has made the browser leave. */
  left?: Entered;
  /** The page has got the click, and may rework its fields before it submits them. */
  isClicked?: boolean;
  isSubmitted?: boolean;
  /** Why the page gets none of the press. */
  refusal?: string;
}

/** A press `moves` the focus, `chooses` an option or a tick, `leads` to another page, or else `sends`, as far as anyone can tell. */
type Effect = 'moves' | 'chooses' | 'leads' | 'sends';

const FIELD = 'input:not([type=submit], [type=button], [type=image], [type=reset], [type=hidden]), textarea, select, [contenteditable=true], [role=combobox]';
const CHOICE = 'input[type=checkbox], input[type=radio], [role=checkbox], [role=radio], [role=switch], [role=option]';

let entered: Entered[] = [];
/** The call that is running. With none, an event is a person's. */
let call: Press | 'entering' | undefined;
let lastAnswerAt = 0;

/** Remembers the value that a call has entered, in place of the field's earlier one. */
export function remember(field: Element, text: string, isHeldBy: Entered['isHeldBy']): void {
  forget(field);
  entered.push({ field, text, isHeldBy, key: keyOf(field), address: address() });
}

/** Remembers what a call has chosen or ticked. A widget may draw its choice in several ways, so only an empty one has lost it. */
export function rememberChoice(el: Element): void {
  const field = el.closest('label')?.control ?? el;
  const { value, checked } = resultOf(field);
  if (isTickBox(field) && formOf(field)) remember(field, '', (now) => resultOf(now).checked === checked);
  else if (field instanceof HTMLSelectElement) remember(field, '', (now) => resultOf(now).value === value);
  else if (value && field.matches('[role=combobox], :has([role=combobox])')) remember(field, '', (now) => !!resultOf(now).value);
  else forget(field);
}

export function forget(el: Element): void {
  entered = entered.filter(({ field }) => !el.contains(field));
}

export function beginCall(presses: boolean): void {
  const isAnswered = ({ pressedAt }: Entered) => pressedAt !== undefined && pressedAt < lastAnswerAt;
  const isPutAway = (value: Entered) => !isIntact(value) && !canBeFilledIn(fieldOf(value));
  entered = entered.filter((value) => value.address === address() && !isAnswered(value) && !isPutAway(value));
  call = presses ? { intact: entered.filter(isIntact) } : 'entering';
}

/** Ends the call, and returns why its press was stopped, if it was. */
export function endCall(): string | undefined {
  const press = call;
  call = undefined;
  if (typeof press !== 'object') return undefined;
  if (!press.refusal) entered = entered.filter((value) => !isUsedBy(press, value));
  return press.refusal;
}

function isUsedBy({ intact, hit, isSubmitted }: Press, value: Entered): boolean {
  if (hit && goesWith(value, hit.el) && (isSubmitted || (hit.isKey && hit.el === value.field))) return true;
  if (!intact.includes(value) || isIntact(value) || hit?.effect === 'moves') return false;
  if (hit?.effect !== 'chooses') return true;
  // A choice may complete the text that was just typed, clear the filter that found it, or undo another tick. It has no business with other fields.
  const wasLastTyped = value === entered.findLast(({ text }) => text);
  const foundTheChoice = wasLastTyped && (!!hit.el.closest('[role=option]') || !value.field.hasAttribute('name'));
  return foundTheChoice || isSearch(value.field) || isTickBox(value.field);
}

function address(): string {
  return location.pathname + location.hash;
}

export function keyOf(field: Element): string {
  const name = field.getAttribute('name') || field.id || labelOf(field);
  return name && `${field.localName} ${isTickBox(field) ? field.getAttribute('value') : ''} ${name}`;
}

function labelOf(field: Element): string {
  return nameOf(field) || labelBeside(field, isTickBox(field));
}

export function fieldsKnownAs(key: string): Element[] {
  const fields = key ? document.querySelectorAll(key.slice(0, key.indexOf(' '))) : [];
  return [...fields].filter((field) => field.matches(FIELD) && keyOf(field) === key);
}

/** Returns the value's field, or the one that a redraw has put in its place. */
function fieldOf(value: Entered): Element | undefined {
  if (value.field.isConnected) return value.field;
  const [successor, another] = fieldsKnownAs(value.key);
  if (!successor || another) return undefined;
  value.field = successor;
  return successor;
}

function isIntact(value: Entered): boolean {
  const field = fieldOf(value);
  return !!field && value.isHeldBy(field);
}

function canBeFilledIn(field: Element | undefined): field is Element {
  return !!field && field.checkVisibility({ visibilityProperty: true }) && !field.matches(':disabled');
}

/** Reports whether a field that a person could fill in again has lost its value. */
function isLost(value: Entered): boolean {
  const field = fieldOf(value);
  if (!canBeFilledIn(field) || value.isHeldBy(field)) return false;
  const shown = resultOf(field).value ?? '';
  const isCovered = /[•*●]{3}/.test(shown); // as a card's number is, once its field is left
  return !isCovered && (!!shown || !standsBeside(field, value.text));
}

/** Reports whether a text has moved out of its field, into a tag or a line next to it. */
export function standsBeside(field: Element, text: string): boolean {
  let box = field;
  for (let up = 0; up < 3 && box.parentElement && box.parentElement.querySelectorAll(FIELD).length < 2; up++) box = box.parentElement;
  for (const walker = document.createTreeWalker(box, NodeFilter.SHOW_TEXT); text && walker.nextNode();) {
    const { textContent, parentElement } = walker.currentNode;
    if (fold(textContent ?? '').replace(/\s*[×✕]$/, '') === fold(text) && parentElement?.checkVisibility() && parentElement !== field) return true;
  }
  return false;
}

function isSearch(field: Element): boolean {
  return field.matches('[type=search], [role=searchbox], search *, [role=search] *');
}

function formOf(el: Element): Element | null {
  return (el as Partial<HTMLInputElement>).form ?? el.closest('form');
}

/** A control in a form sends that form. Any other may send any field, but a search box only if it stands by that box. */
function goesWith({ field }: { field: Element }, pressed: Element): boolean {
  const control = pressed.closest('button, input') ?? pressed;
  if (formOf(control)) return formOf(control) === formOf(field);
  return !isSearch(field) || !!field.parentElement?.parentElement?.contains(control);
}

/** Reports whether a click on an element may send what was typed in a frame of this document. */
export function sendsFrame(el: Element, frame: Element): boolean {
  return effectOfClick(el) === 'sends' && frame.checkVisibility() && goesWith({ field: frame }, el);
}

/** Reads the values for a click in the document around this one, and returns why that must not be made. What follows it cannot be seen from here. */
export function handOver(): string | undefined {
  const refusal = refusalFor(entered.find((value) => value.address === address() && value.pressedAt === undefined && isLost(value)));
  if (!refusal) entered = [];
  return refusal;
}

function effectOfKey({ key, ctrlKey, metaKey }: KeyboardEvent): Effect {
  return key === 'Enter' || (key === 's' && (ctrlKey || metaKey)) ? 'sends' : 'moves';
}

function effectOfClick(el: Element): Effect {
  const control = el.closest('button, a[href]') ?? el.closest('label')?.control ?? el;
  if (control.closest(CHOICE)) return 'chooses';
  if (control.closest(FIELD) && !control.matches('button:not([role=combobox]), a')) return 'moves';
  return control.matches('a[href]:not([href^="#"], [href^="javascript:"], [role=button])') ? 'leads' : 'sends';
}

/** Reads the values as the first event of a press comes, before the page has heard of it. */
function onFirstEvent(press: Press, event: Event, el: Element): void {
  const effect = event instanceof KeyboardEvent ? effectOfKey(event) : effectOfClick(el);
  if (event instanceof KeyboardEvent && effect === 'moves' && event.key !== 'Tab') return; // the key may edit the field, or be a modifier
  press.hit = { el, effect, isKey: event instanceof KeyboardEvent };
  if (effect !== 'sends') return;
  const sent = entered.filter((value) => goesWith(value, el));
  press.refusal = refusalFor(sent.find(isLost));
  for (const value of press.refusal ? [] : sent) value.pressedAt ??= performance.now();
}

/** Reads the field that the press itself has left or committed, since that is when a field corrects its value. */
function onSending(press: Press, event: Event): void {
  const { hit, left, isClicked } = press;
  press.isSubmitted ||= event.type === 'submit';
  press.isClicked = true;
  if (isClicked || hit?.effect !== 'sends') return;
  const numberEntered = hit.isKey && entered.find(({ field, text }) => field === hit.el && /^[\d.,-]+$/.test(text) && resultOf(field).value);
  press.refusal = refusalFor([left, numberEntered].find((value) => value && goesWith(value, hit.el) && isLost(value)) || undefined);
}

function refusalFor(lost: Entered | undefined): string | undefined {
  if (!lost) return undefined;
  const { field } = lost;
  const { value, checked } = resultOf(field);
  const isSecret = isPassword(field) || !!field.closest('[data-graphrun-secret]');
  let now = value ? `holds ${isSecret ? 'another value' : JSON.stringify(value.slice(0, 200))}` : 'is empty';
  if (checked !== undefined) now = checked ? 'is checked' : 'is unchecked';
  return `nothing was pressed, since the page has changed the field ${JSON.stringify(labelOf(field))} after it was filled in. That field now ${now}: fill it in again`;
}

function onEvent(event: Event): void {
  const [el] = event.composedPath();
  if (!event.isTrusted || !entered.length || !(el instanceof Element) || call === 'entering') return;
  if (!call) {
    if (event.type === 'pointerdown' || event.type === 'keydown') entered = []; // a person has taken over
    return;
  }
  if (event.type === 'change' || event.type === 'blur') {
    call.left ??= entered.find((value) => value.field === el && isIntact(value));
    return;
  }
  if (!call.hit && /^(pointerdown|keydown|click)$/.test(event.type)) onFirstEvent(call, event, el);
  if (!call.refusal && /^(click|submit)$/.test(event.type)) onSending(call, event);
  if (call.refusal) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}

export function watchPresses(): void {
  for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'dblclick', 'keydown', 'keyup', 'change', 'blur', 'submit']) {
    addEventListener(type, onEvent, true);
  }
}

/** Notes when a request of the page's scripts is answered. After a press, that means that the values have been sent. */
export function watchAnswers(): void {
  new PerformanceObserver((list) => {
    const requests = (list.getEntries() as PerformanceResourceTiming[]).filter(({ initiatorType }) => /^(fetch|xmlhttprequest|beacon)$/.test(initiatorType));
    lastAnswerAt = Math.max(lastAnswerAt, ...requests.map(({ startTime }) => startTime));
  }).observe({ type: 'resource' });
}
