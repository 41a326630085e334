// The ops that change something.
const NAVIGATION_TIMEOUT = 30_000;
const ACTION_TIMEOUT = 2000; // for an element to be enabled, still and uncovered

const goto = async (tab, url) => {
  try {
    await tab.page.goto(url, { waitUntil: 'commit', timeout: NAVIGATION_TIMEOUT });
    // A script that never arrives must not hold up a page that can be read.
    await tab.page.waitForLoadState('domcontentloaded', { timeout: 10_000 }).catch(ignore);
  } catch (error) {
    if (/Download is starting/.test(error.message)) await until(() => happened('downloading') || tab.download, BOUND);
    else if (!/interrupted by another navigation/.test(error.message)) {
      // The browser's error page would otherwise cut the next navigation short.
      await until(() => tab.page.url().startsWith('chrome-error:'), /net::ERR_(?!ABORTED)/.test(error.message) ? 500 : 0);
      throw error;
    }
  }
};

// inEpoch carries out an action that aims at no element.
const inEpoch = (act) => async (args, live) => {
  const tab = current;
  const { navigations } = tab;
  await inFrames(tab, FRAME_BOUND, (frame) => inPage(frame, 'begin'));
  await act(tab, args);
  return live() ? settle(tab, { navigations }) : {};
};

ops.navigate = async ({ url }) => {
  current.chooser = null;
  await goto(current, url);
  await dropSeed();
  return settle(current);
};
ops.show = async ({ html }) => {
  await goto(current, 'about:blank');
  await current.page.setContent(html);
  return settle(current);
};
ops.back = async () => {
  const from = current.page.url();
  const response = await current.page.goBack({ waitUntil: 'domcontentloaded', timeout: NAVIGATION_TIMEOUT });
  if (!response && from === current.page.url()) throw new Error('this tab has no earlier page');
  return settle(current);
};
const press = async ({ page }, { key, times }) => {
  for (let i = 0; i < times; i++) await page.keyboard.press(key);
};
ops.press = inEpoch(press);
ops.mouse = inEpoch(async ({ page }, { x, y, toX, toY, click }) => {
  if (click) return page.mouse.click(x, y);
  await page.mouse.move(x, y);
  if (toX === undefined) return;
  await page.mouse.down();
  await page.mouse.move(toX, toY, { steps: 8 });
  await page.mouse.up();
});
ops.dialog = async ({ accept, promptText }) => {
  const tab = current;
  const { dialog, navigations } = tab;
  if (!dialog) throw new Error('no dialog of the browser is open; a dialog within the page is answered by clicking its buttons');
  tab.dialog = null;
  await (accept ? dialog.accept(promptText) : dialog.dismiss());
  return settle(tab, { navigations, frame: tab.armed, options: {} });
};
ops.upload = inEpoch(async (tab, { paths }) => {
  const { chooser } = tab;
  if (!chooser) throw new Error('no file chooser is open: click the upload control first');
  tab.chooser = null;
  if (paths.length) await chooser.setFiles(paths);
});

const handleOf = (ref) => (ref ? current.page.$(`aria-ref=${ref}`).catch(() => null) : null);

// The source goes to the page as text; nothing of it runs in the server.
ops.evaluate = async ({ source }, live) => {
  let value;
  const result = await inEpoch(async ({ page }) => {
    value = await within(30_000, page.evaluate(`(async (f) => JSON.stringify(await (typeof f === 'function' ? f() : f)))((${source}\n))`));
  })({}, live);
  return { ...result, text: value };
};

// inspect says what a click or a key would set off: on ref, at a point, or where the focus is.
ops.inspect = async ({ ref, x, y, enter }) => {
  if (ref) {
    const el = await handleOf(ref);
    const found = el && await inPage(await el.ownerFrame(), 'hitBy', { el, enter }).then((hit) => ({ hit }), ignore);
    el?.dispose().catch(ignore);
    return found || { stale: true };
  }
  for (let frame = current.page.mainFrame(), point = { x, y }; ;) {
    const hit = await inPage(frame, 'hitBy', { ...point, enter });
    if (!hit?.frame) return { hit };
    const owner = await frame.evaluateHandle((args) => window[Symbol.for('graphrun')].elementAt(args), point);
    frame = await owner.asElement().contentFrame();
    point = hit.frame;
  }
};

// scopeOf returns the element that bounds an op, or null for the whole page.
const scopeOf = async (ref) => {
  const el = await handleOf(ref);
  if (ref && !el) throw new Error('the target was redrawn just now: try again');
  return el;
};
ops.scroll = async ({ ref, direction, byScreen }) => {
  const el = await scopeOf(ref);
  const moved = await inPage(el ? await el.ownerFrame() : current.page.mainFrame(), 'scroll', el, direction, byScreen);
  return { ...await settle(current), moved };
};
const selectIn = async (el, text) => {
  const error = await inPage(el ? await el.ownerFrame() : current.page.mainFrame(), 'selectText', el, text);
  if (error) throw new Error(error);
};
ops.selectText = inEpoch(async (_, { ref, text }) => selectIn(await scopeOf(ref), text));
ops.table = async ({ ref }) => {
  const el = await handleOf(ref);
  return el ? { table: await inPage(await el.ownerFrame(), 'table', el) } : { stale: true };
};

const chooseOptions = (options, wanted) => wanted.map((want) => {
  const fold = (text) => text.replace(/\s+/g, ' ').trim().toLowerCase();
  const index = [(o) => o.label === want, (o) => o.value === want, (o) => fold(o.label) === fold(want)]
    .map((matches) => options.findIndex(matches)).find((i) => i >= 0);
  if (index === undefined) throw new Error(`it has no option ${JSON.stringify(want)}; it has ${options.slice(0, 30).map((o) => JSON.stringify(o.label)).join(', ')}`);
  return { index };
});

