// Runs in every frame before the page's own scripts. It counts changes to the
// document, and tracks the requests and short timers that a call sets off, so
// that a call can wait for its own effects and for nothing else.
const native = {
  setTimeout: setTimeout.bind(window),
  clearTimeout: clearTimeout.bind(window),
};
const nextTask = () => new Promise((resolve) => {
  const channel = new MessageChannel();
  channel.port1.onmessage = () => resolve();
  channel.port2.postMessage(0);
});

// Changes. Each gets a version; a node whose words were replaced, and all its
// ancestors, remember the version at which that happened.
const documentId = Math.random().toString(36).slice(2);
const rewritten = new WeakMap();
const renumbered = new WeakMap();
const tickCounts = new WeakMap();
let version = 0;

const parentOf = (node) => node.parentNode || node.host;
const stamp = (map, node) => {
  for (; node && map.get(node) !== version; node = parentOf(node)) map.set(node, version);
};
const textOf = (nodes) => Array.from(nodes, (node) => node.textContent).join('');
const noteText = (node, was, is) => {
  if (was === is || !was.trim()) return;
  if (was.replace(/\d+/g, '') !== is.replace(/\d+/g, '')) return stamp(rewritten, node);
  tickCounts.set(node, (tickCounts.get(node) || 0) + 1);
  stamp(tickCounts.get(node) > 2 ? renumbered : rewritten, node);
};
const record = (records) => {
  for (const r of records) {
    // Frameworks write these back on every keystroke.
    if (r.attributeName && (/^(name|value|data-graphrun-secret)$/.test(r.attributeName) || r.oldValue === r.target.getAttribute(r.attributeName))) continue;
    version++;
    if (r.type === 'characterData') noteText(r.target.parentNode || r.target, r.oldValue, r.target.data);
    else if (r.removedNodes.length) noteText(r.target, textOf(r.removedNodes), textOf(r.addedNodes));
    else if (/^(aria-label|title|alt|href)$/.test(r.attributeName)) noteText(r.target, r.oldValue || '', r.target.getAttribute(r.attributeName) || '');
  }
};
const observer = new MutationObserver(record);
const observe = (root) => observer.observe(root, {
  subtree: true, childList: true, attributes: true, attributeOldValue: true, characterData: true, characterDataOldValue: true,
});
const currentVersion = () => (record(observer.takeRecords()), version);
observe(document);

// wrap replaces a built-in by a proxy, which keeps its name and its look of native code.
const wrap = (owner, name, around) => {
  if (owner?.[name]) owner[name] = new Proxy(owner[name], { apply: around });
};
wrap(Element.prototype, 'attachShadow', (attach, self, args) => {
  const root = Reflect.apply(attach, self, args);
  observe(root);
  return root;
});
// A value set by script changes no node, but changes what a row says.
for (const type of [HTMLInputElement, HTMLTextAreaElement, HTMLSelectElement]) {
  for (const name of ['value', 'checked']) {
    const property = Object.getOwnPropertyDescriptor(type.prototype, name);
    if (!property) continue;
    Object.defineProperty(type.prototype, name, {
      ...property,
      set(value) {
        const was = property.get.call(this);
        property.set.call(this, value);
        if (was === property.get.call(this)) return;
        version++;
        if (name === 'value' && was) stamp(rewritten, this);
      },
    });
  }
}

// Work. Each call begins an epoch. Work counts if it descends from the current
// epoch; what descends from an interval or an earlier epoch is background.
const BACKGROUND = { epoch: -1, waited: 0 };
const pending = new Set();
let epoch = 0;
let cause = null; // set while a tracked callback and its microtasks run
let onIdle = () => {};
let aroundBackground = (run) => run();

const beginEpoch = () => {
  epoch++;
  cause = null;
  pending.clear();
};
const enter = (origin) => {
  const mine = (cause = { ...origin });
  nextTask().then(() => { if (cause === mine) cause = null; });
};
// track registers work that ends after delay, or at no known time.
const track = (delay = 0, background = false) => {
  const parent = cause || { epoch, waited: 0 };
  const work = { epoch: parent.epoch, waited: parent.waited + delay, request: !delay };
  // Timers set while a page loads are mostly carousels and trackers.
  const [longest, chain] = epoch ? [1000, 1200] : [500, 600];
  if (background || work.epoch !== epoch || delay > longest || work.waited > chain) return BACKGROUND;
  pending.add(work);
  return work;
};
const finish = (work) => {
  if (pending.delete(work) && !pending.size) onIdle();
};
const resume = (work, callback, self, args) => {
  enter({ ...work, callback });
  const run = () => Reflect.apply(callback, self, args);
  try {
    return work.epoch === epoch ? run() : aroundBackground(run);
  } finally {
    finish(work);
  }
};
const trackPromise = (start) => {
  const work = track();
  const end = () => { enter(work); finish(work); };
  // The page gets the derived promise, so an unhandled rejection stays unhandled.
  return start().then((value) => (end(), value), (error) => { end(); throw error; });
};
addEventListener('pointerdown', () => { cause = null; }, true);
for (const type of ['click', 'keydown', 'input', 'change']) addEventListener(type, (e) => { if (e.isTrusted) cause = null; }, true);

