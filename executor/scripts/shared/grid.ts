// Lays a table's cells out under their headings.

export interface Cell {
  text: string;
  /** From 0, where the page states it. Otherwise the cell takes the next free column. */
  column?: number;
  across: number;
  /** How many rows it spans. With 0, it reaches to the end of its section. */
  down: number;
}

export interface Row {
  cells: Cell[];
  /** The row's number, where the page states it. Pinned columns draw one row in several parts. */
  number?: number;
  /** Tells the table's head, bodies and foot apart. No cell spans from one into the next. */
  section?: number;
  heads: boolean;
  /** It stands in the table's foot. */
  foots?: boolean;
  /** It holds only fields, as a row of filters does. */
  onlyFields: boolean;
  /** The page says that it opens a group of rows. */
  opensGroup: boolean;
}

export interface Grid {
  /** A row of headings for each level that the table has. */
  headings: string[][];
  rows: string[][];
  /** The rows of the foot that hold values, such as a total. */
  footer: string[][];
}

/** A Laid row has a text for each column. */
interface Laid extends Row {
  texts: string[];
  /** The row's only text, if it stands for the whole row and not for one column. */
  band: string;
}

export function layOut(drawn: Row[]): Grid {
  const all = lay(joinParts(drawn));
  const rows = withoutTitle(all.filter((row) => !row.foots));
  const headingCount = countHeadings(rows);
  const headings = rows.slice(0, headingCount).filter((row) => !row.onlyFields).map((row) => row.texts);
  const repeatsHeadings = (row: Laid) => (row.heads || row.foots) && headings.some((level) => level.join() === row.texts.join());
  const body = rows.slice(headingCount).filter((row) => !repeatsHeadings(row));
  const onlyNamesColumns = (row: Laid) => repeatsHeadings(row) || (row.heads && !/\d/.test(row.texts.join()));
  const footer = all.filter((row) => row.foots && !row.band && !row.onlyFields && !onlyNamesColumns(row)).map((row) => row.texts);

  // A band that stands alone is a message, such as "No data". One that comes first, or is marked as a heading,
  // names the rows below it. Any other is a note, such as a row's details.
  if (body.every((row) => row.band)) return { headings, rows: [], footer };
  const opensSection = (row: Laid, index: number) => row.section !== body[index - 1]?.section && row.section === body[index + 1]?.section;
  const grouped = body.some((row, index) => row.band && index < body.length - 1 && (index === 0 || row.heads || row.opensGroup || opensSection(row, index)));
  const grid: Grid = { headings, rows: [], footer };
  const bands: string[] = [];
  let group = '';
  for (const row of body) {
    if (row.band && grouped) {
      group = row.band;
    } else {
      grid.rows.push(row.band ? row.texts.map(() => '') : row.texts);
      bands.push(grouped ? group : row.band);
    }
  }
  if (bands.some(Boolean)) {
    grid.headings.forEach((level) => level.push(grouped ? 'group' : 'note'));
    grid.rows.forEach((row, index) => row.push(bands[index]));
    grid.footer.forEach((row) => row.push(''));
  }
  return grid;
}

function lay(rows: Row[]): Laid[] {
  const placed = place(rows);
  const width = placed.reduce((widest, row) => Math.max(widest, row.length), 0);
  return rows.map((row, index) => {
    const texts = Array.from({ length: width }, (_, column) => placed[index][column] ?? '');
    const [only, ...others] = row.cells.filter((cell) => cell.text);
    const standsAlone = width > 1 && !!only && !others.length && texts.every((text) => !text || text === only.text);
    const isBand = standsAlone && (row.opensGroup || only.across >= Math.max(2, width - 1) || (row.heads && row.cells.length === 1));
    return { ...row, texts, band: isBand ? only.text : '' };
  });
}

/** A band above the headings is the table's title, and no part of a column's name. */
function withoutTitle(rows: Laid[]): Laid[] {
  const first = rows.findIndex((row) => !row.band);
  return first > 0 && rows[first].heads ? rows.slice(first) : rows;
}

/** The headings end with the first row of values, or with a band, which already names the first group. */
function countHeadings(rows: Laid[]): number {
  const end = rows.findIndex((row, index) => !row.heads || (index > 0 && !!row.band));
  return end < 0 ? rows.length : end;
}

function joinParts(drawn: Row[]): Row[] {
  if (drawn.some((row) => row.number === undefined)) return drawn;
  const byNumber = new Map<string, Row>();
  for (const part of drawn) {
    const key = `${part.heads} ${part.number}`;
    byNumber.set(key, { ...part, cells: [...(byNumber.get(key)?.cells ?? []), ...part.cells] });
  }
  return [...byNumber.values()].sort((a, b) => Number(b.heads) - Number(a.heads) || Number(a.number) - Number(b.number));
}

/** A cell stands in each column and each row that it spans. */
function place(rows: Row[]): (string | undefined)[][] {
  const placed = rows.map((): (string | undefined)[] => []);
  rows.forEach((row, top) => {
    let left = 0;
    for (const cell of row.cells) {
      while (placed[top][left] !== undefined) left++;
      left = cell.column ?? left;
      const bottom = cell.down ? top + cell.down : Infinity;
      for (let line = top; line < Math.min(bottom, rows.length) && rows[line].section === row.section; line++) {
        for (let across = 0; across < cell.across; across++) placed[line][left + across] = cell.text;
      }
    }
  });
  return placed;
}
