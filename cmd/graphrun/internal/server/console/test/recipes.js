// A recipe is read, edited in two tabs, proven, deleted and restored, and a model's repair of another one is accepted.
import assert from 'node:assert/strict';
import { visit } from './person.js';

const LOOP = `version: 3
goal: Close the stale tickets of {{who}}
url: https://example.org/tickets
vars: {who: Ann, day: Monday}
steps:
  - {tool: read_table, target: {role: table, name: Tickets}, as: tickets}
  - for_each: tickets
    when: item.Owner == who
    steps:
      - tool: browser_click
        target: {role: button, name: Close, context: ['{{item.Title}}']}
        did: {sends: ['POST /t/{id}/close']}
      - check: {text: Closed}
  - {tool: browser_click, target: button "Export", optional: true}
checks: ['Thanks, {{who}}']
`;

await visit(async ({ page, token, api, look, press, see }) => {
  const editorIn = (tab) => tab.getByLabel("The recipe's YAML");
  const editor = editorIn(page);
  const seeExactly = (text, within = page) => within.getByText(text, { exact: true }).first().waitFor();
  const cursorIsAt = (line) => page.waitForFunction((wanted) => {
    const { value, selectionStart } = globalThis.document.activeElement;
    return value?.slice(0, selectionStart).split('\n').length === wanted;
  }, line);
  const proof = page.getByRole('region', { name: 'Proof' });
  await page.goto(`/#token=${token}`);
  await press('Recipes');

  // A new recipe is checked as it is typed, and a step leads to its line.
  await press('Write a recipe');
  await page.getByRole('textbox', { name: 'Name' }).fill('close-tickets');
  await editor.fill(LOOP.replace('role: button', 'role: buton').replace("{{who}}']", "{{who}']"));
  await see('Line 11: step 3: there is no role "buton"');
  await see('Line 15: the braces of {{who} do not pair');
  await press('Save');
  await cursorIsAt(11);
  await look('recipe-mistakes');
  await editor.fill(LOOP);
  await page.reload();
  await press('Save');
  await seeExactly('Saved');
  await see('No step uses {{day}}');
  await page.getByRole('listitem').filter({ hasText: 'For each of tickets' }).getByRole('button', { name: /Click the button "Close"/ }).press('Enter');
  await cursorIsAt(10);
  await look('recipe');

  // A save says which job it breaks.
  await api('POST', 'schedules', { cron: '@yearly', run: { recipe: 'close-tickets', vars: { who: 'Bob' } } });
  await editor.fill(LOOP.replaceAll('who', 'owner'));
  await press('Save');
  await page.getByRole('alert').getByRole('link', { name: 'Go to the jobs' }).waitFor();

  // An edit outlasts another screen and a reload, and a verdict belongs to one text.
  await page.goto('/#/recipes/fitting');
  await seeExactly('fitting');
  const first = await editor.inputValue();
  await press('Prove it');
  await seeExactly('Proven', proof);
  const mine = first.replace('text: Ann', 'text: Bob');
  await editor.fill(mine);
  await seeExactly('Not proven', proof);
  await press('Recipes');
  await see('A repair waits');
  await seeExactly('Proven');
  await look('recipes');
  await page.goBack();
  await page.reload();
  await see('Not saved yet');
  assert.equal(await editor.inputValue(), mine);
  await press('Prove it');
  await seeExactly('Disproven', proof);

  // Another tab saves first.
  const other = await page.context().newPage();
  await other.goto(`/#token=${token}`);
  await other.getByRole('link', { name: 'Recipes' }).click();
  await other.getByText('fitting', { exact: true }).click();
  await editorIn(other).fill(`# From the other tab.\n${first}`);
  await other.getByRole('button', { name: 'Save', exact: true }).click();
  await seeExactly('Saved', other);
  await see('has been changed since you began your edit');
  await page.getByRole('deletion').getByText('# From the other tab.').waitFor();
  await page.getByRole('region', { name: 'The saved text' }).getByText('# From the other tab.').waitFor();
  assert.equal(await editor.inputValue(), mine);
  await look('recipe-stale');
  await editorIn(other).fill(`# An old draft.\n${first}`);
  await press('Replace it with my edit');
  await seeExactly('Saved');

  // The other tab's draft outlasts a delete, and does not pass for the recipe that is restored.
  await press('Delete');
  await other.getByText('has been deleted since you began your edit').waitFor();
  await page.getByRole('link', { name: /fitting.*Can be restored/ }).click();
  await press('Compare version 1');
  await page.getByRole('insertion').getByText('text: Ann').waitFor();
  await look('recipe-deleted');
  await press('Restore version 1');
  await seeExactly('Proven', proof);
  await other.reload();
  await other.getByText('has been changed since you began your edit').waitFor();
  assert.match(await editorIn(other).inputValue(), /An old draft/);
  await other.close();

  await page.goto('/#/recipes/outdated');
  await press('Show the repair');
  await page.getByRole('insertion').getByText('Click the button "Save"').waitFor();
  await page.getByRole('group', { name: 'How the file changes' }).waitFor();
  assert.match(await editor.inputValue(), /name: Keep/);
  await look('recipe-repair');
  await press('Accept the repair');
  await seeExactly('Proven', proof);
  await page.getByRole('region', { name: 'Repair' }).waitFor({ state: 'hidden' });
});
