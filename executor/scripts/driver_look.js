// Settling and snapshots.
const BOUND = 5000; // the longest wait for a call's effects
const FRAME_BOUND = 1500; // for a frame that does not answer
const MAX_ELEMENTS = 200_000;

const framesOf = (tab) => tab.page.frames().filter((frame) => frame === tab.page.mainFrame() || frame.url());
const inFrames = (tab, ms, call) => Promise.all(framesOf(tab).map((frame) => within(frame.parentFrame() ? ms : 60_000, call(frame).catch(ignore))));

// settle waits for what the last call set off, following it into a new document
// or tab. `ending` is the page function that ends the call in its own frame.
const settle = async (tab, ending = {}) => {
  const deadline = Date.now() + BOUND;
  const left = () => Math.max(0, deadline - Date.now());
  const result = { versions: [], unanswered: false };
  const navigations = ending.navigations ?? tab.navigations;
  for (let round = 0; tab && !tab.dialog; round++) {
    const seen = tab.navigations;
    const calms = await Promise.all(framesOf(tab).map((frame) => {
      const own = round === 0 && frame === ending.frame;
      const bound = own || !frame.parentFrame() ? left() : Math.min(left(), FRAME_BOUND);
      return within(bound + 200, (own ? inPage(frame, 'disarm', bound, ending.options) : inPage(frame, 'rest', bound)).catch(() => ({ lost: true })))
        .then((calm) => { if (own) Object.assign(result, { blocked: calm?.blocked, state: calm?.state }); return calm || {}; });
    }));
    const expects = (what) => calms.some((calm) => calm.expected?.[what]);
    if (expects('navigation')) await until(() => tab.navigations > navigations, Math.min(left(), 500));
    if (expects('tab')) await until(() => happened('tab') || happened('downloading') || happened('fenced'), left());
    if (expects('download')) await until(() => happened('downloading') || happened('fenced'), left());
    if (expects('chooser')) await until(() => tab.chooser, 1000);
    const wasLoading = tab.loading.size > 0;
    const loaded = await until(() => !tab.loading.size || tab.page.isClosed(), left());
    // A download is a navigation that the browser gives up.
    if (tab.failure === 'net::ERR_ABORTED' && tab.navigations > navigations) await until(() => happened('downloading') || happened('fenced') || tab.download, 300);
    result.versions = calms.map((calm) => calm.version).filter(Boolean);
    result.unanswered = !loaded || calms.some((calm) => calm.unanswered);
    const moved = !tab.reading && current !== tab;
    if (!left() || !(moved || wasLoading || seen !== tab.navigations || calms.some((calm) => calm.lost))) break;
    if (moved) await (tab = current)?.ready;
    await tab?.page.waitForLoadState('domcontentloaded', { timeout: left() + 1 }).catch(ignore);
  }
  tab?.loading.clear();
  await until(() => !saving.size, 60_000);
  return result;
};

const STATES = ['checked', 'disabled', 'expanded', 'invalid', 'pressed', 'selected'];
const FIELD = /^(textbox|searchbox|combobox|spinbutton|slider)$/;
const WRAPPER = /^(generic|cell|paragraph|group)$/; // these may share a control's place

const absolute = (url, base) => {
  try {
    return new URL(url, base).href;
  } catch {
    return url;
  }
};

