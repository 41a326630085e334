// A person at the console. Go's tests start the server, and name it and the browser in variables.
import assert from 'node:assert/strict';
import process from 'node:process';
import { chromium } from 'playwright-core';

const { BROWSER, CONSOLE, TOKEN, PICTURES } = process.env;
const DESK = { width: 1280, height: 800 };
const PHONE = { width: 360, height: 740 };

/** Does the steps, and fails if the console has thrown, run a page's text or asked another host. */
export async function visit(steps) {
  const browser = await chromium.launch({ executablePath: BROWSER });
  const page = await browser.newPage({ viewport: DESK, baseURL: CONSOLE, reducedMotion: 'reduce' });
  page.setDefaultTimeout(30_000);
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => message.text().includes('Content Security Policy') && faults.push(message.text()));
  page.on('request', (request) => !request.url().replace('blob:', '').startsWith(CONSOLE) && faults.push(request.url()));
  page.on('dialog', (dialog) => (dialog.type() === 'alert' ? faults.push(dialog.message()) : dialog.accept()));

  /** Checks that a screen fits a phone, and that each of its controls has a name. */
  async function look(name) {
    assert.doesNotMatch(await page.locator('body').ariaSnapshot(), /- (button|link|textbox|searchbox|combobox|checkbox|img)(:| \[|$)/m, name);
    for (const [size, colorScheme, suffix] of [[PHONE, 'dark', '-phone'], [DESK, 'light', '']]) {
      await page.setViewportSize(size);
      await page.emulateMedia({ colorScheme });
      assert.equal(await page.locator('html').evaluate((root) => root.scrollWidth), size.width, `${name} is too wide`);
      if (PICTURES) await page.screenshot({ path: `${PICTURES}/${name}${suffix}.png` });
    }
  }
  const press = (name) => page.getByRole('button', { name, exact: true }).or(page.getByRole('link', { name, exact: true })).first().click();
  const see = (text) => page.getByText(text).first().waitFor();

  try {
    await steps({ page, token: TOKEN, look, press, see });
    assert.deepEqual(faults, []);
  } catch (error) {
    process.stderr.write(await page.locator('body').ariaSnapshot());
    throw error;
  } finally {
    await browser.close();
  }
}
