// Marks, for the time of a snapshot, what the accessibility tree would miss:
// elements that are clickable only by a listener, and icons with no name.
const listening = new WeakSet();
wrap(EventTarget.prototype, 'addEventListener', (add, self, args) => {
  if (self instanceof Element && /^(click|dblclick|mousedown|mouseup|pointerdown|pointerup|dragstart|drop|contextmenu)$/.test(args[0])) listening.add(self);
  return Reflect.apply(add, self, args);
});

const CONTROL = 'a[href], button, input, select, textarea, summary, label, [contenteditable], [role=button], [role=link], [role=option], [role=tab], [role^=menuitem], [role=checkbox], [role=radio], [role=switch]';
const ROLELESS = /^(span|div|i|b|u|a|svg|img|font|small)$/;
const FILLER = /^(icons?|ico|btn|button|fa[srlb]?|bi|mdi|glyphicon|material|symbols|outlined?|solid|regular|svg|png|gif|jpe?g|webp|img|images?|ui|js|lucide|sm|md|lg|xs|xl|px|py|flex|inline|text|[a-z]|\d+)$/i;

const allElements = (root, found = []) => {
  for (const el of root.querySelectorAll('*')) {
    found.push(el);
    if (el.shadowRoot) allElements(el.shadowRoot, found);
  }
  return found;
};

const isNamed = (el) => /[\p{L}\p{N}]/u.test(el.textContent) || el.matches('[aria-label], [aria-labelledby], [title]')
  || el.labels?.length || el.querySelector('[alt]:not([alt=""]), [aria-label]') || el.alt || (el.localName === 'input' && el.value);

