// The demo's recipe is run, approved, edited and scheduled.
import assert from 'node:assert/strict';
import { visit } from './person.js';

await visit(async ({ page, token, look, press, see }) => {
  const section = (name) => page.getByRole('navigation').getByRole('link', { name }).click();
  await page.goto('/#token=wrong');
  await page.getByLabel('Token').fill('also wrong');
  await page.keyboard.press('Enter');
  await see("That is not this server's token.");
  await look('token');
  await page.getByLabel('Token').fill(token);
  await page.keyboard.press('Enter');
  await see('No runs yet');
  await look('runs-empty');

  // By keyboard alone.
  await page.getByRole('link', { name: 'Start a run' }).press('Enter');
  await page.getByLabel('case', { exact: true }).waitFor();
  await look('new-run');
  await page.getByLabel('case', { exact: true }).press('Enter');
  await see('Approve this action?');
  await page.getByRole('img', { name: "The run's browser" }).waitFor();
  await page.getByRole('img', { name: 'The graph, at Tools' }).waitFor();
  await look('run-asks');

  await section('Inbox');
  await page.getByRole('img', { name: 'The page on which it waits' }).waitFor();
  await see('Internal note');
  await look('inbox');
  await press('Approve');
  await see('Nothing waits for you');
  await section('Runs');
  await page.getByRole('link', { name: /Passed/ }).click();
  await see('no model call');
  await look('run-passed');

  await press('Run the recipe again');
  await press('Use other values');
  await page.getByLabel('case', { exact: true }).fill('CASE-4108');
  await press('Start');
  await see('Why it stopped');
  await page.getByRole('img', { name: 'Where it stopped' }).waitFor();
  await look('run-stopped');
  await section('Runs');
  await see('CASE-4107');
  await look('runs');
  await page.getByLabel('Search runs').fill('4108');
  await page.getByText('CASE-4107').waitFor({ state: 'hidden' });
  await page.getByLabel('Status').selectOption('Failed');
  await see('No run fits');

  await section('Recipes');
  await see('Resolve support case {{case}}');
  await look('recipes');
  await page.getByText('resolve-case').click();
  const editor = page.getByLabel("The recipe's YAML");
  const text = await editor.inputValue();
  await editor.fill(text.replace('browser_click', 'browser_clack'));
  await press('Save');
  await see('Line 10');
  assert.match(await page.locator('.marked').textContent(), /browser_clack/);
  await look('recipe-mistake');
  await editor.fill(`# Mended.\n${text}`);
  await press('Save');

  await press('Schedule');
  await page.getByLabel('case', { exact: true }).fill('CASE-4108');
  await look('new-schedule');
  await page.getByLabel('Repeat').selectOption('custom');
  await page.getByRole('textbox', { name: 'Cron' }).fill('@every 2s');
  await press('Add the job');
  await page.getByRole('link', { name: /^Needs you/ }).first().waitFor();
  await look('schedules');
  await press('Delete');
  await see('No jobs yet');

  await page.goto('/#/runs/nothing');
  await see('There is no run "nothing"');
  await page.context().setOffline(true);
  await see('The server does not answer');
});
