import assert from 'node:assert/strict';
import { test } from 'node:test';
import { colourOf } from '../shared/colour';
import { isDateLike, monthIn } from '../shared/dates';
import { selectorsIn } from '../shared/delegation';

test('a colour is named as a person would name it', () => {
  const colours = ['rgb(255, 0, 0)', 'rgb(0, 128, 0)', 'rgb(22, 119, 255)', 'rgb(255, 165, 0)', 'rgb(128, 128, 128)', 'rgba(0, 0, 0, 0)'];
  assert.deepEqual(colours.map((colour) => colourOf(colour)?.name), ['red', 'green', 'blue', 'orange', 'grey', undefined]);
});

test('a calendar heading names its month in words or by number', () => {
  const march = 2024 * 12 + 2;
  assert.deepEqual(['Mar 2024', 'März 2024', '2024年3月', 'Su Mo Tu'].map((heading) => monthIn(heading, ['en', 'de'])), [march, march, march, undefined]);
});

test('a date is known in its usual forms', () => {
  assert.deepEqual(['2024-03-05', '5.3.2024', 'Mar 5, 2024', 'soon', '1.5'].map(isDateLike), [true, true, true, false, false]);
});

test('a listener is read for the elements that it serves', () => {
  const source = `(e) => { if (e.target.closest('.tab') || e.target.classList.contains("x") || e.target.dataset.rowId) go(); }`;
  assert.deepEqual(selectorsIn(source), ['.tab', '.x', '[data-row-id]']);
});

test('a listener does not serve the elements for which it returns at once', () => {
  assert.deepEqual(selectorsIn(`if (target.is('a:not(.menu)') || target.closest("input")) { return; } open(target.closest('.row'))`), ['.row']);
  assert.deepEqual(selectorsIn(`if (!e.target.closest('.row')) return; open()`), ['.row']);
  assert.deepEqual(selectorsIn(`if (e.target.closest('.row')) return open()`), ['.row']);
});
