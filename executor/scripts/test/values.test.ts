import assert from 'node:assert/strict';
import { test } from 'node:test';
import { isAnotherNumber, showsWhole, withoutCount } from '../shared/choices';
import { formatIn } from '../shared/dates';
import { asMeant, firstSpelling, holds, type Notation, otherSpellings } from '../shared/values';

type Case = [given: string, shown: string, notation?: Partial<Notation>];

function wanted(text: string, notation: Partial<Notation> = {}) {
  return { text, notation: { locale: 'en', kind: 'text' as const, ...notation } };
}

test('a field holds a value that it writes in its own way', () => {
  const cases: Case[] = [
    ['125', '$125.00'], ['125', 'USD 125.00'], ['1250', '1,250'], ['1250', '1.250', { locale: 'de' }], ['1250', '1.250', { decimal: ',' }], ['12.5', '12,50 €'],
    ['1234.5', '1 234,50'], ['-5', '−5.00'], ['-5', '-$5.00'], ['-5', '($5.00)'], ['$1,200', '1200'], ['.5', '0.50'], ['50', '50%'], ['12', '١٢'], ['12.50 kg', '12,5 kg'],
    ['05', '5', { kind: 'number' }], ['55', '55 ✎', { kind: 'shared' }], ['vip', 'old, vip', { kind: 'shared' }],
    ['5551234567', '(555) 123-4567'], ['555.123.4567', '+1 (555) 123-4567'], ['555-123-4567', '5551234567'], ['01310100', '01310-100'], ['12345678901', '123.456.789-01'],
    ['4111111111111111', '4111 1111 1111 1111'], ['de89370400440532013000', 'DE89 3704 0044 0532 0130 00'], ['ab1234', 'AB-1234'], ['1226', '12/26'], ['12/26', '12 / 26'],
    ["it's", 'it’s'], ['My Repo', 'my-repo'], ['a\r\nb', 'a\nb'], ['**Hi** all', 'Hi all', { kind: 'rich' }], ['', '(___) ___-____'], ['', '0.00'],
    ['2026-03-04', '04/03/2026', { format: 'dd/mm/yyyy' }], ['2026-03-04', '3/4/26', { locale: 'en-US' }], ['2026-03-04', '04.03.2026'], ['2026-03-04', 'Wed, March 4th, 2026'],
    ['2026-03-04', '4. März 2026', { locale: 'de' }], ['2026-03-04', '2026年3月4日'], ['2026-03-04', '20260304'], ['2026-03-04', '2026-03-04 12:00'], ['2026-03-25', '25/03/2026', { locale: 'en-US' }],
    ['4/3/2026', '04/03/2026'], ['04032026', '04/03/2026', { format: 'dd/mm/yyyy' }], ['2026-03-04 17:30', 'Mar 4, 2026 5:30 PM'], ['9:30', '09:30 AM'],
  ];
  assert.deepEqual(cases.filter(([given, shown, notation]) => !holds(shown, wanted(given, notation))), []);
});

test('a field does not hold another value that has the same digits or letters', () => {
  const cases: Case[] = [
    ['125', '1.25'], ['125', '$1.25 per unit'], ['125 kg', '1.25 kg'], ['12.50', '1.250', { locale: 'de' }], ['12.50', '1.250'], ['1250', '1,250', { locale: 'de' }], ['1250', '1.250'],
    ['1', '100'], ['10', '10,000'], ['-5', '5'], ['5', '-5'], ['5', '-$5'], ['1.005', '1.01'], ['01234', '1234'], ['5k', '5'], ['12', '12 Main Street'], ['5', '55 ✎', { kind: 'shared' }],
    ['Ann', 'Anna'], ['a.b@x.org', 'ab@x.org'], ['a-1@x.org', 'a1@x.org'], ['Anne-Marie', 'AnneMarie'], ['10.1.11.1', '101.11.1'], ['Zoë', 'Zoe'], ['ok 👍', 'ok'], ['5551234567', '(555) 123-456'], ['x', ''], ['', 'x'],
    ['2026-03-04', '20/26/0304'], ['20260304', '20/26/0304', { format: 'dd/mm/yyyy' }], ['2026-03-04', '03/04/2026', { format: 'dd/mm/yyyy' }], ['2026-03-04', '04/03/2026', { locale: 'en-US' }],
    ['2026-03-04', '03.04.2026'], ['2026-03-04', 'April 3, 2026'], ['2026-03-04', '2026-04-03'], ['2026-03-04', '04.03.1926'], ['2026-03-04', '04/03/26', { format: 'mm/dd/yy' }],
    ['04/03/2026', '03/04/2026'], ['2026-03-04 17:30', '2026-03-04 05:30'], ['2026-03-04 17:30', '2026-03-04'], ['9:30 PM', '09:30'],
  ];
  assert.deepEqual(cases.filter(([given, shown, notation]) => holds(shown, wanted(given, notation))), []);
});

