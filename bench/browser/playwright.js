// The floor: a script written for these pages, which knows what to wait for.
const { chromium } = require('playwright-core');

(async () => {
  const browser = await chromium.launch({ executablePath: process.argv[1] });
  const page = await browser.newPage();
  for (const scenario of JSON.parse(require('fs').readFileSync(0, 'utf8'))) {
    await page.goto(scenario.url);
    for (const { role, name, text } of scenario.pages.flat()) {
      const element = page.getByRole(role, { name, exact: true });
      if (text) await element.fill(text);
      else await element.click();
      if (name.startsWith('Add ')) await page.waitForFunction((id) => log.includes(id), name.slice(4));
      if (name === 'Continue') await page.waitForLoadState('domcontentloaded');
    }
  }
  await browser.close();
})();
