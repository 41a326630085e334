// Scrolls through a virtual list, which draws only the rows and columns that are in sight.

import { parentOf } from './dom';
import { frames } from './native';
import { quiet } from './rest';
import { beginEpoch } from './work';

/** The longest sweep, in ms. */
const LONGEST = 90_000;
/** How long a list is given to load the rows that have come into sight, in ms. */
const LONGEST_MOVE = 3000;

/**
 * Shows `see` each row that the list draws, with a place that is the same whenever that row is drawn.
 * It puts the list back as it was, and reports whether it got to the end.
 */
export async function sweep(list: Element, drawn: () => Element[], see: (row: Element, place: number) => void): Promise<boolean> {
  const down = scrollerOf(drawn());
  const across = columnScrollerIn(list);
  const from = { top: down?.scrollTop ?? 0, left: across?.scrollLeft ?? 0 };
  const deadline = performance.now() + LONGEST;
  let isWhole = true;
  for (const left of stopsAcross(across)) {
    if (across) await moveAcross(across, left);
    if (down) isWhole &&= await sweepDown(down, drawn, see, deadline);
    else drawn().forEach(see);
  }
  if (across) await moveAcross(across, from.left);
  if (down) await moveTo(down, from.top, drawn);
  return isWhole;
}

/** Returns the box that scrolls a grid sideways, if its cells are numbered, so that those of several looks can be joined. */
function columnScrollerIn(list: Element): Element | undefined {
  if (!list.querySelector('[aria-colindex]')) return undefined;
  const scrollsSideways = (el: Element) => el.scrollWidth > el.clientWidth + 4 && el.clientWidth > 0 && /auto|scroll/.test(getComputedStyle(el).overflowX);
  const near = [list.parentElement, list, ...list.querySelectorAll('*')];
  return near.findLast((el) => el && scrollsSideways(el) && el.querySelector('[aria-colindex]:not([role=columnheader])')) ?? undefined;
}

/** Returns positions from which, between them, every column is in sight. */
function stopsAcross(box: Element | undefined): number[] {
  if (!box) return [0];
  const stride = box.clientWidth * 0.8;
  const strides = Math.ceil((box.scrollWidth - box.clientWidth) / stride);
  const direction = getComputedStyle(box).direction === 'rtl' ? -1 : 1;
  return Array.from({ length: strides + 1 }, (_, index) => index * stride * direction);
}

/** The most frames that a grid is given to draw the rows or columns that have come into sight. */
const MOST_FRAMES = 60;

async function moveAcross(box: Element, left: number): Promise<void> {
  beginEpoch();
  box.scrollTo({ left, behavior: 'instant' });
  await frames(3);
  for (let waited = 0; waited < MOST_FRAMES && !rowsFill(box); waited++) await frames(1);
}

/** Reports whether the cells of each row reach from one side of a box to the other. */
function rowsFill(box: Element): boolean {
  const { left, right } = box.getBoundingClientRect();
  const slack = 24; // a scroll bar and a border
  const rows = new Set(Array.from(box.querySelectorAll('[aria-colindex]'), (cell) => cell.parentElement));
  return [...rows].every((row) => {
    const cells = Array.from(row?.children ?? [], (cell) => cell.getBoundingClientRect());
    const covered = cells.reduce((sum, cell) => sum + Math.max(0, Math.min(cell.right, right) - Math.max(cell.left, left)), 0);
    return covered >= right - left - slack;
  });
}

/** A row as one look found it. */
interface Seen {
  text: string;
  top: number;
  place: number;
}

