// What the page script tells the driver.

import type { Around } from './lists';
import type { Notation, Wanted } from './values';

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

/** Text that was visible for a moment. A later glimpse of the same element replaces it. */
export interface Glimpse {
  element: string;
  lines: string[];
  objections?: string[];
  alerts?: string[];
  /** It is in a live region. */
  live?: boolean;
  /** Its text was written just now, and `alone` says that nothing beside it was, as it would be in a redraw. */
  written?: boolean;
  alone?: boolean;
  /** It changed after the site had answered something that the call sent. */
  afterAnswer?: boolean;
  /** The words that it was written over. */
  replaced?: string;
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

/** Which frames a page must ask about: those with one of the words, and with `all`, every one that a call sets off. */
export interface SocketPolicy {
  words: string[];
  all: boolean;
}

export type Signal = { glimpse: Glimpse } | { sending: Declared } | { frame: Frame } | { answer: Answer } | { worker: string } | { print: true } | { gesture: Gesture };

/** One thing that a person did. The other side is gestures.go. */
export interface Gesture {
  kind: 'click' | 'doubleClick' | 'rightClick' | 'drag' | 'type' | 'select' | 'upload' | 'key' | 'open' | 'back' | 'dialog';
  /** The elements that it may have been aimed at, the innermost first, and those at which a drag ended. */
  refs?: string[];
  toRefs?: string[];
  values?: string[];
  secret?: boolean;
  accepted?: boolean;
  /** The document just before it. A gesture that goes on in the same field has none. */
  page?: { url: string; title: string; nodes: string; sight?: Sight };
}

export interface Sight {
  lines: string[];
  values: string[];
  hidden: string[];
  /** The lines that are in live regions. */
  live: string[];
  /** The messages that are styled as errors, and a line for each field that is marked as invalid. */
  objections: string[];
  /** The alerts that are styled neither as an error, nor as success or information. */
  alerts: string[];
  /** The lines that have a button beside their words, without that button: "Archived." for "Archived. Undo". */
  captions: string[];
  /** The texts of the text areas, also of those that a preview hides. */
  drafts: string[];
  /** The sentences that repeat what a field still holds, and do not say by their place or style that it was taken. */
  echoes: string[];
}

export interface ElementState {
  checked?: boolean;
  value?: string;
  secret: boolean;
  /** States such as selected and expanded. */
  shown?: string[];
}

export interface Option {
  label: string;
  value: string;
}

export type Entry = 'text' | 'date' | 'calendar' | 'editor' | 'slider' | 'boxes' | 'choice' | 'cell';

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
export interface Calm {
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

export interface Disarmed extends Calm {
  blocked: boolean;
  delivered: boolean;
  state?: ElementState;
}

export interface Ending {
  /** Whether to leave the field: "always" where the next call would anyway, "quietly" where suggestions must stay. */
  leave?: '' | 'always' | 'quietly';
  filled?: boolean;
  clicked?: boolean;
  /** The call has chosen an option. */
  chose?: boolean;
  /** The value that the call has typed, and whether it will try again if the field does not hold that. */
  wanted?: Wanted;
  mayRetype?: boolean;
}

/** An element of a snapshot, or a run of text. The other side is internal/tree/tree.go. */
export interface TreeNode {
  depth: number;
  role: string;
  name?: string;
  ref?: string;
  value?: string;
  url?: string;
  placeholder?: string;
  states?: string[];
  level?: number;
  /** It reacts to the mouse, although its role does not say so. */
  pointer?: boolean;
  /** The words that stand next to a control as its label. */
  beside?: string;
  /** Its name was taken from around it, and `hint` is what it has of its own. */
  guessed?: boolean;
  hint?: string;
  /** It is a modal, or lies above one. */
  layer?: boolean;
  /** How many rows a grid says that it has. */
  rows?: number;
}

/** Where a list's items and their fields stand. The places are those of page/places.ts, and the other side is tools_list.go. */
export interface ListPattern {
  item: string;
  /** The heading over the list, where the page has others like it. */
  under?: string;
  link?: string;
  fields: FieldPattern[];
}

export interface FieldPattern {
  name: string;
  example?: string;
  at?: string;
  list?: boolean;
  /** Of the elements at that place, the field is the one with this label. */
  label?: string;
  /** The field takes in the badges that stand within its text. */
  whole?: boolean;
  /** The words that the field follows and precedes, where it is only a part of a text. */
  after?: string;
  before?: string;
}

export interface ListItem {
  /** The texts of each field. */
  values: string[][];
  url?: string;
  text: string;
}

export interface ListPage {
  items: ListItem[];
  /** The list has only grown since the last read, and these are its new items. */
  grown: boolean;
  partial: boolean;
  /** The number of items by the list's ARIA count, or 0. */
  size: number;
  /** The fields that no item has, although an item shows their example in another place. */
  moved: string[];
  /** The list has no items, and its own box is gone. */
  replaced: boolean;
  around: Around;
}
