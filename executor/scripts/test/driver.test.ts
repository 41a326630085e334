import assert from 'node:assert/strict';
import { test } from 'node:test';
import { dropPoint } from '../driver/actions';
import { optionIndex } from '../driver/choose';
import { freeName } from '../driver/downloads';
import { failureOf } from '../driver/failure';
import { isSuspect, meantMethod } from '../driver/holds';
import { isWithinFence } from '../driver/intercept';
import { passageIn, tellingWords } from '../shared/text';

const request = (method: string, path: string, postData = '') => ({ method, url: `http://site.test${path}`, headers: {}, postData });

test('a form can say that it means another method', () => {
  assert.equal(meantMethod(request('POST', '/users/8', 'a=1&_method=delete')), 'DELETE');
  assert.equal(meantMethod(request('POST', '/users/8', 'payment_method=delete')), 'POST');
});

test('a GET is suspect only by its last segment', () => {
  const suspects = [request('GET', '/delete/help'), request('GET', '/8/L%C3%B6schen'), request('POST', '/delete/8'), request('DELETE', '/8')];
  assert.deepEqual(suspects.map((one) => isSuspect(one, ['delete', 'löschen'])), [false, true, true, true]);
});

test('the fence knows the default ports', () => {
  assert.ok(isWithinFence('https://a.test/x', '^a\\.test:443$'));
  assert.ok(!isWithinFence('http://a.test/x', '^a\\.test:443$'));
});

test('a download stays in its folder and replaces nothing', () => {
  assert.equal(freeName('../a.csv', (name) => name === '__a.csv'), '__a-2.csv');
});

test('an option is found by its label before its value', () => {
  const options = [{ label: 'One', value: '2' }, { label: '2', value: 'two' }];
  assert.deepEqual(['2', 'two', ' ONE'].map((wanted) => optionIndex(options, wanted)), [1, 1, 0]);
  assert.throws(() => optionIndex(options, 'Three'), /it has "One", "2"/);
});

test('an item is dropped past the middle of its like', () => {
  assert.deepEqual(dropPoint({ x: 0, y: 0, width: 100, height: 40 }, { x: 0, y: 80, width: 100, height: 40 }), { x: 50, y: 110 });
});

test('a failed action is known by its kind, and by the last state in its log', () => {
  assert.equal(failureOf(new Error('<div> intercepts pointer events')).kind, 'covered');
  assert.equal(failureOf(new Error('element is not stable\nelement is not enabled')).message, 'it is disabled');
});

test('a passage must stand in one place', () => {
  assert.deepEqual(passageIn('a red\nfox', 'red fox'), { from: 2, to: 9 });
  assert.ok('error' in passageIn('fox fox', 'fox'));
});

test('an icon is named by the words that say what it shows', () => {
  assert.deepEqual(tellingWords(['btn btn-sm', 'fa fa-trashCan']), ['trash', 'can']);
});
