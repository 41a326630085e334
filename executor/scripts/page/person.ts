// Tells the driver what a person does, each time with the page as it was just before.

import type { Gesture } from '../shared/protocol';
import { isEditable, isPassword, isTextField } from './dom';
import { later, signal } from './native';
import { refOf } from './refs';
import { sight } from './sight';
import { resultOf } from './state';
import { snapshot } from './tree';

const MOST_ELEMENTS = 200_000;
/** A pointer that moves further than this, in pixels, drags. */
const SLIP = 8;
const NAMES_SECRET = /pass(word|wd|code|phrase)|one-time-code|cc-(number|csc)/i;

let isWatching = false;
let pressed: { event: PointerEvent; gesture: Gesture } | undefined;
let typingIn: Element | undefined;
/** The click that the browser makes of a key or a label is no further gesture. */
let expectsEcho = false;

export function watchPerson(): void {
  if (isWatching) return;
  isWatching = true;
  const on = <Type extends keyof WindowEventMap>(type: Type, listener: (event: WindowEventMap[Type], el: Element) => void) => addEventListener(type, (event) => {
    const [el] = event.composedPath();
    if ((event.isTrusted || el instanceof HTMLSelectElement) && el instanceof Element) listener(event, el);
  }, true);
  on('pointerdown', (event, el) => {
    pressed = { event, gesture: gestureOn(el, event.button === 2 ? 'rightClick' : 'click') };
  });
  on('pointerup', release);
  on('drop', release);
  on('dblclick', () => tell({ kind: 'doubleClick' }));
  on('click', (event, el) => event.detail === 0 && !expectsEcho && tell(gestureOn(el, 'click')));
  on('keydown', onKey);
  on('input', onInput);
}

function tell(gesture: Gesture): void {
  if (gesture.kind !== 'type') typingIn = undefined;
  signal({ gesture });
}

function gestureOn(el: Element, kind: Gesture['kind']): Gesture {
  const { nodes = '{"nodes": []}', title = '' } = snapshot(MOST_ELEMENTS, '');
  return { kind, refs: refsAround(el), page: { url: location.href, title, nodes, sight: sight() } };
}

/** A label stands for its control, and a hidden control is shown as its label. */
function refsAround(el: Element): string[] {
  const chain: Element[] = [];
  for (let at: Element | null = el; at; at = at.parentElement ?? (at.getRootNode() as Partial<ShadowRoot>).host ?? null) {
    chain.push(at, ...(at as Partial<HTMLInputElement>).labels ?? []);
    if (at instanceof HTMLLabelElement && at.control) chain.push(at.control);
  }
  return chain.map(refOf);
}

function ignoreEcho(): void {
  expectsEcho = true;
  later(() => (expectsEcho = false), 50);
}

function release(event: MouseEvent, el: Element): void {
  if (!pressed) return;
  const { event: start, gesture } = pressed;
  pressed = undefined;
  ignoreEcho();
  const hasMoved = Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) > SLIP;
  const staysOnControl = start.target === event.target && !!el.closest('a, button');
  if (!hasMoved || staysOnControl) tell(gesture);
  else if (getSelection()?.isCollapsed && !isTextField(el)) tell({ ...gesture, kind: 'drag', toRefs: refsAround(el) });
}

function onKey(event: KeyboardEvent, el: Element): void {
  const held = [event.ctrlKey && 'Control', event.metaKey && 'Meta', event.altKey && 'Alt'].filter((key) => key !== false);
  const takesText = isTextField(el) || isEditable(el);
  const clicks = el.matches('a, button, summary, input[type=submit], input[type=button]');
  const sends = event.key === 'Enter' && !clicks && (held.length > 0 || el.localName === 'input' || !takesText || (isEditable(el) && !event.shiftKey));
  const steers = event.key === 'Escape' || (/^Arrow(Up|Down)$/.test(event.key) && !el.matches('select, body, input[type=radio], input[type=number], input[type=range], textarea'));
  if (event.isComposing || !(sends || steers)) return;
  ignoreEcho();
  tell({ ...gestureOn(el, 'key'), values: [[...held, event.key].join('+')] });
}

function onInput(_: Event, el: Element): void {
  if (el instanceof HTMLSelectElement) return tell({ ...gestureOn(el, 'select'), values: Array.from(el.selectedOptions, (option) => option.label) });
  if (el instanceof HTMLInputElement && el.files) return tell({ ...gestureOn(el, 'upload'), values: Array.from(el.files, (file) => file.name) });
  if (el.matches('[type=checkbox], [type=radio]')) return undefined; // it was clicked
  const secret = isPassword(el) || NAMES_SECRET.test(`${el.id} ${el.getAttribute('name')} ${el.getAttribute('autocomplete')}`);
  const gesture: Gesture = typingIn === el ? { kind: 'type' } : gestureOn(el, 'type');
  typingIn = el;
  return tell({ ...gesture, values: [resultOf(el).value ?? ''], secret });
}