/** Reports whether it got to the bottom of the box in time. */
async function sweepDown(box: Element, drawn: () => Element[], see: (row: Element, place: number) => void, deadline: number): Promise<boolean> {
  const topOf = (row: Element) => Math.round(row.getBoundingClientRect().top - originOf(box) + box.scrollTop);
  let earlier: Seen[] = [];
  let count = 0;
  for (let top = 0, last = -1; performance.now() < deadline;) {
    await moveTo(box, top, drawn);
    const rows = drawn().sort((a, b) => topOf(a) - topOf(b));
    const texts = rows.map((row) => row.textContent);
    earlier = rows.map((row, index) => {
      const now = { text: texts[index], top: topOf(row) };
      // A list may misjudge its rows' height, so a row with words of its own is known by those.
      const isDistinct = texts.indexOf(now.text) === texts.lastIndexOf(now.text);
      const isSame = (other: Seen) => other.text === now.text && Math.abs(other.top - now.top) < row.clientHeight * (isDistinct ? 5 : 0.5);
      const place = earlier.find(isSame)?.place ?? count++;
      see(row, place);
      return { ...now, place };
    });
    if (box.scrollTop === last) return isAtBottom(box);
    last = box.scrollTop;
    const lastButOne = earlier.at(-2)?.top ?? 0;
    top = Math.max(last + box.clientHeight * 0.5, Math.min(lastButOne - (rows.at(-1)?.clientHeight ?? 0), last + box.clientHeight * 3));
  }
  return false;
}

/**
 * Scrolls, and waits until the list has followed: its rows fill the box, or they are others than before and have come to rest.
 * A grid with a scroll bar of its own may put the box back where it was, so the scrolling is repeated meanwhile.
 */
export async function moveTo(box: Element, top: number, drawn: () => Element[]): Promise<void> {
  const textOfRows = () => drawn().map((row) => row.textContent).join();
  const before = { top: box.scrollTop, text: textOfRows() };
  const deadline = performance.now() + LONGEST_MOVE;
  for (let waited = 0; waited < MOST_FRAMES && performance.now() < deadline; waited += 3) {
    beginEpoch();
    box.scrollTo({ top, behavior: 'instant' });
    const hasNowhereToGo = box.scrollTop === before.top;
    await frames(3);
    const isDrawn = rowsFillHeight(box, drawn());
    if (!isDrawn) await quiet(LONGEST_MOVE);
    const hasFollowed = box.scrollTop !== before.top && (isDrawn || textOfRows() !== before.text);
    if (hasNowhereToGo || hasFollowed) return;
  }
}

/** Reports whether rows reach from the top of a box to its bottom, and none of them still waits for its text. */
function rowsFillHeight(box: Element, rows: Element[]): boolean {
  const top = originOf(box);
  const reachesTop = rows.some((row) => Math.abs(row.getBoundingClientRect().top - top) < 2 * row.clientHeight);
  const reachesBottom = rows.some((row) => row.getBoundingClientRect().bottom >= top + box.clientHeight - 20);
  return reachesTop && reachesBottom && !rows.some((row) => /^(loading\W*)?$/i.test(row.textContent.trim()));
}

/** Reports whether less than a screen's half is left below, which is the shortest step of a sweep. */
function isAtBottom(box: Element): boolean {
  return box.scrollHeight - box.scrollTop < box.clientHeight * 1.5;
}

function originOf(box: Element): number {
  return box === document.scrollingElement ? 0 : box.getBoundingClientRect().top;
}

/** Returns the box that scrolls the rows, if it has room for more than are drawn. */
export function scrollerOf(rows: Element[]): Element | undefined {
  const last = rows.at(-1);
  if (!last) return undefined;
  for (let box = parentOf(last); box && box !== document.body; box = parentOf(box)) {
    if (!(box instanceof Element) || box.scrollHeight <= box.clientHeight + 4 || getComputedStyle(box).overflowY === 'visible') continue;
    const own = rows.filter((row) => box.contains(row));
    const ownText = own.reduce((length, row) => length + row.textContent.length, 0);
    const holdsOnlyRows = box.textContent.replace(/\s/g, '').length <= ownText * 1.2 + 100;
    return holdsOnlyRows && box.scrollHeight > heightOf(own) + last.clientHeight / 2 ? box : undefined;
  }
  return undefined;
}

function heightOf(rows: Element[]): number {
  const boxes = rows.map((row) => row.getBoundingClientRect());
  return boxes.reduce((most, box) => Math.max(most, box.bottom), -Infinity) - boxes.reduce((least, box) => Math.min(least, box.top), Infinity);
}
