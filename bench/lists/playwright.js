// The floor: a script written for this list. It prints how many items it has read.
const { chromium } = require('playwright-core');

(async () => {
  const browser = await chromium.launch({ executablePath: process.argv[1] });
  const page = await browser.newPage();
  await page.goto(process.argv[2]);
  const items = [];
  for (;;) {
    items.push(...await page.locator('.item').evaluateAll((rows) => rows.map((row) => {
      const link = row.querySelector('.title');
      return { title: link.textContent, state: row.querySelector('.state').textContent, url: link.href };
    })));
    const next = page.getByRole('link', { name: 'Next' });
    if (!await next.count()) break;
    await next.click();
    await page.waitForLoadState('domcontentloaded');
  }
  console.log(String(items.length));
  await browser.close();
})();
