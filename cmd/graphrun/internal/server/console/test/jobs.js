// A job is made, tried, run, edited and mended, and its memory is looked through. The bank says what was really paid.
import assert from 'node:assert/strict';
import process from 'node:process';
import { visit } from './person.js';

const bank = process.argv[2];
const paid = async () => (await globalThis.fetch(`${bank}/paid`)).json();

const recipe = (variable, value) => `version: 3
goal: Pay each open invoice
url: ${bank}/invoices
vars: {${variable}: ${value}}
steps:
  - {tool: read_table, args: {target: table}, as: invoices}
  - for_each: invoices
    once: item.Name
    steps:
      - {tool: browser_navigate, args: {url: '${bank}/pay?to={{item.Name}}-{{${variable}}}'}}
      - {tool: browser_click, target: {role: button, name: Pay}}
      - check: {text: Payment sent}
`;

await visit(async ({ page, open, api, look, press, see }) => {
  const row = (name) => page.getByRole('listitem', { name, exact: true });
  const button = (within, name) => within.getByRole('button', { name, exact: true });
  const job = row('pay');
  const clock = await page.context().newCDPSession(page);
  await clock.send('Emulation.setTimezoneOverride', { timezoneId: 'Asia/Tokyo' });
  await api('PUT', 'recipes/pay', recipe('shop', 'north'));
  await api('PUT', 'recipes/audit', recipe('shop', 'west'));
  await api('POST', 'schedules', { cron: '0 18 L * *', paused: true, run: { recipe: 'audit', vars: { shop: '<b>west</b>' } } });

  await open();
  await row('audit').getByText('Paused').waitFor();
  await press('New job');
  await page.getByRole('combobox', { name: 'Recipe' }).selectOption('pay');
  const inSixHours = new Date(Date.now() + 6 * 3_600_000).getUTCHours();
  const hour = (number) => `${String(number % 24).padStart(2, '0')}:00`;
  await page.getByLabel('At', { exact: true }).fill(hour(inSixHours));
  await page.getByLabel('Time zone').fill('UTC');
  await page.reload();
  await page.getByLabel('Time zone').press('Enter');
  await job.getByText(`Every day at ${hour(inSixHours)} (UTC)`).waitFor();
  assert.match(await job.locator('time').textContent(), new RegExp(hour(inSixHours + 9)), 'the next time is that of Tokyo');

  await api('PUT', 'recipes/pay', recipe('shop', 'south'));
  await button(job, 'Dry run').click();
  await page.waitForURL(/#\/runs\//);
  await api('GET', `runs/${page.url().split('/').at(-1)}?wait=1m`);
  await press('Jobs');
  await job.getByText('No runs yet').waitFor();
  await button(job, 'Run now').dblclick();
  await job.getByText('Nobody knows whether 1 item was done').waitFor();
  await job.getByRole('link', { name: /^(Needs you|Failed)/ }).waitFor();
  assert.deepEqual(await paid(), ['Ann-north', 'Bob-north']);

  await api('PUT', 'recipes/pay', recipe('branch', 'south'));
  await job.getByText('has no variable "shop"').waitFor();
  await look('jobs');
  await press('Edit the job');
  assert.equal(await page.getByLabel('branch', { exact: true }).inputValue(), 'north');
  await page.getByLabel('Keep the memory').check();
  await look('job-form');
  // Somebody else has edited the job meanwhile. The form says so, and the edit can still be saved.
  const { schedules } = await api('GET', 'schedules');
  await api('PUT', `schedules/${schedules.find(({ run }) => run.recipe === 'pay').id}`, { cron: '0 4 1 1 *' });
  await press('Save');
  await see('It is now: By the timetable 0 4 1 1 *');
  await press('Replace it with my edit');

  await press('Settle this');
  await row('Bob').getByText('In doubt').waitFor();
  await look('memory');
  await button(row('Bob'), 'It was done').press('Enter');
  await row('Bob').getByText('by a person').waitFor();
  await page.getByRole('searchbox').fill('ann');
  await press('Search');
  await see('1 to 1 of 1 item');
  await button(row('Ann'), 'Forget').press('Enter');
  await see('No item was found');
  await page.locator('main :focus').waitFor();

  await press('Jobs');
  await page.getByLabel('Search jobs').fill('PAY north');
  await row('audit').waitFor({ state: 'hidden' });
  await page.reload();
  await button(job, 'Pause').press('Enter');
  await job.getByText('Paused').waitFor();
  assert.equal(await row('audit').count(), 0, 'the search has outlasted the reload');
  await page.route('**/run', (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await button(job, 'Run now').click();
  await job.getByRole('link', { name: /^Passed/ }).waitFor();
  await button(job, 'Run now').click();
  await see('your earlier press had started the run');
  assert.deepEqual(await paid(), ['Ann-north', 'Bob-north', 'Ann-north']);
  await see('none needs attention');

  await button(job, 'Delete').click();
  await job.getByText('No schedule').waitFor();
  await press('Give it a schedule');
  await press('Add the job');
  await page.getByRole('listitem').filter({ hasText: 'Memory: 2 items' }).getByText('Every day at 07:00').waitFor();
});
