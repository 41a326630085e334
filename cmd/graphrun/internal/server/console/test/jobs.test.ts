import assert from 'node:assert/strict';
import { test } from 'node:test';
import { makesAnotherJob } from '../src/job-edit';
import { fitsSearch, nameAmong } from '../src/job-names';
import { cronOf, inWords, timingOf } from '../src/timing';

test('a timetable is put into words, and comes back from the form as it was', () => {
  for (const [cron, words] of Object.entries({
    '5 7 * * 1-5': 'Monday to Friday at 07:05',
    '0 7,19 * * *': 'Every day at 07:00 and 19:00',
    '0 9 * * SAT-SUN': 'Saturday to Sunday at 09:00',
    '0 9 * * 1,thu': 'Every Monday and Thursday at 09:00',
    '30 18 L * *': 'On the last day of each month at 18:30',
    '@monthly': 'On day 1 of each month at 00:00',
    '0 * * * *': 'Every hour',
    '*/15 * * * *': 'Every 15 minutes',
    '@every 2m': 'Every 2 minutes',
    '*/45 * * * *': 'By the timetable */45 * * * *',
    '0 7 5 * MON': 'By the timetable 0 7 5 * MON',
    '0 7 * 2 *': 'By the timetable 0 7 * 2 *',
    '@yearly': 'By the timetable @yearly',
  })) {
    assert.equal(inWords(cron), words);
    assert.equal(cronOf(timingOf(cron)), cron);
  }
  assert.deepEqual(timingOf('5 7 * * 1-5').repeat, 'weekdays');
});

test('only an edit of what a job is named by makes another job', () => {
  const run = { recipe: 'copy', vars: { shop: 'north' } };
  const south = { vars: { shop: 'south' } };
  assert.ok(makesAnotherJob(run, { ...run, ...south }));
  assert.ok(makesAnotherJob(run, { ...run, url: 'https://example.org' }));
  assert.ok(makesAnotherJob({ ...run, job: 'in {{shop}}' }, { ...run, job: 'in {{shop}}', ...south }));
  assert.ok(!makesAnotherJob({ ...run, job: 'orders' }, { ...run, job: 'orders', ...south }));
  assert.ok(!makesAnotherJob(run, { ...run, url: '', webhook: 'https://example.org' }));

  const withNewVariable = [{ name: 'copy', vars: { shop: 'west', note: 'Hi' } }];
  assert.ok(makesAnotherJob(run, { ...run, vars: { shop: 'north', note: 'Hello' } }, withNewVariable));
  assert.ok(!makesAnotherJob(run, { ...run, vars: { shop: 'north', note: 'Hi' } }, withNewVariable));
});

test('jobs of one title are named by the values in which they differ, and are found by any', () => {
  const job = (title, vars) => ({ title, schedule: { run: { recipe: 'copy', vars } } });
  const jobs = [job('copy', { shop: 'North', day: 'Mon' }), job('copy', { shop: 'South', day: 'Mon' }), job('orders', { shop: 'West' })];
  assert.deepEqual(nameAmong(jobs, jobs[0]), { name: 'copy · shop = North', details: 'day = Mon' });
  assert.deepEqual(nameAmong(jobs, jobs[2]), { name: 'orders', details: 'copy · shop = West' });
  for (const [search, fits] of Object.entries({ '': 3, copy: 3, ' mon  SOUTH ': 1, east: 0 })) {
    assert.equal(jobs.filter((one) => fitsSearch(one, search)).length, fits, search);
  }
});
