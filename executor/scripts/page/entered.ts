// Remembers the values that calls have entered, and reads them once more as a press is about to send them.
// If a script has wiped or rewritten one meanwhile, the page does not get the press.
//
// A page may rightly change a field in answer to a press: it clears a tag input, fills in a suggestion, or goes on to a wizard's
// next step. Such a value has been used, and is forgotten. A value that "Add line" has merely wiped is not: wiped.ts tells them apart.

import type { Unsent } from '../shared/protocol';
import { fold } from '../shared/text';
import { holds, type Wanted } from '../shared/values';
import { isPassword, isTextField, isTickBox } from './dom';
import { labelBeside, nameOf } from './names';
import { resultOf } from './state';
import { aftermathOf, type Before, formOf, lookBefore } from './wiped';

interface Entered extends Unsent {
  field: Element;
  address: string;
  /** A button that may send it has been `pressed`, and it counts as `sent` once a request has followed. */
  stage?: 'pressed' | 'sent';
  /** A toggle outside a form often acts at once, and its list then redraws it. So only a reload counts as its loss. */
  isLoose?: boolean;
}

/** A call that clicks or presses keys. */
interface Press {
  /** The values that were in place as the call began. */
  intact: Entered[];
  /** What the call's first event hit. */
  hit?: { el: Element; effect: Effect; isKey: boolean };
  /** How the page stood as a button was pressed that may send values. */
  before?: Before<Entered>;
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
const TOGGLE = 'input[type=checkbox], input[type=radio], [role=checkbox], [role=radio], [role=switch]';
const CHOICE = `${TOGGLE}, [role=option]`;

let entered: Entered[] = [];
/** The call that is running. With none, an event is a person's. */
let call: Press | 'entering' | undefined;

/** Remembers the value that a call has entered, in place of the field's earlier one. */
export function remember(field: Element, value: Pick<Entered, 'wanted' | 'checked' | 'option' | 'isLoose'>): void {
  forget(field);
  const key = keyOf(field);
  const namesakes = fieldsKnownAs(key);
  entered.push({ ...value, field, key, namesakes: namesakes.length, place: namesakes.indexOf(field), address: address() });
}

/** Remembers what a call has chosen or ticked. A widget may draw its choice in several ways, so only an empty one has lost it. */
export function rememberChoice(el: Element): void {
  const field = el.closest('label')?.control ?? el;
  const { value, checked } = resultOf(field);
  if (isToggle(field)) remember(field, { checked, isLoose: !isTickBox(field) || !formOf(field) });
  else if (field instanceof HTMLSelectElement) remember(field, { option: value });
  else if (value && field.matches('[role=combobox], :has([role=combobox])')) remember(field, {});
  else forget(field);
}

/** Returns a way to find the field that a redraw puts in the place of this one, if no other field has its name. */
export function successorOf(field: Element): () => Element | undefined {
  const key = field.matches(`${FIELD}, ${TOGGLE}`) ? keyOf(field) : '';
  const onlyOne = (fields = fieldsKnownAs(key)) => (fields.length === 1 ? fields[0] : undefined);
  const wasAlone = !!onlyOne();
  return () => (wasAlone && !field.isConnected ? onlyOne() : undefined);
}

/** Says which of the values that have yet to be sent the page has taken back. */
export function undone(): string[] {
  const isUndone = (value: Entered) => !value.stage && (!value.isLoose || value.namesakes === 1) && isLost({ ...value, isLoose: false });
  return entered.filter((value) => value.address === address() && isUndone(value)).map((value) => {
    const field = fieldOf(value) ?? value.field;
    const { value: shown, checked } = resultOf(field);
    let now = shown ? 'holds another value' : 'is empty';
    if (checked !== undefined) now = checked ? 'is checked' : 'is unchecked';
    return `what was entered in ${JSON.stringify(labelOf(field))} did not stay: that field now ${now}`;
  });
}

export function isToggle(el: Element): boolean {
  return el.matches(TOGGLE);
}

/** Returns the values that a reload would lose. */
export function unsent(): Unsent[] {
  const waiting = entered.filter((value) => value.address === address() && !value.stage && (!value.isLoose || isIntact(value)));
  return waiting.map(({ key, namesakes, place, wanted, checked, option }) => ({ key, namesakes, place, wanted, checked, option }));
}

/** Remembers the values that were entered before the page reloaded itself. A page that came in answer to a form has used them. */
export function recall(values: Unsent[], cameUnasked: boolean): void {
  const [arrival] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  for (const value of cameUnasked || arrival?.type === 'reload' ? values : []) {
    const namesakes = fieldsKnownAs(value.key);
    if (namesakes.length === value.namesakes && namesakes[value.place]) remember(namesakes[value.place], value);
  }
}

export function forget(el: Element): void {
  entered = entered.filter(({ field }) => !el.contains(field));
}

export function beginCall(presses: boolean): void {
  const isPutAway = (value: Entered) => !isIntact(value) && (value.isLoose || !canBeFilledIn(fieldOf(value)));
  entered = entered.filter((value) => value.address === address() && value.stage !== 'sent' && !isPutAway(value));
  call = presses ? { intact: entered.filter(isIntact) } : 'entering';
}

/** Ends the call, and returns why its press was stopped, if it was. */
export function endCall(): string | undefined {
  const press = call;
  call = undefined;
  if (typeof press !== 'object') return undefined;
  if (press.refusal) return press.refusal;
  const changed = press.intact.filter((value) => !isIntact(value)).map((value) => [value, fieldOf(value)] as const);
  const after = press.before && aftermathOf(press.before, new Map(changed));
  entered = entered.filter((value) => {
    // A press that has added fields was there to extend the form, whatever it has sent for that.
    if (after?.hasGrown(fieldOf(value))) delete value.stage;
    else if (isSentBy(press, value)) return false;
    if (!after?.hasWiped(value)) return !isChangedBy(press, value);
    if (value.stage === 'pressed') delete value.stage; // no later request can carry it
    return true;
  });
  return undefined;
}

function isSentBy({ hit, isSubmitted }: Press, value: Entered): boolean {
  return !!hit && ((hit.isKey && hit.el === value.field) || (!!isSubmitted && !!value.stage));
}

/** Reports whether a press has changed a value that it may rightly change. */
function isChangedBy({ intact, hit }: Press, value: Entered): boolean {
  if (!intact.includes(value) || isIntact(value) || hit?.effect === 'moves') return false;
  if (hit?.effect !== 'chooses') return true;
  // A choice may complete the text that was just typed, clear the filter that found it, or undo another tick. It has no business with other fields.
  const wasLastTyped = value === entered.findLast(({ wanted }) => wanted?.text);
  const foundTheChoice = wasLastTyped && (!!hit.el.closest('[role=option]') || !value.field.hasAttribute('name'));
  return foundTheChoice || isSearch(value.field) || isToggle(value.field);
}

function address(): string {
  return location.pathname + location.hash;
}

function keyOf(field: Element): string {
  const name = field.getAttribute('name') || field.id || labelOf(field);
  return name && `${field.localName} ${isTickBox(field) ? field.getAttribute('value') : ''} ${name}`;
}

function labelOf(field: Element): string {
  return nameOf(field) || labelBeside(field, isTickBox(field));
}

function fieldsKnownAs(key: string): Element[] {
  const fields = key ? document.querySelectorAll(key.slice(0, key.indexOf(' '))) : [];
  return [...fields].filter((field) => field.matches(`${FIELD}, ${TOGGLE}`) && keyOf(field) === key);
}

/** Returns the value's field, or the one that a redraw has put in its place. The lines of a form may all have the same names. */
function fieldOf(value: Entered): Element | undefined {
  if (value.field.isConnected) return value.field;
  const namesakes = fieldsKnownAs(value.key);
  const inItsPlace = namesakes[value.place] as Element | undefined;
  const isOnlyOne = namesakes.length === 1 && value.namesakes === 1;
  const keepsItsPlace = isOnlyOne || namesakes.length > value.namesakes || (namesakes.length === value.namesakes && !!inItsPlace && !!formOf(inItsPlace));
  if (!inItsPlace || !keepsItsPlace) return undefined;
  value.field = [inItsPlace, ...namesakes].find((field) => isHeldBy(field, value)) ?? inItsPlace;
  return value.field;
}

export function isHeld(field: Element, wanted: Wanted): boolean {
  return holds(isTextField(field) ? field.value : resultOf(field).value ?? '', wanted);
}

function isHeldBy(field: Element, { wanted, checked, option }: Unsent): boolean {
  if (wanted) return isHeld(field, wanted);
  const now = resultOf(field);
  if (checked !== undefined) return now.checked === checked;
  return option === undefined ? !!now.value : now.value === option;
}

function isIntact(value: Entered): boolean {
  const field = fieldOf(value);
  return !!field && isHeldBy(field, value);
}

function canBeFilledIn(field: Element | undefined): field is Element {
  return !!field && field.checkVisibility({ visibilityProperty: true }) && !field.matches(':disabled');
}

/** Reports whether a field that a person could fill in again has lost its value. */
function isLost(value: Entered): boolean {
  const field = fieldOf(value);
  if (!canBeFilledIn(field) || value.isLoose || isHeldBy(field, value)) return false;
  const shown = resultOf(field).value ?? '';
  const isCovered = /[•*●]{3}/.test(shown); // as a card's number is, once its field is left
  return !isCovered && (!!shown || !standsBeside(field, value.wanted?.text ?? ''));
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
  const refusal = refusalFor(entered.find((value) => value.address === address() && !value.stage && isLost(value)));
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
  for (const value of press.refusal ? [] : sent) value.stage = 'pressed';
  press.before = press.hit.isKey ? undefined : lookBefore(el, sent.filter(({ field, isLoose }) => !isLoose && !isSearch(field)));
}

/** Reads the field that the press itself has left or committed, since that is when a field corrects its value. */
function onSending(press: Press, event: Event): void {
  const { hit, left, isClicked } = press;
  press.isSubmitted ||= event.type === 'submit';
  press.isClicked = true;
  if (isClicked || hit?.effect !== 'sends') return;
  const numberEntered = hit.isKey && entered.find(({ field, wanted }) => field === hit.el && /^[\d.,-]+$/.test(wanted?.text ?? '') && resultOf(field).value);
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

/** Notes a request that a call has set off. A write may carry any value whose button was pressed. A read carries a text only in its address. */
export function noteRequest(read?: URL): void {
  const parts = read && [...read.pathname.split('/'), ...read.searchParams.values()].map(fold);
  for (const value of entered) {
    const text = fold(value.wanted?.text ?? '');
    if (value.stage === 'pressed' && (!parts || parts.some((part) => part.includes(text)))) value.stage = 'sent';
  }
}
