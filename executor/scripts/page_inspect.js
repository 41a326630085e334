// Says what a click or a key would set off, for the gate to judge.
const PRESSABLE = 'button, a[href], input[type=submit], input[type=button], input[type=image], [role=button], [role=link], [role^=menuitem]';

// elementAt returns what is at a point, or with none, what has the focus.
const elementAt = ({ x, y }) => {
  const pick = (root) => (x === undefined ? root.activeElement : root.elementFromPoint(x, y));
  let el = pick(document);
  while (el?.shadowRoot && pick(el.shadowRoot) && pick(el.shadowRoot) !== el) el = pick(el.shadowRoot);
  return el;
};

const nameOf = (el) => {
  const labelled = (el.getAttribute('aria-labelledby') || '').split(' ').map((id) => el.getRootNode().getElementById(id)?.textContent || '').join(' ');
  const label = el.labels?.[0] && [...el.labels[0].childNodes].filter((node) => !node.contains(el)).map((node) => node.textContent).join(' ');
  const own = el.matches('input, select, textarea') ? (el.matches(PRESSABLE) ? el.value || el.alt || 'Submit' : el.placeholder || el.name) : el.innerText;
  return clean(labelled.trim() || el.getAttribute('aria-label') || label || own || el.title || el.querySelector('[alt]')?.alt || iconHint(el)).slice(0, 200);
};

// groupOf returns the form of a control, or what stands in for one: the nearest container with what is wanted.
const groupOf = (el, wanted) => {
  if (el.form || el.closest('form')) return el.form || el.closest('form');
  for (let group = el.parentElement, up = 0; group && up < 4; group = group.parentElement, up++) {
    if (group.querySelector(wanted)) return group;
    if (group.matches('tr, li, dialog, [role=dialog]')) break;
  }
  return null;
};

const FIELDS = 'input:not([type=hidden], [type=submit], [type=button], [type=image], [type=reset]), select, textarea, [contenteditable]';
const fieldsOf = (group) => [...group?.querySelectorAll(FIELDS) || []].flatMap((field) => {
  const { checked, value, secret } = stateOf(field);
  if (checked === false) return [];
  if (checked) return [{ name: nameOf(field), value: field.value === 'on' ? 'checked' : `checked (${field.value})` }];
  return [{ name: nameOf(field), value: secret && value ? '••••' : String(value), choice: field.localName === 'select' }];
});

// A click lands in the middle of its target, where a button inside it may be.
const clickedIn = (el) => {
  const box = el.getBoundingClientRect();
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  const inner = [...el.querySelectorAll(PRESSABLE)].findLast((part) => {
    const r = part.getBoundingClientRect();
    return r.left <= x && x <= r.right && r.top <= y && y <= r.bottom;
  });
  return inner || el.closest(PRESSABLE) || el.closest('label')?.control || el;
};

// Enter in a field presses its form's first submit button, or sends the form itself.
const enteredIn = (field) => {
  const group = groupOf(field, 'button, [role=button], input[type=submit]');
  const buttons = [...(field.form ? field.form.getRootNode() : group)?.querySelectorAll('button, input, [role=button]') || []];
  return buttons.find((b) => (field.form ? b.form === field.form && /^(submit|image)$/.test(b.type) : b.matches(PRESSABLE) && field.compareDocumentPosition(b) & 4)) || field;
};

// `enter` is true for Enter, false for the space bar, and absent for a click.
const hitBy = ({ el, x, y, enter }) => {
  const aimed = el || elementAt({ x, y });
  if (!el && (!aimed || aimed === document.body)) return undefined;
  if (!el && aimed.matches('iframe, frame')) {
    const box = aimed.getBoundingClientRect();
    return { frame: x === undefined ? {} : { x: x - box.x, y: y - box.y } };
  }
  const byKey = enter !== undefined;
  const typing = byKey && aimed.matches(FIELDS) && !aimed.matches('[type=checkbox], [type=radio]');
  if (typing && !enter) return undefined;
  const hit = el && !byKey ? clickedIn(el) : enter && aimed.matches(FIELDS) ? enteredIn(aimed) : aimed.closest(PRESSABLE) || aimed;
  const sendsItself = enter && hit.form && hit.matches(FIELDS);
  const submits = sendsItself || (hit.form && /^(submit|image)$/.test(hit.type));
  return {
    own: hit === el,
    role: sendsItself ? 'form' : hit.localName === 'a' ? 'link' : hit.matches(FIELDS) ? 'textbox' : 'button',
    // A form with no button is known by its label or by where it goes.
    name: sendsItself ? hit.form.getAttribute('aria-label') || (hit.form.getAttribute('action') || '').split(/[/?]/).filter(Boolean).join(' ') : nameOf(hit),
    url: hit.localName === 'a' ? String(hit.href) : '',
    form: hit.localName === 'a' ? [] : fieldsOf(groupOf(hit, FIELDS)),
    posts: !!submits && /post/i.test(hit.getAttribute('formmethod') || hit.form.getAttribute('method') || ''),
  };
};

Object.assign(api, { hitBy, elementAt });
