// Tells the driver of short texts as they appear, since a toast may be gone before anyone looks.
import type { Mutation } from '../shared/protocol';
import { documentId, onChange } from './changes';
import { isEditable, textOf } from './dom';
import { facesIn } from './faces';
import { nameOf } from './names';
import { later, signal } from './native';
import { LIVE, sightOf } from './sight';
import { currentEpoch, hasBeenAnswered, lineage } from './work';

/** How long a text must stay for a person to see it, in ms. */
const GLANCE = 30;
const LONGEST_MESSAGE = 500;
const MOST_AT_ONCE = 30;

const ids = new WeakMap<Element, number>();
let nextId = 0;
type Writing = Pick<Mutation, 'written' | 'alone' | 'replaced' | 'afterAnswer'>;
/** The elements that have changed since the last glance, and how each got new text, if it did. */
const changed = new Map<Element, Writing>();
/** The words that an element had before any were written over them. */
const restingText = new WeakMap<Node, string>();
/** The epoch in which an element was last added or unhidden, and that in which it last changed in any way. */
const broughtIn = new WeakMap<Element, number>();
const changedIn = new WeakMap<Element, number>();

const muted = new WeakSet<Node>();

/** Keeps quiet about a list or a calendar that a call has opened itself. */
export function mute(popup: Element): void {
  muted.add(popup);
}

function isMuted(node: Node | null): boolean {
  return !!node && (muted.has(node) || isMuted(node.parentNode));
}

export function watchMessages(): void {
  // The browser's own complaint about a field is drawn outside the document.
  addEventListener('invalid', ({ target }) => {
    const field = target as HTMLInputElement;
    signal({ mutation: { element: `${documentId}:${nextId++}`, lines: [`${nameOf(field)}: ${field.validationMessage}`], browsers: true } });
  }, true);
  onChange((change) => {
    const { load, repeats } = lineage();
    if (load || repeats) return;
    const nodes = change.type === 'childList' ? [...change.addedNodes] : [change.target];
    const writing = change.type === 'attributes' ? {} : { written: true, alone: nodes.length === 1, replaced: replacedBy(change), afterAnswer: hasBeenAnswered() };
    for (const node of nodes) {
      const el = node instanceof Element ? node : node.parentElement;
      if (!el) continue;
      changedIn.set(el, currentEpoch());
      if (writing.written || change.attributeName === 'hidden') broughtIn.set(el, currentEpoch());
      note(el, writing);
    }
  });
}

/** Returns the words that a change wrote others over. To go back to the first ones, as "Saved!" does to "Save", replaces nothing. */
function replacedBy({ type, target, oldValue, addedNodes, removedNodes }: MutationRecord): string | undefined {
  const [was, is] = type === 'characterData' ? [oldValue ?? '', target.textContent ?? ''] : [textOf(removedNodes), textOf(addedNodes)];
  if (was.length > LONGEST_MESSAGE) return undefined;
  if (!restingText.has(target)) restingText.set(target, was);
  return was.trim() && is.trim() && is !== was && is !== restingText.get(target) ? was : undefined;
}

function note(el: Element, writing: Writing): void {
  if (changed.size >= MOST_AT_ONCE) return;
  if (!changed.size) later(glance, GLANCE);
  changed.set(el, { ...changed.get(el), ...writing });
}

/** Reports whether an element stands in a toast, a menu or a dialog that has come since an epoch, and that a timer may take away again. */
export function isInPopup(el: Element, since: number): boolean {
  let floats = false;
  for (let box: Element | null = el; box && box !== document.body; box = box.parentElement) {
    floats ||= /fixed|absolute/.test(getComputedStyle(box).position);
    const isMessage = (broughtIn.get(box) ?? -1) >= since && box.textContent.length <= LONGEST_MESSAGE;
    if (isMessage || (floats && (changedIn.get(box) ?? -1) >= since)) return true;
  }
  return false;
}

/** Looks at the changed elements now. */
export function glance(): void {
  const editors = changed.size ? [...facesIn(document, 'textarea').keys()] : [];
  for (const [el, writing] of changed) {
    const isTyped = isEditable(el) || editors.some((editor) => editor.contains(el));
    if (isTyped || isMuted(el) || !el.isConnected) continue;
    if (el.textContent.length <= LONGEST_MESSAGE) tell(el, writing);
    else if (writing.written) messagesIn(el).slice(0, MOST_AT_ONCE).forEach((part) => tell(part, { written: true, afterAnswer: writing.afterAnswer }));
  }
  changed.clear();
}

/** Returns the short parts of something large that was drawn anew, apart from its lists. */
function messagesIn(el: Element): Element[] {
  if (el.matches('table, ul, ol, nav, select, script, style') || el.childElementCount > MOST_AT_ONCE) return [];
  return el.textContent.length <= LONGEST_MESSAGE ? [el] : [...el.children].flatMap(messagesIn);
}

function tell(el: Element, writing: Writing): void {
  const { lines, live, objections, alerts } = sightOf(el);
  if (!lines.length) return;
  if (!ids.has(el)) ids.set(el, nextId++);
  const isLive = !!el.closest(LIVE) || live.length === lines.length;
  signal({ mutation: { element: `${documentId}:${ids.get(el)}`, lines, objections, alerts, live: isLive, ...writing } });
}
