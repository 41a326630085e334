// Opens the links of a retrieval, each in a tab of its own.
const MAX_PDF = 20 << 20;
const THIN = 80; // characters, below which a page may be a shell or a redirect
const MAX_HOPS = 6;

const declineConsent = async (tab) => {
  const declined = (await inFrames(tab, FRAME_BOUND, (frame) => inPage(frame, 'declineConsent'))).includes(true);
  if (declined) await settle(tab);
  return declined;
};

// follow waits out meta and script redirects, and shells that fill in late.
const follow = async (tab) => {
  for (let hop = 0; hop < MAX_HOPS && !tab.download; hop++) {
    await settle(tab);
    await declineConsent(tab);
    const { navigations } = tab;
    const ask = (name) => inPage(tab.page.mainFrame(), name, THIN).catch(ignore);
    const refresh = await ask('refreshesIn');
    const redirects = refresh >= 0 && refresh <= 10_000;
    const thin = async () => tab.status < 400 && !/pdf/.test(tab.type) && ask('mayFillIn');
    if (!redirects && !await thin()) return;
    const deadline = Date.now() + (redirects ? refresh + 1000 : 2500);
    while (navigations === tab.navigations && (redirects || await thin())) {
      if (Date.now() > deadline) return;
      await sleep(50);
    }
  }
};

// The address is the one that the browser ended at, so the fence has passed it.
const fetchPDF = async (url) => {
  const response = await context.request.get(url, { timeout: NAVIGATION_TIMEOUT, maxRedirects: 0 });
  const tooLarge = Number(response.headers()['content-length']) > MAX_PDF;
  const body = tooLarge ? Buffer.alloc(0) : await response.body();
  await response.dispose();
  if (tooLarge || body.length > MAX_PDF) throw new Error(`the file is over the limit of ${MAX_PDF >> 20} MB`);
  if (!body.subarray(0, 1024).includes('%PDF')) throw new Error('it is a file to download, neither a page nor a PDF');
  return { url: response.url(), status: response.status(), pdf: body.toString('base64') };
};

const contentOf = async (tab) => {
  if (tab.download) {
    await tab.download.cancel();
    return fetchPDF(tab.download.url());
  }
  if (/application\/pdf/.test(tab.type) && tab.address === tab.page.url()) return fetchPDF(tab.address);
  return { url: tab.page.url(), status: tab.status, snapshot: await snapshot(tab), html: await tab.page.content() };
};

const visit = async (url) => {
  const tab = Object.assign(await openTab(), { reading: true });
  const read = async () => {
    await goto(tab, url);
    await follow(tab);
    if (tab.page.url().startsWith('chrome-error:')) throw new Error(tab.failure || `HTTP ${tab.status}`);
    return contentOf(tab);
  };
  const page = await within(60_000, read().catch((error) => ({ error: error.message, status: tab.status })));
  return { url, tab: tab.id, fenced: tab.fenced, ...(page || { error: 'it did not load within a minute' }) };
};

ops.visit = async ({ urls }) => ({ pages: await Promise.all(urls.map(visit)) });

ops.content = async () => {
  await declineConsent(current);
  return { pages: [await contentOf(current)] };
};

// release closes the retrieval's tabs, but for one that the model must deal with.
ops.release = async ({ keep }) => {
  await Promise.all(tabs.filter((tab) => tab.reading && tab.id !== keep).map((tab) => tab.page.close()));
  const kept = tabs.find((tab) => tab.id === keep);
  if (kept) current = Object.assign(kept, { reading: false });
  await current.page.bringToFront();
  return {};
};
