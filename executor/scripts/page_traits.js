// Gathers what a plan needs to know of a control, and the accessibility tree leaves out.
const TYPED = /^(date|time|datetime-local|month|week|color|password)$/;
const CHOSEN = /(^|[\s_-])(active|selected|checked|current)($|\s)/i;

const traitsOf = (el, clickable) => [
  el.localName === 'input' && TYPED.test(el.type) && `type=${el.type}`,
  el.localName === 'textarea' && 'multiline',
  el.localName === 'textarea' && scrolls(el) && 'scrollable',
  el.readOnly === true && 'readonly',
  el.localName === 'select' && el.multiple && 'multiple',
  /^(true|menu)$/.test(el.getAttribute('aria-haspopup')) && 'haspopup',
  clickable.has(el) && CHOSEN.test(el.getAttribute('class')) && 'selected',
].filter(Boolean);

// The tree names no element that a script can reach, so traits are matched by place.
const placeOf = (el) => {
  const { x, y, width, height } = el.getBoundingClientRect();
  return [x, y, width, height].map(Math.round).join();
};

// The tree has each value on one line, and passwords in the clear. This pairs that form with the one to show.
const valuesOf = (fields) => {
  const inTree = (el) => clean(el.value.replace(/[\u200b\u00ad]/g, ''));
  const filled = fields.filter((el) => el.value);
  return [
    ...filled.filter((el) => !isPassword(el) && inTree(el) !== el.value).map((el) => [inTree(el), el.value]),
    ...filled.filter(isPassword).map((el) => [inTree(el), '••••']),
  ];
};

const describe = (elements, clickable) => ({
  values: valuesOf(elements.filter((el) => /^(input|textarea)$/.test(el.localName) && el.type !== 'hidden')),
  traits: elements.flatMap((el) => {
    const states = traitsOf(el, clickable);
    const value = el.isContentEditable && !el.parentElement?.isContentEditable ? el.innerText.trim() : undefined;
    // Of pointers within each other, the tree marks only the outermost.
    const pointer = clickable.has(el) && getComputedStyle(el.parentElement || el).cursor === 'pointer';
    return (states.length || value || pointer) && el.checkVisibility() ? [[placeOf(el), { states, value, pointer }]] : [];
  }),
});
