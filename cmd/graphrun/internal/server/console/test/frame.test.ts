import assert from 'node:assert/strict';
import { test } from 'node:test';
import { linesOfEvents } from '../src/activity';
import { callInWords } from '../src/calls';
import { updateCards } from '../src/inbox-cards';
import { withoutPasswords } from '../src/passwords';
import { toSend } from '../src/run-request';
import { sentence } from '../src/words';

test('a call is put in words, with no JSON', () => {
  const cases = [
    ['browser_click button "Pay"', 'Click button "Pay"'],
    ['browser_click target={"name":"Pay","role":"button"}', 'Click: "Pay" "button"'],
    ['browser_type textbox "Name" slowly=false submit=true text="Ann"', 'Type textbox "Name": submit, "Ann"'],
    ['browser_type textbox "a b=c" text="x y=\\"1\\": {z}"', 'Type textbox "a b=c": "x y="1": {z}"'],
    ['browser_select_option combobox "Size" values=["L"]', 'Select option combobox "Size": "L"'],
    ['browser_fill_form fields=[{"name":"City","value":"Ber…', 'Fill form: "City" "Ber…'],
    ['browser_wait_for time=2', 'Wait for: time 2'],
    ['read https://example.org/?q=tea', 'Read https://example.org/?q=tea'],
  ];
  for (const [call, words] of cases) assert.equal(callInWords(call), words);
});

test('a reason is given once, though the call, the task and the item all have it', () => {
  const lines = linesOfEvents([
    { kind: 'task_started', text: 'action: Pay (step 2)', recipe_step: 2 },
    { kind: 'call_finished', text: 'browser_click', outcome: 'FAILED: it is covered', failed: true },
    { kind: 'task_finished', outcome: 'it is covered', failed: true },
    { kind: 'item_finished', text: 'Ann', outcome: 'Pay (step 2) failed: it is covered', failed: true },
    { kind: 'item_finished', text: 'Bob', outcome: 'the row is gone', failed: true },
  ]);
  assert.deepEqual(lines.flatMap((line) => line.details), ['it is covered', 'the row is gone']);
  assert.equal(sentence('Check that n > 0 (step 7) failed: n > 0 does not hold: n is "0"'), 'Check that n > 0 (step 7) failed: n is "0".');
});

test('what a dry run has held is not marked as failed', () => {
  const lines = linesOfEvents([
    { kind: 'task_started', text: 'action: Pay (step 2)', recipe_step: 2 },
    { kind: 'task_finished', outcome: 'the dry run held POST /pay', held: true },
    { kind: 'item_finished', text: 'Ann', outcome: 'held', held: true },
  ]);
  assert.deepEqual(lines.map(({ state, details }) => [state, ...details]), [['held', 'the dry run held POST /pay'], ['held']]);
});

test('cards keep their places, and new questions go to the end', () => {
  const asks = (run_id, key, updated = '1') => ({ run_id, question: { key }, updated, created: '2030-01-01T00:00:00Z' });
  const shown = (cards) => cards.map(({ run, outcome }) => `${run.run_id} ${run.question.key} ${outcome ? 'settled' : 'open'}`);
  const cards = updateCards([], { runs: [asks('bob', 'pay'), asks('ann', 'pay')] });
  assert.deepEqual(shown(cards), ['ann pay open', 'bob pay open']);
  const answered = [{ ...cards[0], outcome: 'Approved' }, cards[1]];

  const cases = [
    ['answered elsewhere', cards, [asks('bob', 'pay')], ['ann pay settled', 'bob pay open']],
    ['parked meanwhile', cards, [asks('bob', 'pay'), asks('ann', 'pay', '2')], ['ann pay open', 'bob pay open']],
    ['another question', cards, [asks('bob', 'pay'), asks('ann', 'send', '2')], ['ann pay settled', 'bob pay open', 'ann send open']],
    ['a list from before the answer', answered, [asks('bob', 'pay'), asks('ann', 'pay')], ['ann pay settled', 'bob pay open']],
    ['the same question anew', answered, [asks('bob', 'pay'), asks('ann', 'pay', '2')], ['ann pay settled', 'bob pay open', 'ann pay open']],
  ];
  for (const [name, before, runs, after] of cases) assert.deepEqual(shown(updateCards(before, { runs })), after, name);

  const cutShort = { runs: [{ ...asks('cy', 'pay'), created: '2030-01-02T00:00:00Z' }], next: 3 };
  assert.deepEqual(shown(updateCards(cards, cutShort)), ['ann pay open', 'bob pay open', 'cy pay open']);
});

test('a form sends the values that it shows, and no others', () => {
  const recipes = [{ name: 'pay', vars: { who: 'Ann', note: 'Thanks' } }];
  const ofRecipe = toSend({ recipe: 'pay', goal: 'typed earlier', vars: { note: '', gone: 'x' }, notify: [' slack://a ', ''] }, recipes);
  assert.deepEqual(ofRecipe, { recipe: 'pay', goal: undefined, vars: { who: 'Ann', note: '' }, notify: ['slack://a'] });
  assert.deepEqual(toSend({ goal: 'Pay {{who}} with {{PIN}}', vars: { who: 'Bob', gone: 'x' } }, recipes).vars, { who: 'Bob' });
});

test('a kept form has no password', () => {
  const typed = { url: 'https://ann:hunter2@example.org', vars: { who: 'Ann', db_pw: 'a', Password: 'b', passenger: 'Bob' }, notify: ['c'] };
  assert.deepEqual(withoutPasswords(typed, ['notify']), { url: 'https://ann@example.org', vars: { who: 'Ann', db_pw: null, Password: null, passenger: 'Bob' } });
  for (const pw of ['', '{{pw}}', null]) assert.deepEqual(withoutPasswords({ pw }), { pw });
  for (const url of ['https://ann:{{PW}}@example.org', 'http://example.org:8080/@ann']) assert.equal(withoutPasswords(url), url);
});
