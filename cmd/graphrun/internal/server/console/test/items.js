// A dry run is made real, and its failed items are tried again. The site is console_items_test.go's.
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import process from 'node:process';
import { visit } from './person.js';

const site = process.argv[2];
const recipe = (team, note) => `version: 3
goal: Close the stale tickets of {{team}}
url: ${site}/tickets
vars: {team: ${team}}
steps:
  - {tool: read_table, args: {target: table}, as: tickets}
  - for_each: tickets
    when: item.State == "stale"
    steps:
      - {tool: browser_type, target: label "Note", args: {text: '${note} by {{team}}'}}
      - {tool: browser_click, target: 'button "Close" in "{{item.Title}}"'}
`;

await visit(async ({ page, open, api, look, press, see }) => {
  const items = page.getByRole('region', { name: 'Items' });
  const row = (text) => items.getByRole('row').filter({ hasText: text });
  const chip = (name) => items.getByRole('button', { name });
  const tellSite = (news) => globalThis.fetch(`${site}/${news}`);

  await api('PUT', 'recipes/close', recipe('Sales', 'Closed'));
  const dry = await api('POST', 'runs?wait=2m', { recipe: 'close', dry_run: true });
  assert.equal(dry.status, 'passed', dry.reason);
  await open();
  await page.goto(`/#/runs/${dry.run_id}`);
  await row('Printer jams').getByText('Closed by Sales').waitFor();
  await chip('All').click();
  await press('Next');
  await row('Question 30').waitFor();
  await chip('Would change 3').click();
  await row('Question 30').waitFor({ state: 'hidden' });
  await look('run-dry');
  await page.getByText('Its last tasks').click();
  await page.getByRole('img', { name: 'Held by the dry run' }).first().waitFor();
  assert.equal(await page.getByRole('img', { name: 'Failed', exact: true }).count(), 0, 'a held step has not failed');

  // The page does not know of this edit yet, so the server must refuse.
  await api('PUT', 'recipes/close', recipe('Sales', 'Deleted'));
  await press('Run it for real');
  await see('The recipe has changed since this dry run');
  await api('DELETE', 'recipes/close');
  await page.reload();
  await see('this dry run cannot be made real');
  await api('PUT', 'recipes/close', recipe('Sales', 'Closed'));
  await tellSite('new-ticket');
  await page.reload();
  await page.getByRole('button', { name: 'Run it for real' }).dblclick();

  await see('2 of 61 items were not done');
  await row('VPN drops').getByRole('img').waitFor();
  await row('Mail bounces').getByRole('img').waitFor();
  assert.equal(await page.getByText('HTTP 409').count(), 2, 'each reason is shown once');
  await look('run-items');
  const saved = page.waitForEvent('download');
  await press('Download these as CSV');
  assert.match(await readFile(await (await saved).path(), 'utf8'), /^status,reason,.*\n(failed,.*409.*\n){2}$/);
  await chip('All').focus();
  await page.keyboard.press('Enter');
  await page.getByLabel('Search items').fill('screen');
  await row('Screen flickers').getByText('Not run').waitFor();

  // The site and the recipe are mended, and the recipe gets another default.
  await tellSite('unlock');
  await api('PUT', 'recipes/close', recipe('Legal', 'Solved'));
  await press('Try the failed items again'); // the page still says that the recipe has not changed
  await see('The recipe has changed since this run');
  await page.reload();
  assert.equal(await page.getByLabel('Search items').inputValue(), 'screen');
  assert.ok(await page.getByLabel('Use it as it is now').isChecked());
  await press('Try the failed items again');
  await see('left 1 other item alone');

  await press('Run the recipe again');
  await page.getByRole('definition').getByText('Sales', { exact: true }).waitFor();
  await look('run-again');
  await press('Start');
  await chip('Done 1').waitFor();
  assert.equal((await api('GET', 'runs')).runs.length, 4);

  // A run with no loop is tried again from its start, with the mended recipe.
  const counting = (total) => `{version: 3, goal: Count, url: '${site}/tickets', answer: 'There are {{len(tickets)}}.',
    steps: [{tool: read_table, args: {target: table}, as: tickets}, {check: {expr: 'len(tickets) == ${total}'}}]}`;
  await api('PUT', 'recipes/count', counting(1));
  const failed = await api('POST', 'runs?wait=2m', { recipe: 'count' });
  await api('PUT', 'recipes/count', counting(57));
  await page.goto(`/#/runs/${failed.run_id}`);
  await page.getByRole('img', { name: 'Failed' }).waitFor();
  await look('run-failed');
  await press('Try again');
  await see('There are 57.');
});
