import assert from 'node:assert/strict';
import { test } from 'node:test';
import { linesOfEvents } from '../src/activity';
import { keyOf } from '../src/keys';
import { linkTo, parseRoute } from '../src/route';
import { fromNow, lineOf, variablesIn } from '../src/words';

test('a link leads back to its name, whatever is in it', () => {
  const route = parseRoute(linkTo('recipes', 'a/b ?#%ü', { run: 'x&y' }));
  assert.deepEqual([route.section, route.name, route.query.get('run')], ['recipes', 'a/b ?#%ü', 'x&y']);
  assert.equal(parseRoute('').section, 'home');
  assert.equal(parseRoute('#/runs/%').name, '%');
});

test('typed characters and pastes are left to the text field, and commands are sent as keys', () => {
  const press = (key, held = {}) => keyOf({ key, ctrlKey: false, metaKey: false, altKey: false, shiftKey: false, ...held });
  assert.equal(press('a'), undefined);
  assert.equal(press('v', { metaKey: true }), undefined);
  assert.equal(press('q', { ctrlKey: true, altKey: true }), undefined);
  assert.equal(press('a', { metaKey: true }), 'ControlOrMeta+a');
  assert.equal(press('Tab', { shiftKey: true }), 'Shift+Tab');
});

test('a task holds its calls, and says why it failed once', () => {
  const lines = linesOfEvents([
    { kind: 'task_started', text: 'action: Pay' },
    { kind: 'call_finished', text: 'browser_click', outcome: 'FAILED: it is covered', failed: true },
    { kind: 'task_finished', text: 'Pay', outcome: 'it is covered', failed: true },
  ]);
  assert.deepEqual(lines, [{ state: 'failed', text: 'Pay', details: ['Click → it is covered'] }]);
});

test('variables, lines and times are found in texts', () => {
  assert.deepEqual(variablesIn('{{a}} {{ user-name }} {{a}} {{*}}'), ['a', 'user-name']);
  assert.equal(lineOf('line 12: no such tool'), 12);
  assert.equal(fromNow('2030-01-01T10:00:00Z', Date.parse('2030-01-01T12:10:00Z')), '2 hours ago');
});
