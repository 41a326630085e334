import assert from 'node:assert/strict';
import { test } from 'node:test';
import { dropPoint } from '../driver/actions';
import { optionIndex } from '../driver/choose';
import { freeName } from '../driver/downloads';
import { failureOf } from '../driver/failure';
import { isSuspect } from '../driver/holds';
import { isWithinFence } from '../driver/intercept';
import { passageIn, tellingWords } from '../shared/text';
import { idOfFrame, tellingPart } from '../shared/traffic';

const request = (method: string, path: string, postData = '') => ({ method, url: `http://site.test${path}`, headers: {}, postData });

test('a request is suspect by a whole word of its address or its body', () => {
  const words = { writeWords: ['delete', 'pay'], linkWords: ['delete', 'löschen'] };
  const suspects = [
    request('GET', '/delete/8'), request('GET', '/8/L%C3%B6schen'), request('GET', '/8?delete=1'), request('POST', '/delete/8'), request('DELETE', '/8'),
    request('POST', '/8', 'a=1&_method=delete'), request('POST', '/gql', '{"query":"mutation {\\ndeleteUser }"}'),
  ];
  for (const one of suspects) assert.ok(isSuspect(one, words), one.url);
  for (const one of [request('GET', '/deleted'), request('POST', '/notes', '{"payload":1}')]) assert.ok(!isSuspect(one, words), one.url);
});

test('a frame and its answer have one id', () => {
  const frames = ['{"id":7}', '427["save"]', '437[{}]', '["1","7","room","save",{}]', 'a["{\\"id\\":\\"7\\"}"]', '{"invocationId":"7"}\x1e'];
  for (const frame of frames) assert.equal(idOfFrame(frame), '7', frame);
  for (const frame of ['ping', '42["save",{"id":7}]', '{"note":{"id":7}}']) assert.equal(idOfFrame(frame), undefined, frame);
});

test('of a page, only what says that it is for signing in is passed on', () => {
  assert.equal(tellingPart('<h1>Sign in</h1><p>Hello<input name=p type="password">'), '<h1>Sign in\n<input name=p type="password');
  assert.equal(tellingPart('<h1>Saved</h1>'), '');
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
