// Closes the gap between matching an element and hitting it: if the row that
// vouched for the element is rewritten meanwhile, the page gets no event.
let guard = null;

const rewrittenSince = ({ scope, since, lenient }) => {
  currentVersion();
  return !scope.isConnected || rewritten.get(scope) > since || (!lenient && renumbered.get(scope) > since);
};

// Once our first event is through, the page's own answer to it is no reason to
// stop the rest; only what background work does is.
aroundBackground = (run) => {
  if (!guard?.begun || guard.delivered) return run();
  const held = guard;
  held.since = currentVersion();
  try {
    return run();
  } finally {
    held.broken ||= rewrittenSince(held);
  }
};

const onEvent = (e) => {
  if (!guard || guard.delivered || (!e.isTrusted && e.type !== 'input' && e.type !== 'change')) return;
  if (!e.composedPath().some((node) => node === guard.el || node.control === guard.el)) return; // Playwright stops a miss itself
  if (!guard.begun) guard.broken = rewrittenSince(guard);
  guard.begun = true;
  if (guard.broken) {
    guard.blocked = true;
    e.preventDefault();
    e.stopImmediatePropagation();
  } else if (!/^(pointer|mousedown)/.test(e.type)) { // a page may act on mouseup, and leave nothing to click
    guard.delivered = true;
  }
};
for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'keydown', 'beforeinput', 'input', 'change']) {
  addEventListener(type, onEvent, true);
}

// A field that shows its password on request is still a password field.
const passwordFields = new WeakSet();
const isPassword = (el) => (el.type === 'password' && !!passwordFields.add(el)) || passwordFields.has(el);

const stateOf = (el) => {
  const ticked = el.getAttribute('aria-checked') ?? el.getAttribute('aria-pressed');
  return {
    checked: /^(checkbox|radio)$/.test(el.type) ? el.checked : ticked === null ? undefined : ticked === 'true',
    value: el.localName === 'select' ? Array.from(el.selectedOptions, (o) => o.label).join(', ') : el.isContentEditable ? el.innerText : el.value,
    secret: isPassword(el),
  };
};

// Playwright will not click a styled checkbox whose label lies over it.
const coveringLabel = (el) => {
  const box = el.getBoundingClientRect();
  const top = el.getRootNode().elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
  return Array.from(el.labels || []).some((label) => top && top !== el && label.contains(top));
};

// arm starts a call on el, which was matched in the snapshot with the given
// versions. A strict call needs an unchanged document, a lenient one an unchanged row.
const arm = (el, scope, versions, lenient, secret) => {
  const seen = versions.find((v) => v.startsWith(documentId));
  const since = Number(seen?.split(':')[1]);
  guard = { el, scope: scope?.ownerDocument === document ? scope : document, since, lenient };
  if (!seen || !el.isConnected || (lenient ? rewrittenSince(guard) : since !== currentVersion())) {
    guard = null;
    return { stale: true };
  }
  beginEpoch();
  if (secret) el.setAttribute('data-graphrun-secret', ''); // for a screenshot to cover
  return {
    ...stateOf(el),
    covered: /^(checkbox|radio)$/.test(el.type) && coveringLabel(el),
    options: el.localName === 'select' ? Array.from(el.options, (o) => ({ label: o.label, value: o.value })) : undefined,
  };
};

// disarm ends the call, and says how it went once the page is at rest. A field
// shows whether it keeps a value only when it is left: `leave` is "always" where
// the next call would leave it anyway, and "quietly" where suggestions must stay.
const disarm = async (bound, { leave, filled, clicked }) => {
  const held = guard;
  guard = null;
  // A redraw can take the element away between the mouse's steps, and then there was no click.
  if (clicked && held && !held.delivered) held.blocked ||= held.broken || (!held.begun && rewrittenSince(held));
  // Older widgets listen for keys, not for input.
  if (filled && !held?.blocked) held?.el.dispatchEvent(new KeyboardEvent('keyup', { bubbles: true, key: 'Unidentified' }));
  let calm = await rest(bound);
  const quiet = calm.version === `${documentId}:${held?.since}` && !held.el.matches('[role=combobox], [aria-autocomplete], [aria-controls]');
  if (held?.el.isConnected && !held.blocked && (leave === 'always' || leave === 'quietly' && quiet)) {
    beginEpoch();
    held.el.blur();
    const first = calm;
    calm = await rest(bound);
    Object.assign(calm.expected, first.expected);
    if (leave === 'quietly' && calm.version === first.version) held.el.focus({ preventScroll: true });
  }
  return { ...calm, blocked: !!held?.blocked, delivered: !!held?.delivered, state: held?.el.isConnected ? stateOf(held.el) : undefined };
};

Object.assign(api, { arm, disarm, stateOf });
