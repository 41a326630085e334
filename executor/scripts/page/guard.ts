// Closes the gap between matching an element and hitting it. If what vouched for
// the element is rewritten meanwhile, the page gets no event.
import type { Armed, Disarmed, Ending } from '../shared/protocol';
import { clean } from '../shared/text';
import { currentVersion, documentId, rewrittenSince } from './changes';
import { beginCall, forget, isHeld, isToggle, remember, rememberChoice, successorOf, unsent, watchPresses } from './entered';
import { CONTROL, isTickBox, middleOf, shownText } from './dom';
import { entryOf } from './entry';
import { faceAt, fieldIn } from './faces';
import { findModal } from './modal';
import { notationOf } from './notation';
import { rest } from './rest';
import { notePlace, type Retyping, retypingOf } from './retyping';
import { roleOf } from './roles';
import { forgetSight } from './sight';
import { resultOf } from './state';
import { beginEpoch, wrapBackground } from './work';

interface Guard {
  el: Element;
  scopes: Node[];
  since: number;
  numbersTick: boolean;
  /** The click goes to a point, with none of Playwright's checks, so a miss is ours to stop. */
  direct?: boolean;
  /** The first of the call's events has reached the page. */
  begun?: boolean;
  broken?: boolean;
  blocked?: boolean;
  delivered?: boolean;
  /** Finds the field that a redraw has put in the element's place. */
  successor?: () => Element | undefined;
  /** The element is a box that a click would leave like this. */
  toggled?: boolean;
}

export interface Arming {
  /** The documents' versions in the snapshot in which the element was matched. */
  versions: string[];
  /** A strict call needs an unchanged document. A lenient one needs only an unchanged row and heading. */
  lenient: boolean;
  /** The row has numbers that were seen to move by themselves. */
  numbersTick: boolean;
  secret: boolean;
  /** The call is a first try at a plain click. */
  clicks?: boolean;
  /** The call enters a value, so its clicks and keys send nothing. */
  enters?: boolean;
  /** The run's locale, or "", if the call types a value. */
  locale?: string;
}

let guard: Guard | null = null;

function isOutdated({ scopes, since, numbersTick }: Guard): boolean {
  return scopes.some((scope) => rewrittenSince(scope, since, numbersTick));
}

/** Starts a call on an element. It returns nothing if the page has moved on since the element was matched. */
export function arm(el: Element, vouching: Element[], { versions, lenient, numbersTick, secret, clicks, enters, locale }: Arming): Armed | undefined {
  const seen = versions.find((version) => version.startsWith(documentId));
  const scopes = vouching.filter((scope) => scope.ownerDocument === document);
  const armed = { el, scopes: scopes.length ? scopes : [document], since: Number(seen?.split(':')[1]), numbersTick };
  const stale = !seen || !el.isConnected || (lenient ? isOutdated(armed) : armed.since !== currentVersion());
  const point = clicks && !stale ? readyPoint(el) : undefined;
  guard = stale ? null : { ...armed, direct: !!point, successor: successorOf(el), toggled: toggledState(el) };
  if (stale) return undefined;
  listen(); // document.open() removes all listeners
  beginEpoch();
  beginCall(!enters);
  forgetSight();
  const types = locale !== undefined;
  if (types) notePlace(el);
  if (secret) el.setAttribute('data-graphrun-secret', ''); // for a screenshot to cover
  return {
    ...resultOf(el),
    point,
    isField: el.matches('input, textarea'),
    covered: isUnderItsOwnPart(el),
    takes: entryOf(el),
    notation: types ? notationOf(el, locale) : undefined,
    options: el instanceof HTMLSelectElement ? Array.from(el.options, ({ label, value }) => ({ label, value })) : undefined,
  };
}

/** Starts a call that aims at no element. Unless it `presses`, its clicks only enter a value. */
export function begin(presses = true): void {
  beginEpoch();
  beginCall(presses);
}

/**
 * Starts another try at a text that a field has not kept. If it is not safe to type there again, this returns nothing.
 * The call then fails and says so, and a later press is not stopped for that text.
 */
export function rearm(el: Element, text: string, hasSent: boolean): Retyping | undefined {
  const retyping = retypingOf(el, text, hasSent);
  if (!retyping) return void forget(el);
  guard = { el, scopes: [], since: currentVersion(), numbersTick: true };
  beginEpoch();
  beginCall(false);
  return retyping;
}

/** Returns the middle of an element that is on the screen, enabled and uncovered, in a page where nothing moves. */
function readyPoint(el: Element): Armed['point'] {
  const isDrawn = window === top && el.getRootNode() === document && performance.getEntriesByType('paint').length > 0;
  const isStill = !document.getAnimations().some(({ playState }) => playState === 'running');
  const boxes = el.getClientRects();
  if (!isDrawn || !isStill || boxes.length !== 1 || el.closest(':disabled, [aria-disabled=true], label, select')) return undefined;
  const [x, y] = middleOf(el);
  const hit = document.elementFromPoint(x, y);
  return el.contains(hit) && !hit?.matches('iframe, embed, object, :disabled') && !el.querySelector(':disabled') ? { x, y } : undefined;
}

