// A goal meets a sign-in. The person takes over, signs in, hands back, and saves the run as a recipe.
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import process from 'node:process';
import { visit } from './person.js';

await visit(async ({ page, token, look, press, see }) => {
  async function download(name) {
    const [file] = await Promise.all([page.waitForEvent('download'), press(name)]);
    return readFile(await file.path(), 'utf8');
  }
  await page.goto(`/#token=${token}`);
  await press('New run');
  assert.ok(!page.url().includes(token));
  await page.getByRole('textbox', { name: 'Goal' }).fill('Read the {{list}}');
  await page.getByRole('textbox', { name: 'list', exact: true }).fill('prices');
  await page.getByLabel('Start at').fill(process.argv[2]);
  await page.getByText('More').click();
  await page.getByLabel('Keep a picture').check();
  await look('new-goal');
  await press('Start');

  await see('Please sign in. <img');
  await press('Take over');
  const screen = page.getByRole('textbox', { name: "The run's browser" });
  await screen.click();
  await page.keyboard.type('öpen-sesamx');
  await page.keyboard.press('Backspace');
  await page.keyboard.type('e');
  await look('run-in-hand');
  const before = await page.getByRole('img', { name: "The run's browser" }).getAttribute('src');
  await page.keyboard.press('Enter');
  await page.locator(`.page img:not([src="${before}"])`).waitFor();
  await page.request.get(`${process.argv[2]}/once-signed-in`); // as a person looks whether they are in
  await page.getByLabel('Keep the sign-in').check();
  await screen.press('Shift+Escape');
  await page.keyboard.press('Enter');

  await page.locator('.answer strong', { hasText: 'Two' }).waitFor();
  assert.equal(await page.locator('.answer img, .answer a, td img').count(), 0);
  await page.getByRole('img', { name: 'Task 2' }).waitFor();
  await look('run-data');
  assert.match(await download('Download CSV'), /Tea,4\n.*'=1\+1/);
  assert.match(await download('prices.csv'), /tea,4$/);

  await press('Save as recipe');
  await page.getByRole('textbox', { name: 'Name' }).fill('prices');
  await look('recipe-draft');
  await press('Save');
  await page.getByRole('heading', { name: 'prices' }).waitFor();
  await press('Sign-ins');
  await see('127.0.0.1');
  await look('sign-ins');
});