// iconHint gathers the words that a developer gave an icon: class, file or test id.
const iconHint = (el) => {
  const words = [...el.querySelectorAll('*')].slice(0, 4).concat(el).flatMap((part) => [
    ...['title', 'data-icon', 'data-action', 'data-tooltip', 'data-testid', 'name', 'class', 'id'].map((name) => part.getAttribute(name)),
    (part.getAttribute('src') || (part.localName === 'use' && part.href.baseVal) || '').replace(/^data:.*|^.*[/#]|\?.*/g, ''),
  ]).join(' ').replace(/([a-z])([A-Z])/g, '$1 $2').split(/[^\p{L}\p{N}]+/u);
  const hint = [...new Set(words.filter((word) => word && !FILLER.test(word)).map((word) => word.toLowerCase()))].slice(0, 4);
  return hint.length ? [el.textContent.trim(), 'icon:', ...hint].join(' ').trim() : '';
};

let undo = [];
const setForNow = (el, name, value) => {
  const was = el.getAttribute(name);
  undo.push(() => (was === null ? el.removeAttribute(name) : el.setAttribute(name, was)));
  el.setAttribute(name, value);
};
const pointerSheet = new CSSStyleSheet();
pointerSheet.replaceSync('[data-graphrun-pointer] { cursor: pointer !important } [data-graphrun-disabled] { pointer-events: auto !important }'
  + ' [data-graphrun-icon] { min-width: 1px; min-height: 1px } [data-graphrun-parked] { visibility: hidden !important }');
const styleForNow = (el, attribute) => {
  const root = el.getRootNode();
  if (!root.adoptedStyleSheets.includes(pointerSheet)) root.adoptedStyleSheets.push(pointerSheet);
  setForNow(el, attribute, '');
};

const markClickable = (el) => {
  const simple = !el.querySelector(CONTROL) && el.textContent.length < 200;
  if (simple && ROLELESS.test(el.localName) && !el.hasAttribute('role') && !el.querySelector('div, p, li, tr, h1, h2, h3, h4')) {
    setForNow(el, 'role', 'button');
  } else if (simple || el.matches('tr, li') && el.textContent.length < 600) {
    styleForNow(el, 'data-graphrun-pointer');
  }
};

// A listener on a list usually serves its items.
const clickableParts = (el) => {
  const items = [...(el.tBodies?.[0] || el).children];
  const isSeries = items.length > 1 && items.every((item) => item.localName === items[0].localName && item.textContent.trim());
  if (el.querySelector(CONTROL) && !el.matches('tr, li')) return [];
  return isSeries && (el.matches('ul, ol, table, tbody') || items.length > 2 && !el.matches('tr') && items.every((item) => item.className === items[0].className)) ? items : [el];
};

const hasOwnPointer = (el) => ROLELESS.test(el.localName) && el.localName !== 'div' && el.parentElement
  && getComputedStyle(el).cursor === 'pointer' && getComputedStyle(el.parentElement).cursor !== 'pointer';

const isHandle = (el) => /^(div|span)$/.test(el.localName) && !el.firstChild && /resize$|^(move|grab)$/.test(getComputedStyle(el).cursor);

// An icon has no size, and so no ref, until its picture has come.
const awaitsPicture = (el) => !el.firstChild && !el.offsetWidth && getComputedStyle(el).content.startsWith('url(');

// A closed popup is often parked beyond the page's edge, where the tree still lists it.
const isParked = (el) => {
  if (el.getAttribute('aria-hidden') !== 'true' || !el.querySelector(CONTROL)) return false;
  const { right, bottom } = el.getBoundingClientRect();
  return Math.min(right + scrollX, bottom + scrollY) < -innerWidth && getComputedStyle(el).direction === 'ltr';
};

// overlay finds a notice that covers the page and does not say that it is a dialog.
const overlay = () => {
  let found = null;
  for (let el = document.elementFromPoint(innerWidth / 2, innerHeight / 2); el && el !== document.body; el = el.parentElement) {
    if (getComputedStyle(el).position === 'fixed') found = el;
  }
  const DIALOG = 'dialog, [role$=dialog]';
  const isNotice = found?.localName === 'div' && !found.hasAttribute('role') && !found.closest(DIALOG) && !found.querySelector(`${DIALOG}, main, nav`)
    && found.querySelector('button, iframe') && found.innerText.length < Math.min(3000, document.body.innerText.length / 2);
  return isNotice ? found : null;
};

const annotate = (limit) => {
  const elements = allElements(document);
  if (elements.length > limit) return { tooMany: elements.length };
  const seen = api.version();
  // Styles are read before anything is written, so that they are computed once.
  const clickable = elements.filter((el) => el !== document.body && el !== document.documentElement
    && (listening.has(el) || el.onclick || el.onmousedown || el.ondblclick || el.getAttribute('draggable') === 'true' || hasOwnPointer(el) || isHandle(el)) && !el.closest(CONTROL));
  const notice = overlay();
  const parked = elements.filter(isParked);
  const parts = new Set(clickable.flatMap(clickableParts));
  const described = describe(elements, parts);
  clickable.filter(awaitsPicture).forEach((el) => styleForNow(el, 'data-graphrun-icon'));
  parked.forEach((el) => styleForNow(el, 'data-graphrun-parked'));
  if (notice) setForNow(notice, 'role', 'dialog');
  parts.forEach(markClickable);
  for (const el of elements) {
    // What takes no pointer gets no ref, but a plan must be able to aim at a button that it will enable.
    if (el.matches(':disabled, [aria-disabled=true]')) styleForNow(el, 'data-graphrun-disabled');
    if (el.localName === 'canvas' && !el.hasAttribute('role')) {
      setForNow(el, 'role', 'img');
      if (!isNamed(el)) setForNow(el, 'aria-label', 'canvas');
    }
    if (el.matches('[contenteditable=""], [contenteditable=true]') && !el.hasAttribute('role')) setForNow(el, 'role', 'textbox');
    const hint = el.matches('button, a[href], [role=button], input[type=image]') && !isNamed(el) && iconHint(el);
    if (hint) setForNow(el, 'aria-label', hint);
  }
  observer.takeRecords();
  return { version: seen, ...described, base: document.baseURI, title: document.title, asksPassword: !!document.querySelector('input[type=password]')?.checkVisibility() };
};

const restore = () => {
  currentVersion();
  for (const step of undo.reverse()) step();
  undo = [];
  observer.takeRecords();
};

Object.assign(api, { annotate, restore });