/** Ends the call, and says how it went once the page is at rest. */
export async function disarm(bound: number, { leave, filled, clicked, chose, wanted, mayRetype }: Ending): Promise<Disarmed> {
  const ended = guard;
  guard = null;
  if (!ended) return { ...await rest(bound), blocked: false, delivered: false };
  const { el } = ended;
  // A redraw can take the element away between the mouse's steps, and then there was no click.
  if (clicked && !ended.delivered) ended.blocked ||= ended.broken || (!ended.begun && (ended.direct || isOutdated(ended)));
  // Older widgets listen for keys, not for input.
  if (filled && !ended.blocked) el.dispatchEvent(new KeyboardEvent('keyup', { bubbles: true, key: 'Unidentified' }));
  // A wrong value is mended before the page's timers, or the leaving of the field, can save it.
  const isWrong = () => !!wanted && !!mayRetype && !isHeld(el, wanted) && !!retypingOf(el, wanted.text, false);
  let idle = await rest(isWrong() && resultOf(el).value ? 0 : bound);

  // A field shows whether it keeps a value only when it is left.
  const quiet = idle.version === `${documentId}:${ended.since}` && !el.matches('[role=combobox], [aria-autocomplete], [aria-controls]');
  const isNumber = roleOf(el) === 'spinbutton';
  const suggestsNothing = () => quiet || isNumber || entryOf(el) === 'date';
  const leaves = leave === 'always' || (leave === 'quietly' && suggestsNothing());
  if (leaves && el instanceof HTMLElement && el.isConnected && !ended.blocked && !isWrong()) {
    const first = idle;
    beginEpoch();
    el.blur();
    idle = await rest(bound);
    Object.assign(idle.expected, first.expected);
    if (leave === 'quietly' && (isNumber || idle.version === first.version)) el.focus({ preventScroll: true });
  }
  if (!ended.blocked) noteEntered(el, { clicked, chose, wanted });
  if (ended.delivered) noteRedrawn(ended, { clicked, wanted });
  return { ...idle, unsent: unsent(), blocked: !!ended.blocked, delivered: !!ended.delivered, state: el.isConnected ? resultOf(el) : undefined };
}

/** Keeps what the call has entered, to be read once more before it is sent. What is typed into a select only searches it. */
function noteEntered(el: Element, { clicked, chose, wanted }: Ending): void {
  const field = fieldIn(el);
  if (wanted && field && !faceAt(el)) remember(field, { wanted });
  else if (chose || (clicked && isToggle(el.closest('label')?.control ?? el))) rememberChoice(el);
  else if (wanted) forget(el);
}

function toggledState(el: Element): boolean | undefined {
  return isToggle(el) ? roleOf(el) === 'radio' || !resultOf(el).checked : undefined;
}

/** A field that was drawn anew may be another record's. So the call does not fail if that lacks the value, but it says so. */
function noteRedrawn({ successor, toggled }: Guard, { clicked, wanted }: Ending): void {
  const field = successor?.();
  if (field && wanted) remember(field, { wanted, isLoose: true });
  else if (field && clicked && toggled !== undefined) remember(field, { checked: toggled, isLoose: true });
}

/** Returns the words of what lies over an element. */
export function coverOf(el: Element): string {
  const modal = findModal();
  if (modal && ![...modal.layers].some((layer) => layer.contains(el))) return clean(shownText(modal.box));
  let top = document.elementFromPoint(...middleOf(el));
  while (top?.parentElement && !top.parentElement.contains(el)) top = top.parentElement;
  if (!top) return '';
  return clean(shownText(top)) || top.getAttribute('title') || `<${top.localName} id="${top.id}" class="${top.getAttribute('class') ?? ''}">`;
}

function listen(): void {
  for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'keydown', 'beforeinput', 'input', 'change']) {
    addEventListener(type, onEvent, true);
  }
  watchPresses();
}

export function watchEvents(): void {
  listen();
  // Once the first event is through, the page's own answer to it is no reason to stop the rest. Only background work is.
  wrapBackground((run) => {
    const armed = guard;
    if (!armed?.begun || armed.delivered) return run();
    armed.since = currentVersion();
    try {
      return run();
    } finally {
      armed.broken ||= isOutdated(armed);
    }
  });
}

function onEvent(event: Event): void {
  const armed = guard;
  if (!armed || armed.delivered || (!event.isTrusted && event.type !== 'input' && event.type !== 'change')) return;
  const reaches = event.composedPath().some((node) => node === armed.el || (node instanceof HTMLLabelElement && node.control === armed.el));
  const isMiss = !reaches && armed.direct && event instanceof MouseEvent && (!armed.begun || armed.blocked);
  if (!reaches && !isMiss) return; // Playwright stops the misses of its own clicks
  if (!armed.begun) armed.broken = !reaches || isOutdated(armed);
  armed.begun = true;
  if (armed.broken) {
    armed.blocked = true;
    event.preventDefault();
    event.stopImmediatePropagation();
  } else if (!/^(pointer|mousedown)/.test(event.type)) { // a page may act on mouseup, and leave nothing to click
    armed.delivered = true;
  }
}

/** Playwright will not click an input whose label, or whose own drawing, lies over it. */
function isUnderItsOwnPart(el: Element): boolean {
  if (!(el instanceof HTMLInputElement)) return false;
  const top = (el.getRootNode() as Document).elementFromPoint(...middleOf(el));
  const isDrawing = isTickBox(el) && !!el.parentElement?.contains(top) && isOnlyItsDrawing(el.parentElement);
  return top !== el && (isDrawing || Array.from(el.labels ?? []).some((label) => label.contains(top)));
}

/** The drawing of a switch may have a word such as "Off" on it, but no other control. */
function isOnlyItsDrawing(box: Element): boolean {
  const text = box.textContent.trim();
  return !text || (text.length <= 12 && box.querySelectorAll(CONTROL).length === 1);
}
