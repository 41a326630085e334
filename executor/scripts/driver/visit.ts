// Reads pages for a retrieval, each link in a tab of its own.
import type { ContentResult, Done, PageContent, ReleaseArgs, VisitArgs, VisitedPage, VisitResult } from '../shared/protocol';
import { failureOf } from './failure';
import { inFrames, inPage } from './frames';
import { snapshot } from './look';
import { goto } from './navigate';
import { fetchPDF } from './pdf';
import { settle } from './settle';
import { current, openTab, select, type Tab, tabs } from './tabs';
import { ignore, sleep, within } from './waiting';

/** The number of characters below which a page may be a shell or a redirect. */
const THIN = 80;
const MOST_HOPS = 6;

export async function visit(_: Tab, { urls }: VisitArgs): Promise<VisitResult> {
  return { pages: await Promise.all(urls.map(visitOne)) };
}

export async function content(tab: Tab): Promise<ContentResult> {
  await declineConsent(tab);
  return { page: await contentOf(tab) };
}

/** Closes the retrieval's tabs, but for one that the model must deal with. */
export async function release(_: Tab, { keep }: ReleaseArgs): Promise<Done> {
  await Promise.all(tabs.filter((tab) => tab.reading && tab.id !== keep).map((tab) => tab.page.close()));
  const kept = tabs.find((tab) => tab.id === keep);
  if (kept) {
    kept.reading = false;
    select(kept);
  }
  await current?.page.bringToFront();
  return {};
}

async function visitOne(url: string): Promise<VisitedPage> {
  const tab = await openTab();
  tab.reading = true;
  const reading = read(tab, url).catch((error) => ({ error: failureOf(error).message, status: tab.response?.status }));
  const page = await within(90_000, reading);
  return { url, tab: tab.id, fenced: tab.fenced, ...(page ?? { error: 'it did not load within 90 seconds' }) };
}

async function read(tab: Tab, url: string) {
  await goto(tab, url);
  await follow(tab);
  if (tab.page.url().startsWith('chrome-error:')) throw new Error(tab.failure ?? `HTTP ${tab.response?.status}`);
  return contentOf(tab);
}

async function declineConsent(tab: Tab): Promise<void> {
  const declined = await inFrames(tab, (frame) => inPage(frame, 'declineConsent'));
  if (declined.includes(true)) await settle(tab);
}

/** Waits out meta and script redirects, and shells that fill in late. */
async function follow(tab: Tab): Promise<void> {
  const isThin = async () => {
    const { status = 0, type = '' } = tab.response ?? {};
    return status < 400 && !type.includes('pdf') && inPage(tab.page.mainFrame(), 'mayFillIn', THIN).catch(ignore);
  };
  for (let hop = 0; hop < MOST_HOPS && !tab.download; hop++) {
    await settle(tab);
    await declineConsent(tab);
    const { navigations } = tab;
    const refresh = (await inPage(tab.page.mainFrame(), 'refreshesIn').catch(ignore)) ?? -1;
    const redirects = refresh >= 0 && refresh <= 10_000;
    if (!redirects && !await isThin()) return;
    const deadline = Date.now() + (redirects ? refresh + 1000 : 2500);
    while (navigations === tab.navigations && (redirects || await isThin())) {
      if (Date.now() > deadline) return;
      await sleep(50);
    }
  }
}

async function contentOf(tab: Tab): Promise<PageContent> {
  const { download, response, page } = tab;
  if (download) {
    await download.cancel();
    return fetchPDF(download.url());
  }
  if (response?.type.includes('application/pdf') && response.address === page.url()) return fetchPDF(response.address);
  const taken = await snapshot(tab);
  return taken.pdf ? { url: page.url(), pdf: taken.pdf } : { url: page.url(), status: response?.status, snapshot: taken, html: await page.content() };
}