test('a hint states the format of a date in any language', () => {
  const hints = ['Due (DD/MM/YYYY)', 'TT.MM.JJJJ', 'jj/mm/aaaa', 'm/d/Y', 'ДД.ММ.ГГГГ', 'MMM D, YYYY', 'åååå-mm-dd', 'dd-mm-yy', 'MM/YY', 'hh:mm:ss'];
  const formats = ['dd/mm/yyyy', 'dd.mm.yyyy', 'dd/mm/yyyy', 'mm/dd/yyyy', 'dd.mm.yyyy', 'mmm dd, yyyy', 'yyyy-mm-dd', 'dd-mm-yy', undefined, undefined];
  assert.deepEqual(hints.map(formatIn), formats);
});

test('a value is typed as it was given, unless the field has stated another way', () => {
  const cases: Case[] = [
    ['12.50', '12.50', { locale: 'de' }], ['12.50', '12,50', { decimal: ',' }], ['1,200.50', '1200,50', { decimal: ',' }], ['12,5', '12.5', { decimal: '.' }], ['v1.5', 'v1.5', { decimal: ',' }],
    ['2026-03-04', '2026-03-04', { locale: 'de' }], ['2026-03-04', '04/03/2026', { format: 'dd/mm/yyyy' }], ['4 March 2026 17:30', '03/04/26 17:30', { format: 'mm/dd/yy' }],
    ['03/04/2026', '03/04/2026', { format: 'dd/mm/yyyy' }], ['before 2026-03-04', 'before 2026-03-04', { format: 'dd/mm/yyyy' }],
  ];
  assert.deepEqual(cases.map(([given, , notation]) => firstSpelling(wanted(given, notation))), cases.map(([, typed]) => typed));
});

test('no other spelling is tried that the field could take for another value unnoticed', () => {
  assert.deepEqual(otherSpellings(wanted('125'), '1.25'), ['125.00', '125,00', '125']);
  assert.deepEqual(otherSpellings(wanted('12.50'), '1.250'), ['12.5', '12,5']);
  assert.deepEqual(otherSpellings(wanted('2026-03-04', { locale: 'en-GB' }), '20/26/0304'), ['04/03/2026', '04032026']);
  assert.deepEqual(otherSpellings(wanted('2026-03-04'), '20/26/0304'), ['2026-03-04']);
  assert.deepEqual(otherSpellings(wanted('2026-03-04', { locale: 'en-US' }), '04/03/2026'), ['2026-03-04']);
});

test('a computed number gets the decimal mark of its field', () => {
  const cases: Case[] = [
    ['1.125', '1,125', { locale: 'de' }], ['-1.125', '-1,125', { decimal: ',' }], ['3.12 €', '3,12 €', { locale: 'fr' }], ['1.125 kg', '1,125 kg', { decimal: ',' }],
    ['1.125', '1.125'], ['1.125', '1.125', { locale: 'de', decimal: '.' }], ['version 1.125', 'version 1.125', { locale: 'de' }],
  ];
  const typed = cases.map(([given, , notation]) => asMeant(wanted(given, notation), { value: given.replace(/[^\d.-]/g, ''), computed: true }, 'de-DE'));
  assert.deepEqual(typed, cases.map(([, spelled]) => spelled));
});

test('any other text is typed as it is, unless its field would read another number', () => {
  const german = (text: string) => wanted(text, { locale: 'de' });
  for (const text of ['12.50', '0.125', '1250', '1.250,00', '1.250.000', '1,1250', 'No. 1.125', '10.1.1.125']) assert.equal(asMeant(german(text), undefined, ''), text);
  assert.equal(asMeant(german('1,125'), undefined, 'de-AT'), '1,125');
  assert.equal(asMeant(german('1.125'), { value: '1125' }, 'en-US'), '1.125');
  assert.equal(asMeant(wanted('1,125'), undefined, ''), '1,125');
  assert.throws(() => asMeant(german('1.125'), undefined, ''), /as 1125, and that may mean 1.125: write 1125 or 1,1250/);
  assert.throws(() => asMeant(german('1,125'), { value: '1125' }, 'de-DE'), /as 1.125, and that may mean 1125/);
  assert.throws(() => asMeant(wanted('1,125'), undefined, 'de-DE'), /write 1125 or 1.1250/);
});

test('an option is told from a longer one', () => {
  assert.deepEqual(['open (12)', '10 (000)', 'admin (read-only)'].map(withoutCount), ['open', '10 (000)', 'admin (read-only)']);
  assert.deepEqual(['10', '5, 10, 20', '10,000', '10 000', '110', '0.10'].map((text) => showsWhole(text, '10')), [true, true, false, false, false, false]);
  assert.deepEqual(['10,000', '10,000 rows', '25', '10 rows', '$10.00', '1 hour'].map((label) => isAnotherNumber(label, '10')), [true, true, true, false, false, false]);
});
