// Knows what each element listens for, also through a listener on an ancestor or the document.

import { selectorsIn } from '../shared/delegation';
import { wrap } from './native';

export type Gesture = 'click' | 'double-click' | 'right-click' | 'hover' | 'drop';

const GESTURES: Record<string, Gesture> = {
  click: 'click', mousedown: 'click', mouseup: 'click', pointerdown: 'click', pointerup: 'click', dragstart: 'click',
  dblclick: 'double-click', doubleclick: 'double-click', contextmenu: 'right-click', mouseenter: 'hover', mouseover: 'hover', drop: 'drop', dragover: 'drop',
};
const HANDLERS = ['onclick', 'onmousedown', 'ondblclick', 'oncontextmenu', 'onmouseenter', 'onmouseover', 'ondrop'] as const;
/** A longer listener is a framework's, and its source says nothing about this page. */
const LONGEST_SOURCE = 20_000;

interface Listener {
  gesture: Gesture;
  callback: unknown;
}

interface JQuery {
  _data?: (owner: unknown, key: string) => Record<string, { selector?: string; handler: unknown }[]> | undefined;
}

const added = new WeakMap<object, Listener[]>();
/** The types of event that each input listens for itself. */
const heardByInputs = new WeakMap<object, Set<string>>();
const selectors = new WeakMap<object, string[]>();

export function watchListeners(): void {
  wrap(EventTarget.prototype, 'addEventListener', (add, self, args) => {
    const gesture = GESTURES[String(args[0])];
    const owner = self ?? window;
    if (owner instanceof HTMLInputElement) heardByInputs.set(owner, (heardByInputs.get(owner) ?? new Set<string>()).add(String(args[0])));
    const known = gesture && (added.get(owner) ?? []);
    if (known && !known.some((other) => other.gesture === gesture && other.callback === args[1])) added.set(owner, [...known, { gesture, callback: args[1] }]);
    return add.apply(self, args);
  });
}

function listenersOf(owner: Element | Document | Window): Listener[] {
  const all = [...added.get(owner) ?? []];
  for (const name of HANDLERS) {
    const callback = (owner as HTMLElement)[name];
    if (callback) all.push({ gesture: GESTURES[name.slice(2)], callback });
  }
  // React listens at its root, and keeps each element's handlers on the element.
  const key = owner instanceof Element && Object.keys(owner).find((name) => name.startsWith('__reactProps'));
  for (const [name, callback] of key ? Object.entries(Reflect.get(owner, key) ?? {}) : []) {
    const gesture = name.startsWith('on') && GESTURES[name.slice(2).toLowerCase()];
    if (gesture && gesture !== 'hover' && callback) all.push({ gesture, callback });
  }
  return all;
}

export function listensFor(el: Element, gesture: Gesture): boolean {
  return listenersOf(el).some((listener) => listener.gesture === gesture);
}

/** Reports whether a field listens for keys, and not for the changes of its text. */
export function hearsOnlyKeys(field: HTMLInputElement): boolean {
  const hears = (type: 'keydown' | 'keypress' | 'input') => !!field[`on${type}`] || !!heardByInputs.get(field)?.has(type);
  return (hears('keydown') || hears('keypress')) && !hears('input');
}

/** The gestures that elements answer, as far as one walk down the document has found them. */
export class Listening {
  private served = new Map<Element, Set<Gesture>>();

  constructor() {
    for (const owner of [window, document]) this.delegate(owner, document);
  }

  /** Returns an element's own gestures, and those that an ancestor serves it. Ancestors must have been asked first. */
  gesturesOf(el: Element): { own: Gesture[]; served: Gesture[] } {
    return { own: this.delegate(el, el), served: [...this.served.get(el) ?? []] };
  }

  /** Hands each of an owner's listeners to the descendants that it picks, and returns the gestures of those that pick none. */
  private delegate(owner: Element | Document | Window, root: ParentNode): Gesture[] {
    const listeners = listenersOf(owner);
    if (!listeners.length) return [];
    const ofJQuery = Object.entries((window as { jQuery?: JQuery }).jQuery?._data?.(owner, 'events') ?? {});
    const picks = listeners.map(({ gesture, callback }) => ({ gesture, picked: pickedBy(callback) }));
    for (const [type, handlers] of ofJQuery.filter(([type]) => GESTURES[type])) {
      picks.push(...handlers.map(({ selector, handler }) => ({ gesture: GESTURES[type], picked: selector ? [selector] : pickedBy(handler) })));
    }
    const delegated = new Set<Gesture>();
    for (const { gesture, picked } of picks) {
      for (const el of picked.flatMap((selector) => select(root, selector))) {
        this.served.set(el, (this.served.get(el) ?? new Set<Gesture>()).add(gesture));
        delegated.add(gesture);
      }
    }
    return listeners.map(({ gesture }) => gesture).filter((gesture) => !delegated.has(gesture));
  }
}

function pickedBy(callback: unknown): string[] {
  if (typeof callback !== 'function') return [];
  if (!selectors.has(callback)) {
    const source = Function.prototype.toString.call(callback);
    selectors.set(callback, source.length < LONGEST_SOURCE && /target/i.test(source) ? selectorsIn(source) : []);
  }
  return selectors.get(callback) ?? [];
}

export function select(root: ParentNode, selector: string): Element[] {
  try {
    return [...root.querySelectorAll(selector)];
  } catch {
    return []; // it is a library's own kind of selector, or none at all
  }
}