// flatten lists Playwright's tree in document order, with values as they are and passwords masked.
const flatten = (nodes, depth, frame, out) => {
  for (const node of nodes) {
    if (typeof node === 'string' || node.role === 'text') {
      out.push({ depth, role: 'text', name: node.text ?? node });
      continue;
    }
    let children = node.children || (node.text ? [node.text] : []);
    const { role, name, ref, level, placeholder } = node;
    const flat = { depth, role, name, ref, level, placeholder, pointer: node.cursor === 'pointer' || undefined };
    const states = STATES.filter((state) => node[state]).map((state) => (node[state] === 'mixed' ? 'mixed' : state));
    const traits = frame.traits.get(Object.values(node.box || {}).join()) || {};
    if (traits.pointer && role === 'generic') flat.pointer = true;
    if (traits.states && (flat.pointer || !WRAPPER.test(role))) states.unshift(...traits.states);
    if (states.length) flat.states = [...new Set(states)];
    if (role === 'textbox' && traits.value) flat.value = traits.value;
    if (node.url !== undefined) flat.url = absolute(node.url, frame.base);
    if (FIELD.test(role) && children.length === 1 && typeof children[0] === 'string') {
      flat.value = frame.values.get(children[0]) ?? children[0];
      children = [];
    }
    if (role === 'iframe') flat.url = frame.inner?.get(ref)?.url;
    out.push(flat);
    flatten(children, depth + 1, frame.inner?.get(ref) || frame, out);
  }
  return out;
};

const iframeRefs = (nodes) => nodes.flatMap((node) => (node.role === 'iframe' && node.ref ? [node.ref] : []).concat(node.children ? iframeRefs(node.children) : []));

const snapshotOnce = async (tab) => {
  const frames = framesOf(tab);
  const marks = await inFrames(tab, FRAME_BOUND, (frame) => inPage(frame, 'annotate', MAX_ELEMENTS));
  try {
    const tooMany = marks.find((mark) => mark?.tooMany)?.tooMany;
    if (tooMany) throw new Error(`the page has ${tooMany} elements, over the limit of ${MAX_ELEMENTS}: open a filtered or paged version of it`);
    const tree = await tab.page.ariaSnapshotJSON({ mode: 'ai', boxes: marks.some((mark) => mark?.traits.length), timeout: 45_000 });
    const values = new Map(marks.flatMap((mark) => mark?.values || []));
    const top = { base: marks[0]?.base || tab.page.url(), values, traits: new Map(marks[0]?.traits), inner: new Map() };
    // Links in a frame are relative to that frame.
    await Promise.all((frames.length > 1 ? iframeRefs(tree) : []).map(async (ref) => {
      const frame = await within(FRAME_BOUND, tab.page.$(`aria-ref=${ref}`).then((el) => el?.contentFrame()).catch(ignore));
      const mark = marks[frames.indexOf(frame)];
      top.inner.set(ref, { ...top, url: frame?.url(), base: mark?.base || top.base, traits: new Map(mark?.traits) });
    }));
    return { url: tab.page.url(), title: marks[0]?.title, password: marks.some((mark) => mark?.asksPassword), nodes: flatten(tree, 0, top, []), versions: marks.map((mark) => mark?.version).filter(Boolean) };
  } finally {
    inFrames(tab, FRAME_BOUND, (frame) => inPage(frame, 'restore')); // whatever is sent next queues behind it
  }
};

const snapshot = async (tab) => {
  const navigations = tab.navigations;
  try {
    return await snapshotOnce(tab);
  } catch (error) {
    if (navigations === tab.navigations && !/context was destroyed|navigat/i.test(error.message)) throw error;
    await settle(tab);
    return snapshotOnce(tab);
  }
};

const sameVersions = (a, b) => a?.length > 0 && a.join() === b.join();

// look takes a snapshot once the page has left the given versions. If it stays
// at them for `wait` ms, it takes one only `always`.
ops.look = async ({ versions, wait = 0, always }) => {
  for (const deadline = Date.now() + wait; versions; await sleep(25)) {
    const now = await inFrames(current, FRAME_BOUND, (frame) => inPage(frame, 'version'));
    if (!sameVersions(versions, now.filter(Boolean))) break;
    if (Date.now() < deadline) continue;
    if (always) break;
    return {};
  }
  return { snapshot: await snapshot(current) };
};

ops.screenshot = async ({ values }) => {
  const mask = framesOf(current).flatMap((frame) => [frame.locator('[data-graphrun-secret]'), ...values.map((value) => frame.getByText(value))]);
  const image = await current.page.screenshot({ type: 'jpeg', quality: 70, scale: 'css', timeout: 15_000, mask: values.length ? mask : [] });
  return { image: image.toString('base64') };
};