const timers = new Map();
const schedule = (delayOf, kind) => (original, self, [callback, ...rest]) => {
  if (typeof callback !== 'function') return original.call(window, callback, ...rest);
  // A callback that schedules itself again is a loop, as an interval is.
  const work = track(delayOf(rest), kind === 'interval' || cause?.callback === callback);
  const id = original.call(window, function (...args) {
    timers.delete(key);
    return resume(work, callback, this, args);
  }, ...rest);
  const key = (kind === 'frame' ? 'frame' : 'timer') + id;
  if (work !== BACKGROUND) timers.set(key, work);
  return id;
};
const cancel = (kind) => (original, self, [id]) => {
  finish(timers.get(kind + id));
  timers.delete(kind + id);
  return original.call(window, id);
};
wrap(window, 'setTimeout', schedule(([delay]) => Math.max(1, Number(delay) || 0), 'timeout'));
wrap(window, 'setInterval', schedule(() => 1, 'interval'));
wrap(window, 'requestAnimationFrame', schedule(() => 60, 'frame'));
wrap(window, 'clearTimeout', cancel('timer'));
wrap(window, 'clearInterval', cancel('timer'));
wrap(window, 'cancelAnimationFrame', cancel('frame'));
wrap(window, 'fetch', (fetch, self, args) => trackPromise(() => Reflect.apply(fetch, window, args)));
for (const name of ['json', 'text', 'blob', 'arrayBuffer', 'formData']) {
  wrap(Response.prototype, name, (read, self, args) => trackPromise(() => Reflect.apply(read, self, args)));
}
wrap(XMLHttpRequest.prototype, 'send', (send, self, args) => {
  const work = track();
  self.addEventListener('readystatechange', () => enter(work), true);
  self.addEventListener('loadend', () => finish(work), { once: true });
  try {
    return Reflect.apply(send, self, args);
  } catch (error) {
    finish(work);
    throw error;
  }
});
// A message has no reply of its own, so the next one counts as such, if it comes soon.
wrap(WebSocket.prototype, 'send', (send, self, args) => {
  const work = track(300);
  self.addEventListener('message', () => finish(work), { once: true });
  native.setTimeout(() => finish(work), 300);
  return Reflect.apply(send, self, args);
});

// What the browser is about to do, which the driver hears of only later.
let expected = {};
window.navigation?.addEventListener('navigate', (e) => {
  if (e.downloadRequest !== null) expected.download = true;
  else if (!e.destination.sameDocument && /^https?:/.test(e.destination.url)) expected.navigation = e;
});
wrap(window, 'open', (open, self, args) => {
  const opened = Reflect.apply(open, window, args);
  if (opened && !/^_(self|top|parent)$/.test(args[1])) expected.tab = true;
  return opened;
});
addEventListener('click', (e) => {
  const link = e.composedPath().find((node) => node.localName === 'a' && node.href);
  if (link?.hasAttribute('download') || link?.target === '_blank') expected.link = { e, download: link.hasAttribute('download') };
}, true);
addEventListener('click', (e) => { if (e.composedPath()[0].type === 'file') expected.chooser = true; }, true);
addEventListener('submit', (e) => { expected.form = e; }, true);

// rest resolves once the epoch's work is done and the document has stopped changing.
const rest = async (bound) => {
  const deadline = performance.now() + bound;
  for (let restless = 0; performance.now() < deadline;) {
    if (pending.size) {
      await new Promise((resolve) => {
        const timer = native.setTimeout(resolve, deadline - performance.now());
        onIdle = () => { native.clearTimeout(timer); resolve(); };
      });
    }
    const before = currentVersion();
    await nextTask();
    await nextTask();
    if (!pending.size && (before === currentVersion() || ++restless > 50)) break;
  }
  const { link, form, navigation, ...flags } = expected;
  expected = {};
  if (link && !link.e.defaultPrevented) flags[link.download ? 'download' : 'tab'] = true;
  if (navigation && !navigation.defaultPrevented) flags.navigation = true;
  if (form && !form.defaultPrevented && form.target.getAttribute('method') !== 'dialog') {
    flags[form.target.getAttribute('target') === '_blank' ? 'tab' : 'navigation'] = true;
  }
  const unanswered = [...pending].some((work) => work.request);
  pending.clear();
  epoch++;
  return { version: `${documentId}:${version}`, expected: flags, unanswered };
};

Object.assign(api, { rest, begin: beginEpoch, version: () => `${documentId}:${currentVersion()}` });
