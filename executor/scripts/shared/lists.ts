// What the page script tells the driver about the place where a list stands. The other side is internal/listing/around.go.

/** A Line is a short text that stands near a list, outside its items. */
export interface Line {
  text: string;
  /** A text is `plain` unless it is a heading or belongs to a control. */
  kind: 'plain' | 'heading' | 'control';
  /** A heading or a landmark separates the line from the list. */
  apart: boolean;
  /** The line stands where the items would. */
  within: boolean;
  /** The page's markup names the line as the message of an empty list. */
  marksEmpty: boolean;
  /** The line is a form's button that asks for the list after so many items. Any other has 0. */
  offset: number;
}

/** Around is what a page shows beside a list's items. */
export interface Around {
  /** The nearest lines come first. */
  lines: Line[];
  /** The page marks the list itself as being updated. */
  busy: boolean;
  /** A spinner, a skeleton or a text such as "Loading…" stands in the list or right beside it. */
  loading: boolean;
  /** Scrolling to the list's end might make the page load more of it. */
  mayGrow: boolean;
  /** The window is scrolled on a page that notices that, so a virtual list may no longer draw its first items. */
  scrolled: boolean;
  /** How many ms it takes until the timers that scrolling has set off have run. */
  dueIn: number;
  /** The address that the page gives as `rel=next`. */
  next?: string;
  /** The page gives an address as `rel=prev`. */
  hasPrevious: boolean;
}
