// What the page script tells the driver.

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
  /** It is in a live region, so it is a message even if the same words stood there before. */
  announced: boolean;
}

export type Signal = { glimpse: Glimpse } | { sending: string; lineage: Lineage };

export interface Sight {
  lines: string[];
  values: string[];
  hidden: string[];
  /** The lines that are in live regions. */
  live: string[];
}

export interface ElementState {
  checked?: boolean;
  value?: string;
  secret: boolean;
}

export interface Option {
  label: string;
  value: string;
}

/** An element as it is just before a call acts on it. */
export interface Armed extends ElementState {
  /** Its own label lies over it. */
  covered: boolean;
  options?: Option[];
}

/** What the browser is about to do, which the driver would hear of only later. */
export type Expected = Partial<Record<'navigation' | 'tab' | 'download' | 'chooser', boolean>>;

/** A document that has come to rest. */
export interface Calm {
  version: string;
  expected: Expected;
  unanswered: boolean;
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
}

/** What the accessibility tree leaves out of a control. */
export interface Traits {
  states: string[];
  value?: string;
  pointer: boolean;
}
