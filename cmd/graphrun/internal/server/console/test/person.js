// A person at the console. Go's tests start the server, and name it and the browser in variables.
import assert from 'node:assert/strict';
import process from 'node:process';
import { chromium } from 'playwright-core';

const { BROWSER, CONSOLE, TOKEN, PICTURES } = process.env;
const DESK = { width: 1280, height: 800 };
const SIZES = [{ width: 390, height: 780 }, { width: 600, height: 800 }, DESK];
const NAMELESS_CONTROL = /- (button|link|textbox|searchbox|combobox|checkbox|img)(:| \[|$)/m;
/** A text field that is narrower than this many pixels shows too little of what is typed. */
const NARROWEST_FIELD = 80;

/** Does the steps, and fails if the console has thrown, run a page's text or asked another host. */
export async function visit(steps) {
  const browser = await chromium.launch({ executablePath: BROWSER });
  const context = await browser.newContext({ viewport: DESK, baseURL: CONSOLE, reducedMotion: 'reduce' });
  context.setDefaultTimeout(30_000);
  const page = await context.newPage();
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => message.text().includes('Content Security Policy') && faults.push(message.text()));
  page.on('request', (request) => !request.url().replace('blob:', '').startsWith(CONSOLE) && faults.push(request.url()));
  page.on('dialog', (dialog) => (dialog.type() === 'alert' ? faults.push(dialog.message()) : dialog.accept()));

  const look = (name) => lookAt(page, name);
  const open = () => page.goto(`/#token=${TOKEN}`);
  const press = (name) => page.getByRole('button', { name, exact: true }).or(page.getByRole('link', { name, exact: true })).first().click();
  const see = (text) => page.getByText(text).first().waitFor();

  try {
    await steps({ page, token: TOKEN, open, look, press, see, api });
    assert.deepEqual(faults, []);
  } catch (error) {
    process.stderr.write(await page.locator('body').ariaSnapshot());
    throw error;
  } finally {
    await browser.close();
  }
}

/** Checks that each control of a screen has a name, and that the screen fits each width in both themes. */
async function lookAt(page, name) {
  assert.doesNotMatch(await page.locator('body').ariaSnapshot(), NAMELESS_CONTROL, name);
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme });
    for (const size of SIZES) {
      await page.setViewportSize(size);
      const view = `${name}-${size.width}-${colorScheme}`;
      if (PICTURES) await page.screenshot({ path: `${PICTURES}/${view}.png`, fullPage: true });
      const { pageWidth, fieldWidths } = await page.locator('html').evaluate(measure);
      assert.equal(pageWidth, size.width, `${view} is too wide`);
      assert.ok(Math.min(...fieldWidths) >= NARROWEST_FIELD, `${view} has a field that is too narrow`);
    }
  }
}

function measure(root) {
  const fields = [...root.querySelectorAll('input')].filter((field) => ['text', 'search', 'url'].includes(field.type) && field.checkVisibility());
  return { pageWidth: root.scrollWidth, fieldWidths: fields.map((field) => field.offsetWidth) };
}

/** Asks the API as another client would, to set a scene or to see what the server holds. Text is sent as it is. */
async function api(method, path, body) {
  const response = await globalThis.fetch(`${CONSOLE}/v1/${path}`, {
    method,
    headers: { Authorization: `Bearer ${TOKEN}` },
    body: typeof body === 'object' ? JSON.stringify(body) : body,
  });
  const text = await response.text();
  assert.ok(response.ok, `${method} ${path}: ${text}`);
  return text && response.headers.get('Content-Type').includes('json') ? JSON.parse(text) : text;
}
