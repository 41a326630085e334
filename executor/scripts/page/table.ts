// Reads a table or a grid exactly, also the rows that the view leaves out.
import { type Cell, layOut, type Row } from '../shared/grid';
import type { Table } from '../shared/protocol';
import { clean } from '../shared/text';
import { around, HEADING } from './around';
import { allElements, setApartAs, shownText } from './dom';
import { placeOfRows } from './example';
import { loneIconIn } from './names';
import { wordsOf } from './places';
import { stateOf } from './state';
import { scrollerOf, sweep } from './sweep';
import { checkedOf } from './toggles';

const TABLE = 'table, [role=table], [role=grid], [role=treegrid]';
const ROW = 'tr, [role=row]';
const CELL = 'td, th, [role$=cell], [role$=header]';
const FIELD = 'input:not([type=hidden], [type=password], [type=submit], [type=button]), select, textarea';

/** Returns the table at or around an element. */
export async function table(el: Element): Promise<Table | null> {
  const root = el.closest(TABLE) ?? el.querySelector(TABLE);
  const parts = root ? partsOf(root) : [];
  const plain = root ? plainRowsBelow(parts) : plainGrid(el);
  const body = plain?.list ?? parts[1] ?? parts[0];
  if (!body) return null;

  const drawn = () => (plain ? [...plain.list.children].filter((row) => row !== plain.head && row.childElementCount) : parts.flatMap((part) => ownParts(part, ROW, TABLE)).filter((row) => row.childElementCount && !isToolbar(row) && !isSpacer(row)));
  const read = (row: Element): Row => (plain ? plainRow(row, false) : { ...rowOf(row), ...(body.contains(row) || !parts[0].contains(row) ? {} : { heads: true }) });
  // A row that is drawn again as the grid scrolls is known by its number, or else by its place.
  const found = new Map<string, Row>();
  const see = (row: Element, place: number) => {
    const next = read(row);
    const isFixed = next.foots || (next.heads && (place === 0 || row.parentElement?.localName === 'thead' || !body.contains(row)));
    const key = isFixed && next.number === undefined ? `${next.foots} ${(row as HTMLTableRowElement).rowIndex} ${row.textContent}` : `${next.heads} ${next.number ?? place}`;
    found.set(key, { ...next, cells: merged(found.get(key)?.cells ?? [], next.cells) });
  };
  let whole = await sweep(body, drawn, see);
  // A busy grid may not have drawn every column in time.
  if (whole && hasGaps([...found.values()])) whole = await sweep(body, drawn, see);
  const rows = [...(plain?.head ? [plainRow(plain.head, true)] : []), ...found.values()];
  // Filters may also stand in the body, right below the headings.
  const firstBody = rows.findIndex((row) => !row.heads);
  if (firstBody > 0 && rows[firstBody].onlyFields && rows[firstBody + 1]?.onlyFields === false) rows[firstBody].heads = true;
  const grid = layOut(rows);
  const shown = drawn();
  const items = grid.rows.length ? shown.filter((row) => !row.closest('thead, tfoot')) : [];
  return {
    ...grid,
    partial: !whole,
    unread: Math.max(0, (stated(body, 'aria-rowcount') ?? 0) - rows.length),
    place: items.length ? placeOfRows(items[items.length - 1], rowsOfOtherTables(parts)) : undefined,
    around: around({ holder: body, items, swept: !!scrollerOf(shown) }),
  };
}

/** Returns one row of each of the page's other tables. */
function rowsOfOtherTables(own: Element[]): Element[] {
  const others = [...document.querySelectorAll(TABLE)].filter((other) => !own.some((part) => part.contains(other) || other.contains(part)) && isDrawn(other));
  return others.flatMap((other) => other.querySelector(ROW) ?? []);
}

/** Joins the numbered cells of two looks at a row. A grid may draw a cell a moment before its text. */
function merged(earlier: Cell[], later: Cell[]): Cell[] {
  const kept = earlier.filter((cell) => cell.column !== undefined && !later.some((own) => own.column === cell.column && (own.text || !cell.text)));
  return [...kept, ...later.filter((cell) => cell.column === undefined || !kept.some((other) => other.column === cell.column))];
}

/** Reports whether a row of numbered cells lacks one that another row has. */
function hasGaps(rows: Row[]): boolean {
  const widths = rows.filter((row) => row.cells.length > 1 && row.cells.every((cell) => cell.column !== undefined && cell.across === 1)).map((row) => row.cells.length);
  return new Set(widths).size > 1;
}

