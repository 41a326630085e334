// The driver lives in the Playwright MCP server, and gets only data from Go.
// It works in tabs of its own: the server's current tab stays blank, so that a
// dialog or a hanging request never holds up the server's replies.
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const ignore = () => {};
const ops = {};

const tabs = [];
let current = null;
let nextTabId = 1;
let events = [];
const saving = new Set();
const savedNames = new Set();

// Waiters recheck their condition whenever the browser reports something.
const waiters = new Set();
const notify = () => waiters.forEach((check) => check());
const until = (holds, ms) => new Promise((resolve) => {
  const end = (result) => { waiters.delete(check); clearTimeout(timer); resolve(result); };
  const check = () => holds() && end(true);
  const timer = setTimeout(end, ms, false);
  waiters.add(check);
  check();
});
const emit = (kind, text) => { events.push({ kind, text }); notify(); };
const happened = (kind) => events.some((e) => e.kind === kind);

// within gives up on a promise after ms, with undefined.
const within = (ms, promise) => {
  let timer;
  promise.catch(ignore);
  return Promise.race([promise, new Promise((resolve) => { timer = setTimeout(resolve, ms); })]).finally(() => clearTimeout(timer));
};

// inPage calls one of the page script's functions. Element handles may be among the arguments.
const inPage = (frame, name, ...args) => frame.evaluate(([name, args]) => window[Symbol.for('graphrun')]?.[name](...args), [name, args]);

const save = (download) => {
  const name = download.suggestedFilename().replace(/[/\\:]|^\.+/g, '_') || 'download';
  let free = name;
  for (let n = 2; savedNames.has(free) || config.taken.includes(free); n++) free = name.replace(/(\.[^.]*)?$/, `-${n}$1`);
  savedNames.add(free);
  const job = download.saveAs(`${config.downloadDir}/${free}`)
    .then(() => emit('download', free), (error) => emit('note', `the download of ${name} failed: ${error.message}`))
    .finally(() => { saving.delete(job); notify(); });
  saving.add(job);
  emit('downloading', name);
};

const adopt = (page, opener) => {
  const tab = { id: nextTabId++, page, opener, loading: new Set(), status: 0, navigations: 0 };
  tabs.push(tab);
  page.title = async () => ''; // the server asks every tab for it on every reply, and waits for a busy one
  // The server would write the page's console and downloads into its own files, and keep every request.
  for (const event of ['console', 'pageerror', 'download', 'dialog', 'filechooser', 'request', 'response', 'requestfailed']) page.removeAllListeners(event);
  const done = (request) => { tab.loading.delete(request); notify(); };
  page.on('request', (request) => {
    if (/^(document|script|stylesheet)$/.test(request.resourceType())) tab.loading.add(request);
    if (request.isNavigationRequest()) tab.navigations++;
    notify();
  });
  page.on('requestfinished', done);
  page.on('requestfailed', (request) => {
    if (request.isNavigationRequest() && request.frame() === page.mainFrame()) tab.failure = request.failure()?.errorText;
    done(request);
  });
  page.on('response', (response) => {
    const request = response.request();
    if (!request.isNavigationRequest() || request.frame() !== page.mainFrame()) return;
    Object.assign(tab, { status: response.status(), type: response.headers()['content-type'] || '', address: response.url(), failure: undefined });
    Object.assign(tab, { posted: request.method() !== 'GET', redirected: !!request.redirectedFrom() });
  });
  page.on('framenavigated', notify);
  page.on('dialog', (dialog) => {
    if (dialog.type() === 'beforeunload') return dialog.accept().catch(ignore);
    if (tab.reading) return dialog.dismiss().catch(ignore);
    tab.dialog = dialog;
    notify();
  });
  page.on('dialogclosed', () => { tab.dialog = null; notify(); });
  page.on('filechooser', (chooser) => { tab.chooser = chooser; notify(); });
  page.on('download', (download) => {
    if (!tab.reading) return save(download);
    tab.download = download;
    notify();
  });
  page.on('popup', (popup) => {
    if (tab.reading) return popup.close().catch(ignore);
    current = adopt(popup, tab);
    current.ready = prepare(current).catch(ignore);
    emit('tab', '');
  });
  page.on('crash', () => { tab.crashed = true; notify(); });
  page.on('close', () => {
    tabs.splice(tabs.indexOf(tab), 1);
    if (current === tab) {
      current = tabs.includes(opener) ? opener : tabs.findLast((t) => !t.reading);
      emit('closed', '');
    }
    notify();
  });
  return tab;
};

const prepare = async (tab) => {
  const { page } = tab;
  // In someone else's browser, our script is for our own tabs alone.
  if (config.guest) await Promise.all([page.addInitScript(config.pageScript), page.evaluate(config.pageScript)]);
  if (!config.blockMedia && !config.fence) return;
  const session = await context.newCDPSession(page);
  if (config.blockMedia) await blockMedia(session);
  if (config.fence) await fenceTab(tab, session);
};

const blockMedia = async (session) => {
  session.on('Fetch.requestPaused', ({ requestId }) => session.send('Fetch.failRequest', { requestId, errorReason: 'BlockedByClient' }).catch(ignore));
  await session.send('Fetch.enable', { patterns: ['Image', 'Font', 'Media'].map((resourceType) => ({ resourceType })) });
};

const openTab = async () => {
  const tab = adopt(await context.newPage(), current);
  await prepare(tab);
  return tab;
};

const ownTabs = () => tabs.filter((tab) => !tab.reading);

ops.tabs = async ({ action, index, url }) => {
  const chosen = index === undefined ? current : ownTabs()[index];
  if (!chosen) throw new Error(`there is no tab ${index}: they are numbered from 0 to ${ownTabs().length - 1}`);
  if (action === 'close') await chosen.page.close();
  if (action === 'select') await (current = chosen).page.bringToFront();
  if (action === 'new' || !current) current = await openTab();
  return url ? ops.navigate({ url }) : settle(current);
};

// run carries out one op. A dialog ends it early, since a page with an open
// dialog answers nothing; `live` then tells the op not to go on.
const run = async (name, args) => {
  if (current?.crashed) {
    await current.page.close().catch(ignore);
    emit('note', 'the tab crashed');
  }
  if (name !== 'close') await (current ||= await openTab()).ready;
  const open = tabs.length;
  const turn = { over: false };
  const reply = {};
  if (!current?.dialog || /^(dialog|tabs|close|storage)$/.test(name)) {
    const shown = current?.dialog;
    const work = ops[name](args, () => !turn.over).then((result) => { reply.result = result; }, (error) => { reply.error = String(error.message); })
      .finally(() => { turn.over = true; notify(); });
    await Promise.race([work, until(() => turn.over || (current?.dialog && current.dialog !== shown), 600_000)]);
    turn.over = true;
  }
  // A browser that died looks like a tab that closed, but fails this.
  if (name !== 'close' && (reply.error || tabs.length < open)) await context.cookies('http://graphrun.invalid');
  const { dialog, chooser, page, status, posted, redirected } = current || {};
  return {
    ...reply,
    events: events.splice(0),
    url: page?.url(),
    status,
    posted,
    redirected,
    tabs: ownTabs().map((tab) => ({ url: tab.page.url(), current: tab === current })),
    dialog: dialog ? { type: dialog.type(), message: dialog.message() } : undefined,
    chooser: !!chooser,
  };
};
