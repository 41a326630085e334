// What the page script tells the driver. What the driver and Go say to each other is generated from Go, into ops.gen.ts.

import type { ElementState, Entry, Gesture, Leaving, Mutation, Settled } from './ops.gen';
import type { Notation, Wanted } from './values';

export type * from './ops.gen';

/** What an op's function returns: its result, and how the page came to rest if it has waited for that. */
export type Done<Result = Record<never, never>> = Result & { settled?: Settled };

/** The key under which every frame's window holds the page script. */
export const API_KEY = 'graphrun';

/** The start of a console message that carries a `Signal`. Unlike a reply, a message outlives its document. */
export const SIGNAL = 'graphrun signal ';

/** Where a piece of the page's work comes from, if no call set it off directly. */
export interface Lineage {
  /** It descends from the loading of the page. */
  load: boolean;
  /** It descends from an interval or a loop. */
  repeats: boolean;
}

/** A mutation as the page tells of it. A later one of the same element replaces it. */
export interface PageMutation extends Mutation {
  element: string;
  /** The words are the browser's, about a field that keeps its form from being sent. */
  browsers?: boolean;
}

/** What only the page knows of a request that it is about to send. */
export interface Declared extends Lineage {
  /** The method and the address, by which the driver knows the request. */
  key: string;
  /** The page will tell of the answer under this token. */
  token?: string;
  credentials?: boolean;
  /** The page cannot read the answer. */
  opaque?: boolean;
}

/** A text frame of a WebSocket. */
export interface Frame extends Lineage {
  token: string;
  url: string;
  text: string;
  binary: boolean;
  /** The page keeps it back until the driver says whether it may leave. */
  asks: boolean;
}

/** What has come back for a request or a frame. With `open`, more may come. */
export interface Answer {
  token: string;
  text?: string;
  open?: boolean;
  failure?: string;
}

export type Signal = { mutation: PageMutation } | { sending: Declared } | { frame: Frame } | { answer: Answer } | { worker: string } | { print: true } | { copied: string } | { gesture: Gesture };

/** The function through which a worker tells the driver of something. */
export const WORKER_BINDING = '__graphrunTell';

/** A worker knows nothing of calls, so the driver says whether its frame is part of the page's loading. */
export type WorkerSignal = { frame: Omit<Frame, 'load'> } | { answer: Answer } | { opened: true } | { stored: true };

export interface Option {
  label: string;
  value: string;
}

/** An element as it is just before a call acts on it. */
export interface Armed extends ElementState {
  /** Where the mouse can hit the element at once. The guard then stops a click that misses it. */
  point?: { x: number; y: number };
  isField: boolean;
  /** Its own label lies over it. */
  covered: boolean;
  options?: Option[];
  /** How it takes text. */
  takes: Entry;
  /** How it writes its values, if the call types one. */
  notation?: Notation;
}

/** What the browser is about to do, which the driver would hear of only later. */
export type Expected = Partial<Record<'navigation' | 'tab' | 'download' | 'chooser' | 'print', boolean>>;

/** A document that has come to rest. */
export interface Idle {
  version: string;
  expected: Expected;
  unanswered: boolean;
  /** Why the page did not get the call's press: a field had lost its value. */
  refusal?: string;
  unsent: Unsent[];
}

/** A value that a call has entered and no press has sent, in a form that outlives its document. */
export interface Unsent {
  /** What its field is known by, how many fields are known by that, and which of them it is. */
  key: string;
  namesakes: number;
  place: number;
  /** The field must hold the typed text, be ticked so, or have the option. With none of these it must show some choice. */
  wanted?: Wanted;
  checked?: boolean;
  option?: string;
}

export interface Disarmed extends Idle {
  blocked: boolean;
  delivered: boolean;
  state?: ElementState;
}

export interface Ending {
  leave?: Leaving;
  filled?: boolean;
  clicked?: boolean;
  /** The call has chosen an option. */
  chose?: boolean;
  /** The value that the call has typed, and whether it will try again if the field does not hold that. */
  wanted?: Wanted;
  mayRetype?: boolean;
}
