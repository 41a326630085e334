// A file of rows is dropped on a recipe, tried, run, mended and given again.
import assert from 'node:assert/strict';
import { Buffer } from 'node:buffer';
import { readFile } from 'node:fs/promises';
import { visit } from './person.js';

const FILE = 'Guests of March\r\n\r\nName;Team\r\nAnn;=1+1\r\nJon;Sales\r\n4.41235E+11;<b>Support</b>\r\n';

await visit(async ({ page, open, look, press, see }) => {
  const row = (line) => page.getByRole('row').filter({ has: page.getByRole('cell', { name: String(line), exact: true }) });
  const chooser = page.getByLabel('Choose a file of rows');
  async function chooseByKeyboard(name, text) {
    const [dialog] = await Promise.all([page.waitForEvent('filechooser'), chooser.press('Enter')]);
    await dialog.setFiles({ name, mimeType: 'text/csv', buffer: Buffer.from(text) });
  }
  page.on('filechooser', () => {}); // from now on, the browser opens no dialog of its own

  await open();
  await page.getByRole('navigation').getByRole('link', { name: 'Recipes' }).click();
  await page.getByText('invite', { exact: true }).click();
  await chooseByKeyboard('large.csv', 'x'.repeat(2 << 20));
  await see('over the limit of 1 MB');

  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new globalThis.DataTransfer();
    transfer.items.add(new globalThis.File([text], 'guests.csv'));
    return transfer;
  }, FILE);
  await chooser.dispatchEvent('drop', { dataTransfer });
  await see('The recipe does not use these columns: Team.');
  await row(6).getByText('shortens a long number').waitFor();
  await press('Dry run');
  await row(4).getByText('Passed').waitFor();
  await row(5).getByText('Passed').waitFor();
  await look('rows-before');

  await page.getByRole('button', { name: 'Run 2 rows' }).dblclick();
  await see('Download the results');
  await page.reload();
  await see('Passed: 1 · Failed: 1 · Not run: 1');
  await look('rows-after');
  const [download] = await Promise.all([page.waitForEvent('download'), press('Download the results')]);
  assert.match(await readFile(await download.path(), 'utf8'), /Name,Team,status.*\nAnn,'=1\+1,passed.*\nJon,Sales,failed/);

  await press('invite');
  await page.getByRole('list', { name: 'Earlier files' }).scrollIntoViewIfNeeded();
  await look('rows-drop');
  await chooseByKeyboard('guests.csv', FILE.replace('Jon', 'John'));
  await row(4).getByText('Skipped').waitFor();
  await row(5).getByText('It asks before it sends').waitFor();
  await look('rows-again');
  await page.getByRole('button', { name: 'Run 1 row' }).press('Enter');
  await row(5).getByText('Needs you').waitFor();
});
