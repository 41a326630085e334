// The ops that move between pages and tabs.
import { session } from './config';
import { failureOf } from './failure';
import { settle } from './settle';
import { dropSeed } from './storage';
import { current, openTab, ownTabs, select, type Tab } from './tabs';
import { BOUND, happened, ignore, NAVIGATION_TIMEOUT, until } from './waiting';

export interface Credentials {
  username: string;
  password: string;
  origin: string;
}

export async function goto(tab: Tab, url: string): Promise<void> {
  try {
    await tab.page.goto(url, { waitUntil: 'commit', timeout: NAVIGATION_TIMEOUT });
    // A script that never arrives must not hold up a page that can be read.
    await tab.page.waitForLoadState('domcontentloaded', { timeout: 10_000 }).catch(ignore);
  } catch (error) {
    const failure = failureOf(error);
    if (failure.kind === 'superseded') return;
    if (failure.kind === 'download') {
      await until(() => happened('downloading') || tab.download, BOUND);
      return;
    }
    // The browser's error page would otherwise cut the next navigation short.
    if (failure.kind === 'network' || failure.kind === 'httpStatus') await until(() => tab.page.url().startsWith('chrome-error:'), 500);
    throw failure;
  }
}

export async function navigate(tab: Tab, { url }: { url: string }) {
  tab.chooser = undefined;
  await goto(tab, url);
  await dropSeed();
  return settle(current);
}

/** Answers one site's requests for basic authentication. In an address, credentials would break the page's own requests. */
export async function signIn(_: Tab, { username, password, origin }: Credentials) {
  const forOrigin = { username, password, origin: new URL(origin).origin };
  await session.context.setHTTPCredentials(forOrigin);
  return {};
}

export async function show(tab: Tab, { html }: { html: string }) {
  await goto(tab, 'about:blank');
  await tab.page.setContent(html);
  return settle(tab);
}

export async function back(tab: Tab) {
  const from = tab.page.url();
  const response = await tab.page.goBack({ waitUntil: 'domcontentloaded', timeout: NAVIGATION_TIMEOUT });
  if (!response && from === tab.page.url()) throw new Error('this tab has no earlier page');
  return settle(current);
}

export async function manageTabs(tab: Tab, { action, index, url }: { action: string; index?: number; url?: string }) {
  const chosen = index === undefined ? tab : ownTabs()[index];
  if (!chosen) throw new Error(`there is no tab ${index}: they are numbered from 0 to ${ownTabs().length - 1}`);
  if (action === 'close') await chosen.page.close();
  if (action === 'select') {
    select(chosen);
    await chosen.page.bringToFront();
  }
  const shown = action === 'new' || !current ? await openTab() : current;
  select(shown);
  return url ? navigate(shown, { url }) : settle(shown);
}
