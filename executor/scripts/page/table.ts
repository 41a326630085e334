// Reads a table or a grid exactly, also the rows that the view leaves out.
import { type Cell, type Grid, layOut, type Row } from '../shared/grid';
import { clean } from '../shared/text';
import { allElements, setApartAs, shownText } from './dom';
import { loneIconIn } from './names';
import { wordsOf } from './places';
import { stateOf } from './state';
import { sweep } from './sweep';
import { checkedOf } from './toggles';

const TABLE = 'table, [role=table], [role=grid], [role=treegrid]';
const ROW = 'tr, [role=row]';
const CELL = 'td, th, [role$=cell], [role$=header]';
const FIELD = 'input:not([type=hidden], [type=password], [type=submit], [type=button]), select, textarea';

/** Returns the table at or around an element, whether all that it draws could be read, and how many more rows the page says that it has. */
export async function table(el: Element): Promise<(Grid & { partial: boolean; unread: number }) | null> {
  const root = el.closest(TABLE) ?? el.querySelector(TABLE);
  const parts = root ? partsOf(root) : [];
  const plain = root ? plainRowsBelow(parts) : plainGrid(el);
  const body = plain?.list ?? parts.at(-1);
  if (!body) return null;

  const drawn = () => (plain ? [...plain.list.children].filter((row) => row !== plain.head && row.childElementCount) : parts.flatMap((part) => ownParts(part, ROW, TABLE)).filter((row) => row.childElementCount && !isToolbar(row)));
  const read = (row: Element): Row => (plain ? plainRow(row, false) : rowOf(row));
  // A row that is drawn again as the grid scrolls is known by its number, or else by its place.
  const found = new Map<string, Row>();
  const whole = await sweep(body, drawn, (row, place) => {
    const next = read(row);
    const key = next.heads && next.number === undefined ? `${(row as HTMLTableRowElement).rowIndex} ${row.textContent}` : `${next.heads} ${next.number ?? place}`;
    const others = found.get(key)?.cells.filter((cell) => cell.column !== undefined && !next.cells.some((own) => own.column === cell.column));
    found.set(key, { ...next, cells: [...others ?? [], ...next.cells] });
  });
  const rows = [...(plain?.head ? [plainRow(plain.head, true)] : []), ...found.values()];
  // Filters may also stand in the body, right below the headings.
  const firstBody = rows.findIndex((row) => !row.heads);
  if (firstBody > 0 && rows[firstBody].onlyFields && rows[firstBody + 1]?.onlyFields === false) rows[firstBody].heads = true;
  return { ...layOut(rows), partial: !whole, unread: Math.max(0, (stated(body, 'aria-rowcount') ?? 0) - rows.length) };
}

/** A grid with a fixed header is often two tables: one of headings alone, and below it one with none. */
function partsOf(root: Element): Element[] {
  const kindOf = (part: Element) => [...new Set(ownParts(part, ROW, TABLE).slice(0, 3).map((row) => rowOf(row).heads))].join();
  for (let around = root.parentElement, up = 0; around && up < 4; around = around.parentElement, up++) {
    const tables = [...around.querySelectorAll(TABLE)].filter((other) => other === root || (!root.contains(other) && isDrawn(other)));
    const at = tables.indexOf(root) - (kindOf(root) === 'false' ? 1 : 0);
    const pair = at < 0 ? [] : tables.slice(at, at + 2);
    if (pair.length === 2 && kindOf(pair[0]) === 'true' && kindOf(pair[1]) === 'false') return pair;
  }
  return [root];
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
  for (let around: Element | null = el; around && around !== document.body; around = around.parentElement) {
    const list = [around, ...around.querySelectorAll('*')].find(widthOf);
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
  return { cells: Array.from(row.children, cellOf), heads, onlyFields: false, opensGroup: false };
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
  const isBlank = (cell: Element) => !cell.textContent.trim() && !cell.querySelector(FIELD);
  const holdsField = (cell: Element) => !!cell.querySelector(`:is(${FIELD}):not([type=checkbox], [type=radio])`);
  const isFilter = (cell: Element) => holdsField(cell) && (!!cell.querySelector('select') || !clean(shownText(cell)));
  return {
    cells: cells.map(cellOf),
    number: stated(row, 'aria-rowindex'),
    heads: row.parentElement?.localName === 'thead' || (cells.some(isHeading) && cells.every((cell) => isHeading(cell) || isBlank(cell))),
    onlyFields: cells.some(isFilter) && cells.every((cell) => isFilter(cell) || !clean(shownText(cell)) || !!cell.querySelector('button')),
    opensGroup: row.hasAttribute('aria-expanded') || cells.some((cell) => cell.matches('[scope=rowgroup], [aria-expanded]')),
  };
}

function cellOf(cell: Element): Cell {
  const index = stated(cell, 'aria-colindex');
  const { colSpan, rowSpan } = cell as Partial<HTMLTableCellElement>;
  const widest = 1000; // as HTML bounds a span
  return {
    text: cellText(cell),
    column: index && Math.min(index, widest) - 1,
    across: Math.min(stated(cell, 'aria-colspan') ?? colSpan ?? 1, widest),
    down: stated(cell, 'aria-rowspan') ?? (rowSpan || 1),
  };
}

function cellText(cell: Element): string {
  const fields = [...cell.querySelectorAll(FIELD)];
  if (!fields.length) return clean(separated(cell)) || wordlessText(cell);
  const states = fields.map(stateOf).filter((state) => !state.secret).map((state) => String(state.checked ?? state.value));
  const words = cell.querySelector('select') ? '' : shownText(cell);
  return clean(cell.matches('th, [role=columnheader]') && words.trim() ? words : [words, ...states].join(' '));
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
