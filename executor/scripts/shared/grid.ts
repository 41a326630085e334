// Lays a table's cells out under their headings.

export interface Cell {
  text: string;
  /** From 0, where the page states it. Otherwise the cell takes the next free column. */
  column?: number;
  across: number;
  down: number;
}

export interface Row {
  cells: Cell[];
  /** The row's number, where the page states it. Pinned columns draw one row in several parts. */
  number?: number;
  heads: boolean;
  /** It holds only fields, as a row of filters does. */
  onlyFields: boolean;
  /** The page says that it opens a group of rows. */
  opensGroup: boolean;
}

export interface Grid {
  /** A row of headings for each level that the table has. */
  headings: string[][];
  rows: string[][];
}

export function layOut(drawn: Row[]): Grid {
  const rows = joinParts(drawn);
  const placed = place(rows);
  const width = placed.reduce((widest, row) => Math.max(widest, row.length), 0);
  const texts = (index: number) => Array.from({ length: width }, (_, column) => placed[index][column] ?? '');
  const firstBody = rows.findIndex((row) => !row.heads);
  const headingCount = firstBody < 0 ? rows.length : firstBody;
  const isBand = (index: number) => {
    const row = rows[index];
    const filled = row.cells.filter((cell) => cell.text);
    const spannedInto = placed[index].some((text) => text && text !== filled[0]?.text);
    return width > 1 && filled.length === 1 && !spannedInto && (row.opensGroup || filled[0].across >= Math.max(2, width - 1));
  };

  const grid: Grid = { headings: [], rows: [] };
  const bands: string[] = [];
  // A band that comes first heads the rows below it. One that comes later is a note, such as a row's details.
  const lastHeadingIsBand = headingCount > 1 && isBand(headingCount - 1);
  const grouped = lastHeadingIsBand || (rows.length > headingCount + 1 && isBand(headingCount));
  let group = '';
  rows.forEach((row, index) => {
    const heads = index < headingCount && !(lastHeadingIsBand && index === headingCount - 1);
    const band = isBand(index) ? row.cells.map((cell) => cell.text).join('') : '';
    if (heads) {
      if (!row.onlyFields) grid.headings.push(texts(index));
    } else if (band && grouped) {
      group = band;
    } else {
      grid.rows.push(band ? Array<string>(width).fill('') : texts(index));
      bands.push(grouped ? group : band);
    }
  });
  if (bands.some(Boolean)) {
    grid.headings.forEach((level) => level.push(grouped ? 'group' : 'note'));
    grid.rows.forEach((row, index) => row.push(bands[index]));
  }
  return grid;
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
      for (const line of placed.slice(top, top + cell.down)) {
        for (let across = 0; across < cell.across; across++) line[left + across] = cell.text;
      }
    }
  });
  return placed;
}
