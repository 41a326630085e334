// The ops that move between pages and tabs.
import type { Response } from 'playwright-core';
import type { Credentials, Done, FailureKind, NavigateArgs, ResetArgs, ShowArgs, TabsArgs } from '../shared/protocol';
import { session } from './config';
import { Failure, failureOf, failureOfConnection } from './failure';
import { Patience } from './reads';
import { forgetEntered } from './reloaded';
import { settled } from './settle';
import { dropSeed } from './storage';
import { current, openTab, ownTabs, select, type Tab } from './tabs';
import { BOUND, happened, ignore, NAVIGATION_TIMEOUT, sleep, until, within } from './waiting';

/** Opens an address. If the site says to come back later, it waits and does so. */
export async function goto(tab: Tab, url: string): Promise<void> {
  const earlier = tab.response;
  try {
    await gotoOnce(tab, url);
  } catch (error) {
    // An answer with no body is an error to the browser.
    if (tab.response === earlier || !await comeBackLater(tab)) throw error;
    return;
  }
  if (tab.response !== earlier) await comeBackLater(tab);
}

/** Asks for the tab's document again for as long as a 429 or a 503 says when to. It reports whether it asked at all. */
export async function comeBackLater(tab: Tab): Promise<boolean> {
  const patience = new Patience();
  const delayAfter = (response: Tab['response']) => (response?.posted ? undefined : patience.delayAfter(response?.status, response?.retryAfter));
  let delay = delayAfter(tab.response);
  const asks = delay !== undefined;
  while (delay !== undefined && tab.response) {
    const refusal = tab.response;
    await sleep(delay);
    // Only the last address of a chain of redirects was refused. The earlier ones may have done something.
    const failure = await gotoOnce(tab, refusal.address).catch(failureOf);
    delay = tab.response === refusal ? undefined : delayAfter(tab.response);
    if (failure && delay === undefined) throw failure;
  }
  return asks;
}

async function gotoOnce(tab: Tab, url: string): Promise<void> {
  try {
    const response = await tab.page.goto(url, { waitUntil: 'commit', timeout: NAVIGATION_TIMEOUT });
    if (response?.status() === 503 && session.options.clientCertificates) await checkConnection(response);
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
    if (SHOWN_AS_PAGE.includes(failure.kind)) await until(() => tab.page.url().startsWith('chrome-error:'), 500);
    throw failure.kind === 'needsCertificate' && !failure.host ? new Failure(failure.kind, failure.message, new URL(tab.failedAt ?? url).host) : failure;
  }
}

const SHOWN_AS_PAGE: FailureKind[] = ['network', 'httpStatus', 'untrustedSite', 'needsCertificate'];

async function checkConnection(response: Response): Promise<void> {
  const page = await within(BOUND, response.text().catch(ignore));
  const failure = failureOfConnection(page ?? '', new URL(response.url()).host);
  if (failure) throw failure;
}

export async function navigate(tab: Tab, { url, anew }: NavigateArgs): Promise<Done> {
  forgetEntered();
  tab.chooser = undefined;
  if (anew && url.includes('#')) await goto(tab, 'about:blank');
  await goto(tab, url);
  await dropSeed();
  return settled(current);
}

export async function reset(_: Tab, { urls, current: chosen }: ResetArgs): Promise<Done> {
  for (const tab of ownTabs().slice(urls.length)) await tab.page.close();
  for (const [index, url] of urls.entries()) {
    const tab = ownTabs()[index] ?? await openTab();
    await tab.dialog?.dismiss().catch(ignore); // such as the alert that a request has failed
    tab.dialog = undefined;
    select(tab);
    await navigate(tab, { url, anew: true });
  }
  select(ownTabs()[chosen]);
  return settled(current);
}

/** Answers one site's requests for basic authentication. In an address, credentials would break the page's own requests. */
export async function signIn(_: Tab, { username, password, origin }: Credentials): Promise<Done> {
  if (session.standIn) return {}; // it asks for none, and these would take the place of its proxy's
  const forOrigin = { username, password, origin: new URL(origin).origin };
  await session.context.setHTTPCredentials(forOrigin);
  return {};
}

export async function show(tab: Tab, { html }: ShowArgs): Promise<Done> {
  await goto(tab, 'about:blank');
  await tab.page.setContent(html);
  return settled(tab);
}

export async function back(tab: Tab): Promise<Done> {
  const from = tab.page.url();
  const response = await tab.page.goBack({ waitUntil: 'domcontentloaded', timeout: NAVIGATION_TIMEOUT });
  if (!response && from === tab.page.url()) throw new Error('this tab has no earlier page');
  return settled(current);
}

export async function manageTabs(tab: Tab, { action, index, url }: TabsArgs): Promise<Done> {
  const chosen = index === undefined ? tab : ownTabs()[index];
  if (!chosen) throw new Error(`there is no tab ${index}: they are numbered from 0 to ${ownTabs().length - 1}`);
  if (action === 'close') await chosen.page.close();
  if (action === 'select') {
    select(chosen);
    await chosen.page.bringToFront();
  }
  const shown = action === 'new' || !current ? await openTab() : current;
  select(shown);
  return url ? navigate(shown, { url }) : settled(shown);
}
