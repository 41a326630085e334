// Presses are safe to repeat, forms keep what was typed, and the console outlasts outages and many tabs.
/* global document, sessionStorage, localStorage */
import assert from 'node:assert/strict';
import process from 'node:process';
import { visit } from './person.js';

const bank = process.argv[2];
const paid = async () => (await globalThis.fetch(`${bank}/paid`)).json();
const payRecipe = (who) => `version: 3
goal: Pay {{who}}
url: ${bank}/pay?to={{who}}&with={{password}}
vars: {who: ${who}, password: ''}
steps:
  - {tool: browser_click, target: button "Pay", risky: true}
checks: [Payment sent]
`;

await visit(async ({ page, open, api, look, press, see }) => {
  const section = (name) => page.getByRole('navigation').getByRole('link', { name }).click();
  const focused = (locator) => locator.and(page.locator(':focus')).waitFor();
  const who = page.getByLabel('who', { exact: true });
  await api('PUT', 'recipes/pay', payRecipe('Ann'));
  await open();

  // The keyboard starts at the heading, and the skip link leads past the bar.
  await see('No runs yet');
  await section('Inbox');
  await focused(page.getByRole('heading', { name: 'Inbox', exact: true }));
  await section('Runs');
  await focused(page.getByRole('heading', { name: 'Runs', exact: true }));
  await page.getByRole('link', { name: 'Skip to the content' }).press('Enter');
  await page.keyboard.press('Tab');
  await focused(page.getByLabel('Search runs'));

  // A page that is opened while the server is down fills in by itself.
  await page.context().setOffline(true);
  await press('New run');
  await see('The server does not answer');
  await page.context().setOffline(false);
  await who.waitFor();
  await page.getByText('The server does not answer').waitFor({ state: 'hidden' });

  // The form outlasts another screen and a reload, but its password and its notices' addresses do not outlast the reload.
  await page.getByLabel('password').fill('hunter2');
  await page.getByText('More').click();
  await page.getByLabel('Notify').fill('slack://hunter2');
  await page.getByLabel('Job').fill('invoices');
  await page.getByLabel('Limit').fill('3');
  await page.getByLabel('Time zone').fill('Asia/Tokyo');
  await look('new-run-more');

  // A mistake in a field that is folded away is brought into view.
  await page.getByLabel('Webhook').fill('no address');
  await page.getByText('More').click();
  await press('Start');
  await focused(page.getByLabel('Webhook'));
  await page.getByLabel('Webhook').clear();
  assert.doesNotMatch(await page.evaluate(() => JSON.stringify([sessionStorage, localStorage])), /hunter2/);
  await section('Inbox');
  await press('New run');
  assert.equal(await page.getByLabel('password').inputValue(), 'hunter2');
  await page.reload();
  await press('Start');
  await focused(page.getByLabel('password'));
  await page.getByLabel('password').fill('hunter2');
  assert.equal(await page.getByLabel('Job').inputValue(), 'invoices');

  // The default is edited behind the form, and the first reply is lost. One run starts, for the name that was shown.
  await api('PUT', 'recipes/pay', payRecipe('Zoe'));
  let sent;
  await page.route('**/v1/runs', async (route) => {
    sent = route.request().postDataJSON();
    await route.fetch();
    await route.abort();
  }, { times: 1 });
  await page.getByRole('button', { name: 'Start' }).press('Enter');
  await see('Your last press got no answer');
  await focused(page.getByRole('button', { name: 'Start' }));
  await page.keyboard.press('Enter');
  await see('Approve this action?');
  assert.deepEqual([sent.job, sent.limit, sent.timezone], ['invoices', 3, 'Asia/Tokyo']);
  const { runs } = await api('GET', 'runs');
  assert.deepEqual(runs.map((run) => run.goal), ['Pay Ann']);

  // Eight tabs follow a run that has not ended, and each of them loads.
  const tabs = [];
  for (let i = 0; i < 7; i++) {
    tabs.push(await page.context().newPage());
    await tabs[i].goto(page.url());
    await tabs[i].getByRole('list', { name: 'Tasks' }).waitFor();
  }
  for (const tab of tabs) await tab.close();

  // Approve is double-clicked, and clicked once more. The next card stays where it was, and only Ann is paid.
  const bob = await api('POST', 'runs?wait=2m', { recipe: 'pay', vars: { who: 'Bob' } });
  await section('Inbox');
  const approve = (name) => page.getByRole('article', { name }).getByRole('button', { name: 'Approve' });
  await approve('Pay Bob').waitFor();
  const place = await approve('Pay Ann').boundingBox();
  const placeOfBob = await approve('Pay Bob').boundingBox();
  const answering = page.waitForRequest('**/answer');
  await approve('Pay Ann').dblclick();
  assert.equal((await answering).postDataJSON().key, runs[0].question.key);
  await see('Approved');
  assert.equal((await api('GET', `runs/${runs[0].run_id}?wait=2m`)).status, 'passed');
  await page.waitForFunction(() => document.title.startsWith('(1)'));
  await page.mouse.click(place.x + 5, place.y + 5);
  assert.deepEqual(await approve('Pay Bob').boundingBox(), placeOfBob);
  await look('inbox-answered');
  assert.deepEqual(await paid(), ['Ann']);
  assert.equal((await api('GET', `runs/${bob.run_id}`)).status, 'needs_human_review');

  // Back from a run leads to the list as it was filtered.
  await section('Runs');
  await page.getByLabel('Search runs').fill('Ann');
  await page.getByLabel('Status').selectOption('Passed');
  await page.getByText('Pay Bob').waitFor({ state: 'hidden' });
  await page.getByRole('link', { name: /Pay Ann/ }).click();
  await page.getByRole('list', { name: 'Tasks' }).waitFor();
  await page.goBack();
  assert.equal(await page.getByLabel('Search runs').inputValue(), 'Ann');
  assert.equal(await page.getByLabel('Status').inputValue(), 'passed');
  await section('Runs');
  await see('Pay Bob');
  await look('runs');

  await page.goto('/#/new?recipe=pay&dry_run=1');
  assert.ok(await page.getByLabel('Dry run').isChecked());
});
