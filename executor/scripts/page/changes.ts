// Counts the changes to the document. Each gets a version. A node whose words were
// replaced, and all its ancestors, remember the version at which that happened.
import { parentOf, textOf } from './dom';
import { wrap } from './native';

export const documentId = Math.random().toString(36).slice(2);

const rewritten = new WeakMap<Node, number>();
const renumbered = new WeakMap<Node, number>();
const tickCounts = new WeakMap<Node, number>();
const listeners: ((change: MutationRecord) => void)[] = [];
const observer = new MutationObserver(noteAll);
let version = 0;
let address = location.href;
let addressVersion = 0;

export function currentVersion(): number {
  noteAll(observer.takeRecords());
  if (address !== location.href) {
    address = location.href;
    addressVersion = ++version;
  }
  return version;
}

/** Returns a version that no other document has. */
export function documentVersion(): string {
  return `${documentId}:${currentVersion()}`;
}

/** Reports whether a part of the page may mean something else than it did at a version. */
export function rewrittenSince(scope: Node, since: number, numbersTick: boolean): boolean {
  currentVersion();
  const after = (stamps: WeakMap<Node, number>) => (stamps.get(scope) ?? 0) > since;
  return !scope.isConnected || addressVersion > since || after(rewritten) || (!numbersTick && after(renumbered));
}

/** Forgets the changes that this script has just made itself. */
export function dropOwnChanges(): void {
  observer.takeRecords();
}

export function onChange(listener: (change: MutationRecord) => void): void {
  listeners.push(listener);
}

export function watchChanges(): void {
  observe(document);
  wrap(Element.prototype, 'attachShadow', (attach, self, args) => {
    // A person sees into a closed root, so it is opened.
    const root = attach.call(self, { ...args[0] as ShadowRootInit, mode: 'open' }) as ShadowRoot;
    observe(root);
    return root;
  });
  for (const type of [HTMLInputElement, HTMLTextAreaElement, HTMLSelectElement]) {
    watchProperty(type.prototype, 'value');
    watchProperty(type.prototype, 'checked');
  }
}

function observe(root: Node): void {
  observer.observe(root, { subtree: true, childList: true, attributeOldValue: true, characterDataOldValue: true });
}

/** A value that a script sets changes no node, but it changes what a row says. */
function watchProperty(prototype: object, name: string): void {
  const property = Object.getOwnPropertyDescriptor(prototype, name);
  if (!property) return;
  Object.defineProperty(prototype, name, {
    ...property,
    set(this: Element, value: unknown) {
      const was: unknown = property.get?.call(this);
      property.set?.call(this, value);
      if (was === property.get?.call(this)) return;
      version++;
      if (name === 'value' && was) stamp(rewritten, this);
    },
  });
}

function noteAll(changes: MutationRecord[]): void {
  for (const change of changes) {
    const { target, attributeName, oldValue } = change;
    const attribute = attributeName && (target as Element).getAttribute(attributeName);
    // Frameworks write these back on every keystroke.
    if (attributeName && (/^(name|value|data-graphrun-secret)$/.test(attributeName) || oldValue === attribute)) continue;
    version++;
    if (change.type === 'characterData') noteText(target.parentNode ?? target, oldValue ?? '', target.textContent ?? '');
    else if (change.removedNodes.length && !dropsColumns(change)) noteText(target, textOf(change.removedNodes), textOf(change.addedNodes));
    else if (/^(aria-label|title|alt|href)$/.test(attributeName ?? '')) noteText(target, oldValue ?? '', attribute ?? '');
    for (const listener of listeners) listener(change);
  }
}

/** A wide grid stops drawing the columns that are scrolled away from. The row still has its other cells, and is the same row. */
function dropsColumns({ target: row, removedNodes }: MutationRecord): boolean {
  const columnOf = (cell: Node) => (cell instanceof Element ? cell.getAttribute('aria-colindex') : null);
  const dropped = Array.from(removedNodes, columnOf);
  if (dropped.includes(null)) return false;
  const drawn = Array.from(row.childNodes, columnOf).filter((column) => column !== null);
  return drawn.length > 0 && !drawn.some((column) => dropped.includes(column));
}

function noteText(node: Node, was: string, is: string): void {
  if (was === is || !was.trim()) return;
  if (was.replace(/\d+/g, '') !== is.replace(/\d+/g, '')) return stamp(rewritten, node);
  const ticks = (tickCounts.get(node) ?? 0) + 1;
  tickCounts.set(node, ticks);
  stamp(ticks > 2 ? renumbered : rewritten, node);
}

function stamp(stamps: WeakMap<Node, number>, from: Node): void {
  for (let node: Node | null = from; node && stamps.get(node) !== version; node = parentOf(node)) stamps.set(node, version);
}
