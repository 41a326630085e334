// Tells the driver of short texts as they appear, since a toast may be gone before anyone looks.
import { documentId, onChange } from './changes';
import { isEditable } from './dom';
import { facesIn } from './faces';
import { nameOf } from './names';
import { later, signal } from './native';
import { LIVE, sightOf } from './sight';
import { lineage } from './work';

/** How long a text must stay for a person to see it, in ms. */
const GLANCE = 30;
const LONGEST_MESSAGE = 500;
const MOST_AT_ONCE = 30;

const ids = new WeakMap<Element, number>();
let nextId = 0;
/** The elements that have changed since the last glance, and whether each got new text. */
const changed = new Map<Element, boolean>();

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
    signal({ glimpse: { element: `${documentId}:${nextId++}`, lines: [`${nameOf(field)}: ${field.validationMessage}`], announced: true, browsers: true } });
  }, true);
  onChange((change) => {
    const { load, repeats } = lineage();
    if (load || repeats) return;
    const nodes = change.type === 'childList' ? change.addedNodes : [change.target];
    for (const node of nodes) note(node instanceof Element ? node : node.parentElement, change.type !== 'attributes');
  });
}

function note(el: Element | null, written: boolean): void {
  if (!el || changed.size >= MOST_AT_ONCE) return;
  if (!changed.size) later(glance, GLANCE);
  changed.set(el, written || !!changed.get(el));
}

/** Looks at the changed elements now. */
export function glance(): void {
  const editors = changed.size ? [...facesIn(document, 'textarea').keys()] : [];
  for (const [el, written] of changed) {
    const isTyped = isEditable(el) || editors.some((editor) => editor.contains(el));
    if (isTyped || isMuted(el) || !el.isConnected || el.textContent.length > LONGEST_MESSAGE) continue;
    const { lines, live } = sightOf(el);
    if (!lines.length) continue;
    if (!ids.has(el)) ids.set(el, nextId++);
    const announced = written && (!!el.closest(LIVE) || live.length === lines.length);
    signal({ glimpse: { element: `${documentId}:${ids.get(el)}`, lines, announced } });
  }
  changed.clear();
}
