// The start and the end of a session, and its cookies and storage.
const origins = new Map((config.storage?.origins || []).map((entry) => [entry.origin, entry]));

// Session storage belongs to a tab, so a script puts it into the first page that we open.
let seed = null;
const dropSeed = async () => {
  await seed?.dispose();
  seed = null;
};

const restore = async () => {
  const cookies = config.storage.cookies || [];
  if (config.guest || !origins.size) await context.addCookies(cookies);
  else await context.setStorageState({ cookies, origins: [...origins.values()].map(({ sessionStorage, ...entry }) => ({ localStorage: [], ...entry })) });
  seed = await current.page.addInitScript((entries) => {
    const items = entries.find((entry) => entry.origin === location.origin)?.sessionStorage;
    if (items && !sessionStorage.length) items.forEach(({ name, value }) => sessionStorage.setItem(name, value));
  }, [...origins.values()].map(({ origin, sessionStorage }) => ({ origin, sessionStorage })));
};

// Playwright's own storageState would open a page for every site visited.
ops.storage = async () => {
  const read = () => {
    const items = (storage) => Object.keys(storage).map((name) => ({ name, value: storage.getItem(name) }));
    return { origin: location.origin, localStorage: items(localStorage), sessionStorage: items(sessionStorage) };
  };
  const readable = ownTabs().filter((tab) => !tab.dialog && /^http/.test(tab.page.url()));
  const [cookies, ...entries] = await Promise.all([context.cookies(), ...readable.map((tab) => within(FRAME_BOUND, tab.page.evaluate(read).catch(ignore)))]);
  for (const entry of entries.filter(Boolean)) origins.set(entry.origin, { ...origins.get(entry.origin), ...entry });
  return { storage: { cookies, origins: [...origins.values()] } };
};

const start = async () => {
  if (config.nested) context = await context.browser().newContext(config.options);
  if (!config.guest) {
    blank.title = async () => ''; // asked for on every reply
    await context.addInitScript(config.pageScript);
  }
  current = await openTab();
  if (config.storage) await restore();
  if (config.fence) await putUpFence();
  (blank.context().graphrun ||= {})[config.id] = run;
  return true;
};

ops.close = async () => {
  delete blank.context().graphrun[config.id];
  await fence?.detach();
  await (config.nested ? context.close() : Promise.all(tabs.map((tab) => tab.page.close())));
  if (config.attached) await blank.close();
  return {};
};
