import assert from 'node:assert/strict';
import { test } from 'node:test';
import { type Cell, layOut, type Row } from '../shared/grid';

function row(cells: (string | Partial<Cell>)[], traits: Partial<Row> = {}): Row {
  const whole = cells.map((cell) => ({ text: '', across: 1, down: 1, ...(typeof cell === 'string' ? { text: cell } : cell) }));
  return { cells: whole, heads: false, onlyFields: false, opensGroup: false, ...traits };
}
const head = row(['Name', 'Team', 'Sum'], { heads: true });

test('a cell that states its column stands under that heading', () => {
  assert.deepEqual(layOut([head, row([{ text: 'Ann', column: 0 }, { text: '5', column: 2 }])]).rows, [['Ann', '', '5']]);
});

test('the parts of a row with pinned columns are joined, in the order of their numbers', () => {
  const part = (number: number, text: string, column: number) => row([{ text, column }], { number });
  assert.deepEqual(layOut([part(3, 'Bob', 0), part(2, 'Ann', 0), part(2, '5', 1), part(3, '7', 1)]).rows, [['Ann', '5'], ['Bob', '7']]);
});

test('a row of filters is no heading, and a band heads the rows below it', () => {
  const filters = row(['All', '', ''], { heads: true, onlyFields: true });
  assert.deepEqual(layOut([head, filters, row([{ text: 'North', across: 3 }]), row(['Ann', 'A', '5'])]), {
    headings: [['Name', 'Team', 'Sum', 'group']],
    rows: [['Ann', 'A', '5', 'North']],
    footer: [],
  });
});

test('a value stands in each row and column that it spans', () => {
  const rows = [head, row(['Ann', { text: 'A', down: 2 }, '5']), row(['Bob', '7']), row([{ text: 'Total', across: 2 }, '12'])];
  assert.deepEqual(layOut(rows).rows, [['Ann', 'A', '5'], ['Bob', 'A', '7'], ['Total', 'Total', '12']]);
});

test('a span ends with its section, and the foot is set apart wherever it stands', () => {
  const foot = row(['Total', '', '12'], { heads: true, foots: true, section: 2 });
  const rows = [head, foot, row([{ text: 'Ann', down: 0 }, 'A', '5'], { section: 3 }), row(['B', '3'], { section: 3 }), row(['Bob', 'B', '4'], { section: 4 })];
  assert.deepEqual(layOut(rows), {
    headings: [['Name', 'Team', 'Sum']],
    rows: [['Ann', 'A', '5'], ['Ann', 'B', '3'], ['Bob', 'B', '4']],
    footer: [['Total', '', '12']],
  });
});
