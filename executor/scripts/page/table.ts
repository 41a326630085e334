// Reads a table or a grid exactly, also the rows that the view leaves out.
import { type Cell, type Grid, layOut, type Row } from '../shared/grid';
import { clean } from '../shared/text';
import { setApartAs, shownText, stateOf } from './dom';

const TABLE = 'table, [role=table], [role=grid], [role=treegrid]';
const ROW = 'tr, [role=row]';
const CELL = 'td, th, [role$=cell], [role$=header]';
const FIELD = 'input:not([type=hidden], [type=password], [type=submit], [type=button]), select, textarea';

/** Returns the table at or around an element, and whether the page says that it has more rows than it draws. */
export function table(el: Element): (Grid & { partial: boolean }) | null {
  const root = el.closest(TABLE) ?? el.querySelector(TABLE);
  if (!root) return null;
  const drawn = ownParts(root, ROW, TABLE);
  const rows = drawn.map(rowOf);
  // Filters may also stand in the body, right below the headings.
  const firstBody = rows.findIndex((row) => !row.heads);
  if (firstBody > 0 && rows[firstBody].onlyFields && rows[firstBody + 1]?.onlyFields === false) rows[firstBody].heads = true;
  const count = new Set(rows.map((row, index) => row.number ?? -index)).size;
  return { ...layOut(rows), partial: (stated(root, 'aria-rowcount') ?? 0) > count };
}

/** Leaves out the parts of a table that is nested in this one. */
function ownParts(parent: Element, selector: string, owner: string): Element[] {
  return [...parent.querySelectorAll(selector)].filter((part) => part.parentElement?.closest(owner) === parent && isDrawn(part));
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
  if (!fields.length) return clean(separated(cell)) || clean(cell.querySelector('[alt]')?.getAttribute('alt') ?? '');
  const states = fields.map(stateOf).filter((state) => !state.secret).map((state) => String(state.checked ?? state.value));
  const words = cell.querySelector('select') ? '' : shownText(cell);
  return clean(cell.matches('th, [role=columnheader]') && words.trim() ? words : [words, ...states].join(' '));
}

/** Returns a cell's text with a struck part as ~~20~~ and raised digits as ^99, so that no two numbers run together. */
function separated(el: Element): string {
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