/** A grid with a fixed header is often two tables: one of headings alone, and below it one with none. A fixed foot is a third. */
function partsOf(root: Element): Element[] {
  const firstRows = (part: Element) => ownParts(part, ROW, TABLE).filter((row) => !isSpacer(row) && !isInFoot(row)).slice(0, 4).map(rowOf);
  const isHead = (part: Element) => firstRows(part).length > 0 && firstRows(part).every((row) => row.heads);
  const isBody = (part: Element) => !firstRows(part).slice(0, 1).some((row) => row.heads && row.cells.length > 1);
  const isLoneRow = (part: Element) => firstRows(part).length === 1;
  const isFoot = (part: Element) => part.matches(TABLE) && !firstRows(part).length && ownParts(part, ROW, TABLE).some((row) => !isSpacer(row));
  for (let box = root.parentElement, up = 0; box && up < 4; box = box.parentElement, up++) {
    const parts = [...box.querySelectorAll(`${TABLE}, ${HEADING}`)].filter((other) => other === root || (!root.contains(other) && other.localName !== 'caption' && isDrawn(other)));
    const at = parts.indexOf(root);
    const pairs = [[parts[at], parts[at + 1]], [parts[at - 1], parts[at]]].filter((pair) => pair.every((part) => part?.matches(TABLE)));
    const pair = pairs.find(([head, body]) => isBody(body) && (isHead(head) || (isLoneRow(head) && !isLoneRow(body) && areAligned(head, body))));
    if (pair) return [...pair, ...parts.slice(parts.indexOf(pair[1]) + 1).slice(0, 1).filter(isFoot)];
  }
  return [root];
}

/** Reports whether each column of one table stands right above that of another. */
function areAligned(upper: Element, lower: Element): boolean {
  const edgesOf = (part: Element) => ownParts(ownParts(part, ROW, TABLE).at(-1) ?? part, CELL, ROW).map((cell) => cell.getBoundingClientRect().left);
  const [above, below] = [upper, lower].map(edgesOf);
  return above.length > 1 && above.length === below.length && above.every((left, index) => Math.abs(left - below[index]) < 4);
}

function isInFoot(row: Element): boolean {
  return row.parentElement?.localName === 'tfoot';
}

/** A body's table may repeat the head and the foot with no height, only to give its columns their widths. */
function isSpacer(row: Element): boolean {
  return !!row.parentElement?.matches('thead, tfoot') && getComputedStyle(row).display !== 'contents' && row.getBoundingClientRect().height < 6;
}

/** A virtual table may have real headings, and below them rows of plain boxes. */
function plainRowsBelow(parts: Element[]): { list: Element; head: Element } | undefined {
  const rows = parts.flatMap((part) => ownParts(part, ROW, TABLE));
  if (rows.length !== 1 || !rowOf(rows[0]).heads) return undefined;
  const [head] = rows;
  const isUnderHeadings = (row: Element) => {
    const leftOf = (cell: Element | undefined) => cell?.getBoundingClientRect().left ?? NaN;
    return row.childElementCount > 1 && [...row.children].every((cell, index) => Math.abs(leftOf(cell) - leftOf(head.children[index])) < 4);
  };
  const below = [parts[0], parts[0].parentElement].flatMap((box) => box?.nextElementSibling ?? []);
  const list = below.flatMap((box) => [box, ...box.querySelectorAll('*')]).find((box) => box.childElementCount && [...box.children].every(isUnderHeadings));
  return list && { list, head };
}

/** Finds a grid that is made of plain boxes: a list of rows with equally many cells, and above it a row of headings. */
function plainGrid(el: Element): { list: Element; head?: Element } | undefined {
  const widthOf = (list: Element) => {
    const widths = [...list.children].map((row) => row.childElementCount).filter(Boolean);
    return widths.length > 1 && widths[0] > 1 && widths.every((width) => width === widths[0]) ? widths[0] : 0;
  };
  for (let outer: Element | null = el; outer && outer !== document.body; outer = outer.parentElement) {
    const list = [outer, ...outer.querySelectorAll('*')].find(widthOf);
    if (!list) continue;
    const fits = (row: Element | null | undefined) => row?.childElementCount === widthOf(list);
    const above = [list, list.parentElement, list.parentElement?.parentElement].map((box) => box?.previousElementSibling).find(fits);
    const [first, second] = list.children;
    const weightOf = (row: Element) => getComputedStyle(row.children[0] ?? row).fontWeight;
    return { list, head: above ?? (/head/i.test(first.className) || weightOf(first) > weightOf(second) ? first : undefined) };
  }
  return undefined;
}

/** A last row of one wide cell with several buttons is the table's own, and no record. */
function isToolbar(row: Element): boolean {
  const [cell] = (row as Partial<HTMLTableRowElement>).cells ?? [];
  const isLast = !row.nextElementSibling && !row.parentElement?.nextElementSibling;
  return isLast && row.childElementCount === 1 && cell?.colSpan > 1 && row.querySelectorAll('button, [type=submit]').length > 1;
}

function plainRow(row: Element, heads: boolean): Row {
  return { cells: Array.from(row.children, (cell) => cellOf(cell, heads)), heads, onlyFields: false, opensGroup: false };
}

/** Leaves out the parts of a table that is nested in this one. */
function ownParts(parent: Element, selector: string, owner: string): Element[] {
  const isOwn = (part: Element) => part.parentElement?.closest(owner) === parent && part.getAttribute('aria-hidden') !== 'true';
  return [...parent.querySelectorAll(selector)].filter((part) => isOwn(part) && isDrawn(part));
}

