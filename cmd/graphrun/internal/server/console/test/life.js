// A person steps into runs: signs in, pays by hand, answers after a kill, steers, and cancels during a click.
import assert from 'node:assert/strict';
import process from 'node:process';
import { setTimeout as sleep } from 'node:timers/promises';
import { visit } from './person.js';

const SITE = process.argv[2];
/** The width of a run's browser, in whose pixels the site places its controls. */
const PAGE_WIDTH = 1280;

await visit(async ({ page, open, api, look, press, see }) => {
  const hands = page.getByRole('textbox', { name: "The run's browser" });
  const list = page.getByRole('listbox');
  const becomes = (status) => page.getByRole('status').filter({ hasText: status }).first().waitFor();
  const show = (run) => page.goto(`/#/runs/${run.run_id}`);
  const start = (path, button, more) => api('POST', 'runs?wait=2m', { recipe: 'press', url: SITE + path, vars: { button }, ...more });

  async function placeAt(y) {
    const scale = (await hands.boundingBox()).width / PAGE_WIDTH;
    return { position: { x: 200 * scale, y: y * scale } };
  }
  async function siteHas(entry) {
    for (let tries = 0; tries < 600; tries++) {
      const record = await (await page.request.get(`${SITE}/record`)).json();
      if (record.includes(entry)) return;
      await sleep(50);
    }
    assert.fail(`the site has not recorded "${entry}"`);
  }
  await open();

  // A run has stopped at a sign-in. Its webhook's address is gone.
  await show(await start('/desk', 'Greet', { webhook: `${SITE}/gone` }));
  await see('Press Take over, sign in there');
  await see('Its webhook was not delivered');
  await page.getByRole('button', { name: 'Cancel', exact: true }).waitFor();
  await look('life-stopped');
  await press('Take over');
  await page.locator('.url', { hasText: '/login' }).waitFor();
  await hands.click({ position: { x: 10, y: 10 } });
  await siteHas('signed in');
  await page.getByLabel('Keep the sign-in').check();
  await press('Hand back');
  await becomes('Passed');
  await press('Sign-ins');
  await see('Renewed');
  await look('life-sign-ins');
  await page.getByRole('button', { name: /^Forget/ }).dblclick();
  await see('No sign-in is kept');

  // Only moving the mouse leaves the question open.
  await show(await start('/bill', 'Pay now'));
  await press('Take over');
  await hands.hover(await placeAt(400));
  await siteHas('saw mouse');
  await press('Hand back');
  await becomes('Needs');

  // The person chooses an account by mouse, then another by keyboard on a phone's width, and pays by hand.
  await press('Take over');
  await hands.click(await placeAt(50));
  await list.waitFor();
  await look('life-select');
  await list.getByRole('option', { name: 'Savings' }).click();
  await siteHas('saw Savings');
  await list.waitFor({ state: 'detached' });
  await page.setViewportSize({ width: 390, height: 780 });
  await page.keyboard.press('Space');
  await list.waitFor();
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await siteHas('saw Card');
  await list.waitFor({ state: 'detached' });
  await press('Zoom');
  await look('life-zoomed');
  await hands.click(await placeAt(170));
  await siteHas('paid from Card');
  await press('Hand back');
  await becomes('Passed');

  // The server is killed while one run's request is held, and a model's run waits for a yes.
  const steered = await api('POST', 'runs?wait=2m', { goal: 'Pay the bill', url: `${SITE}/bill?slow=1` });
  await show(await start('/thing', 'Next'));
  await page.locator('.live').waitFor();
  await page.request.post(`${SITE}/kill`);
  await page.locator('.live').waitFor({ state: 'detached' });
  await page.request.post(`${SITE}/start`);
  await press('Approve');
  await becomes('Passed');

  // The parked approval is steered, and asked again. The run is cancelled while the site has yet to answer the click.
  await show(steered);
  await page.getByRole('img', { name: 'The page on which it asks' }).waitFor();
  await page.getByLabel('Steer the run').fill('be quick');
  await press('Steer');
  await page.locator('.live').waitFor();
  await api('GET', `runs/${steered.run_id}?wait=2m`);
  await press('Approve');
  await siteHas('paid from Giro');
  await press('Cancel');
  await becomes('Cancelled');
  await see('no answer, so it may have been done');
});