// dropPoint is the middle of the target. A sortable list gives an item the
// place of its like only once it is past that one's middle.
const dropPoint = (from, to) => {
  const alike = from && Math.abs(from.width - to.width) < 2 && Math.abs(from.height - to.height) < 2;
  const along = (axis, size) => to[axis] + to[size] * (0.5 + (alike ? Math.sign(Math.round(to[axis] - from[axis])) / 4 : 0));
  return { x: along('x', 'width'), y: along('y', 'height') };
};

// Keys go to whatever has the focus, so none is sent unless that is the element, or the editor around it.
const needFocus = async (el) => {
  const has = await el.evaluate((target) => target.matches(':focus-within') || (target.isContentEditable && !!target.closest('[contenteditable]:focus')));
  if (!has) throw new Error('it takes no keys');
};

// Each action gets the element, the call, and what the page said of the element.
const timing = { timeout: ACTION_TIMEOUT, noWaitAfter: true };
const actions = {
  async click(el, { checked, doubleClick, button, modifiers }, was) {
    if (checked !== undefined && was.checked === undefined) throw new Error('it is not a box that can be ticked');
    if (checked !== undefined && checked === was.checked) return;
    await el.click({ ...timing, force: was.covered, button, modifiers, clickCount: doubleClick ? 2 : 1 });
  },
  async type(el, { text, slowly, oldText }, was) {
    if (was.options) return actions.select(el, { values: [text] }, was);
    if (oldText) {
      await el.waitForElementState('editable', timing);
      await selectIn(el, oldText);
      await needFocus(el);
      return text ? current.page.keyboard.insertText(text) : current.page.keyboard.press('Delete');
    }
    await el.fill(slowly ? '' : text, timing);
    if (slowly) await current.page.keyboard.type(text);
  },
  async select(el, { values }, was) {
    if (!was.options) throw new Error('it is not a native select: click it, then click the option');
    const chosen = chooseOptions(was.options, values);
    await el.selectOption(chosen, timing);
    return chosen.map(({ index }) => was.options[index].label).join(', ');
  },
  hover: (el) => el.hover(timing),
  async press(el, keys) {
    await el.focus();
    await needFocus(el);
    await press(current, keys);
  },
  async drag(el, { toRef, byX, byY }) {
    const to = await handleOf(toRef);
    if (!to) throw new Error('not attached');
    await el.hover(timing);
    const { mouse } = current.page;
    await mouse.down();
    try {
      await to.scrollIntoViewIfNeeded(timing);
      const { x, y } = dropPoint(await el.boundingBox(), await to.boundingBox());
      await mouse.move(x + byX, y + byY, { steps: 12 });
    } finally {
      await mouse.up();
    }
  },
};

// explain turns Playwright's log of a failed action into its cause.
const explain = async (error, el) => {
  if (/intercepts pointer events/.test(error.message)) {
    const cover = await el.evaluate((target) => {
      const box = target.getBoundingClientRect();
      let top = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
      while (top?.parentElement && !top.parentElement.contains(target)) top = top.parentElement;
      return top && (top.innerText?.replace(/\s+/g, ' ').trim().slice(0, 160) || top.title || `<${top.localName} id="${top.id}" class="${top.className}">`);
    }).catch(ignore);
    return `it is covered by ${JSON.stringify(cover || 'another element')}: close that first`;
  }
  const state = error.message.match(/element is (not (?:enabled|visible|stable|editable)|outside of the viewport)/g)?.at(-1);
  return state ? state.replace('element', 'it').replace('not enabled', 'disabled') : error.message;
};

// act does one thing to one element. It reports `stale`, having done nothing,
// if the page has moved on from the snapshot in which the element was matched.
ops.act = async (call, live) => {
  const tab = current;
  const { navigations } = tab;
  const [el, scope] = await Promise.all([handleOf(call.ref), handleOf(call.lenient && call.scopeRef)]);
  if (!el) return { stale: true };
  try {
    const frame = /^f/.test(call.ref) && tab.page.frames().length > 1 ? await el.ownerFrame() : tab.page.mainFrame();
    const arm = (within) => inPage(frame, 'arm', el, within, call.versions, call.lenient, call.secret);
    const was = await arm(scope).catch(() => arm(null)).catch(ignore); // the scope may lie in an outer frame
    if (!was || was.stale) return { stale: true };
    Object.assign(tab, { armed: frame, chooser: null });
    let chosen;
    try {
      chosen = await actions[call.action](el, call, was);
    } catch (error) {
      // Closing its own tab is an effect of the action, not a failure.
      if (tab.page.isClosed()) return settle(current);
      if (!live()) return {};
      const ended = await inPage(frame, 'disarm', 0, {}).catch(ignore);
      // Only what the page never got may be tried again.
      if (/not attached/.test(error.message)) return ended?.delivered ? settle(tab, { navigations }) : { stale: true };
      throw new Error(await explain(error, el));
    }
    if (!live()) return {};
    const result = await settle(tab, { navigations, frame, options: { leave: call.leave, filled: call.action === 'type' && !call.slowly, clicked: call.action === 'click' } });
    // The next call would ask for this snapshot first; a round trip is spared.
    if (call.lookAfter && !result.blocked && live() && !sameVersions(call.versions, result.versions)) result.snapshot = await snapshot(current).catch(ignore);
    return { ...result, stale: result.blocked, was: { ...was, options: undefined }, chosen: typeof chosen === 'string' ? chosen : undefined };
  } finally {
    for (const handle of [el, scope]) handle?.dispose().catch(ignore);
  }
};