function isDrawn(el: Element): boolean {
  return el.checkVisibility() || getComputedStyle(el).display === 'contents';
}

function stated(el: Element, attribute: string): number | undefined {
  return Number(el.getAttribute(attribute)) || undefined;
}

function rowOf(row: Element): Row {
  const cells = ownParts(row, CELL, ROW);
  const isHeading = (cell: Element) => cell.matches('th:not([scope^=row]), [role=columnheader]');
  const isBlank = (cell: Element) => !cell.textContent.trim() && !holdsField(cell);
  const holdsField = (cell: Element) => !!cell.querySelector(`:is(${FIELD}):not([type=checkbox], [type=radio])`);
  const isFilter = (cell: Element) => holdsField(cell) && (!!cell.querySelector('select') || !clean(shownText(cell)));
  const section = row.parentElement;
  const named = cells.filter((cell) => !isBlank(cell));
  // Below the first row, a heading with only empty cells beside it is that row's own.
  const isRowHeading = named.length === 1 && cells.some((cell) => !isHeading(cell)) && (row as Partial<HTMLTableRowElement>).rowIndex !== 0;
  const heads = section?.localName === 'thead' || (cells.some(isHeading) && named.every(isHeading) && !isRowHeading);
  return {
    cells: cells.map((cell) => cellOf(cell, heads)),
    number: stated(row, 'aria-rowindex'),
    section: section instanceof HTMLTableSectionElement ? numberOf(section) : undefined,
    heads,
    foots: isInFoot(row),
    onlyFields: cells.some(isFilter) && cells.every((cell) => isFilter(cell) || !clean(shownText(cell)) || !!cell.querySelector('button')),
    opensGroup: row.hasAttribute('aria-expanded') || cells.some((cell) => cell.matches('[scope=rowgroup], [aria-expanded]')),
  };
}

const sectionNumbers = new WeakMap<Element, number>();
let sectionCount = 0;

function numberOf(section: Element): number {
  const number = sectionNumbers.get(section) ?? ++sectionCount;
  sectionNumbers.set(section, number);
  return number;
}

function cellOf(cell: Element, heads: boolean): Cell {
  const index = stated(cell, 'aria-colindex');
  const { colSpan, rowSpan } = cell as Partial<HTMLTableCellElement>;
  const widest = 1000; // as HTML bounds a span
  return {
    text: heads ? headingText(cell) : cellText(cell),
    column: index && Math.min(index, widest) - 1,
    across: Math.min(stated(cell, 'aria-colspan') ?? colSpan ?? 1, widest),
    down: stated(cell, 'aria-rowspan') ?? rowSpan ?? 1,
  };
}

/** A heading is known by its words. The state of a box that selects all rows, or of a filter, is no name. */
function headingText(cell: Element): string {
  if (!cell.querySelector(`${FIELD}, [role=checkbox], [role=switch]`)) return cellText(cell);
  return cell.textContent.trim() ? wordsOf(cell) : '';
}

function cellText(cell: Element): string {
  const fields = [...cell.querySelectorAll(FIELD)];
  if (!fields.length) return clean(separated(cell)) || wordlessText(cell);
  const states = fields.map(stateOf).filter((state) => !state.secret).map((state) => String(state.checked ?? state.value));
  const words = cell.querySelector('select') ? '' : shownText(cell);
  return clean(cell.matches('th') && words.trim() ? words : [words, ...states].join(' '));
}

/** Returns what a cell with no text says by a switch, a picture or an icon. */
function wordlessText(cell: Element): string {
  const toggle = cell.querySelector('[role=switch], [role=checkbox]');
  if (toggle) return String(!!checkedOf(toggle));
  return clean(cell.querySelector('[alt]')?.getAttribute('alt') ?? '') || (cell.matches('th, [role$=header]') ? '' : loneIconIn(cell));
}

/** Returns a cell's text with a struck part as ~~20~~ and raised digits as ^99, so that no two numbers run together. */
function separated(el: Element): string {
  if ([el, ...allElements(el)].some((part) => part.shadowRoot)) return wordsOf(el);
  if (!el.childElementCount || !/\d/.test(el.textContent)) return shownText(el);
  let text = '';
  for (const child of el.childNodes) {
    if (child instanceof Text) text += child.data;
    if (!(child instanceof Element) || !isDrawn(child) || getComputedStyle(child).visibility === 'hidden') continue;
    const inner = separated(child);
    const how = inner.trim() ? setApartAs(child) : undefined;
    const style = getComputedStyle(child);
    const apart = child.localName === 'br' || !style.display.startsWith('inline') || parseFloat(style.marginLeft) + parseFloat(style.marginRight) > 0;
    if (how === 'struck') text += ` ~~${inner.trim()}~~ `;
    else if (how === 'raised' && /\d$/.test(text) && /^\d/.test(inner)) text += `^${inner} `;
    else text += apart ? ` ${inner} ` : inner;
  }
  return text;
}
