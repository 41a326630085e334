// Reads and scrolls, for the tools that need more than the snapshot holds.
const clean = (text) => text.replace(/\s+/g, ' ').trim();

const cellText = (cell) => {
  const fields = [...cell.querySelectorAll('input:not([type=hidden], [type=password], [type=submit], [type=button]), select, textarea')];
  if (!fields.length) return clean(cell.innerText) || clean(cell.querySelector('[alt]')?.alt || '');
  const states = fields.map(stateOf).filter((state) => !state.secret).map((state) => String(state.checked ?? state.value));
  return clean([cell.querySelector('select') ? '' : cell.innerText, ...states].join(' '));
};

// table returns the grid of the table at or around el, with spans spelled out,
// and how many of its first rows are headings.
const table = (el) => {
  const TABLE = 'table, [role=table], [role=grid], [role=treegrid]';
  const root = el.closest(TABLE) || el.querySelector(TABLE);
  if (!root) return null;
  const own = (parent, selector, owner) => [...parent.querySelectorAll(selector)].filter((d) => d.parentElement.closest(owner) === parent && d.checkVisibility());
  const rows = own(root, 'tr, [role=row]', TABLE);
  const grid = rows.map(() => []);
  let headings = 0;
  rows.forEach((row, r) => {
    const cells = own(row, 'td, th, [role$=cell], [role$=header]', 'tr, [role=row]');
    const heads = row.parentElement.localName === 'thead' || cells.length && cells.every((c) => c.matches('th:not([scope=row]), [role=columnheader]') || !c.textContent.trim()) && row.textContent.trim();
    if (heads && headings === r) headings++;
    let c = 0;
    for (const cell of cells) {
      while (grid[r][c] !== undefined) c++;
      const text = cellText(cell);
      for (let down = 0; down < (cell.rowSpan || 1) && r + down < grid.length; down++) {
        for (let across = 0; across < (cell.colSpan || 1); across++) grid[r + down][c + across] = text;
      }
    }
  });
  return { grid: grid.map((row) => Array.from(row, (text) => text ?? '')), headings, declaredRows: Number(root.getAttribute('aria-rowcount')) };
};

const scrolls = (el) => el.scrollHeight > el.clientHeight + 4 && /auto|scroll/.test(getComputedStyle(el).overflowY);

const scrollerFor = (el) => {
  for (; el && el !== document.body; el = el.parentElement || el.getRootNode().host) if (scrolls(el)) return el;
  const page = document.scrollingElement;
  const area = (box) => box.clientWidth * box.clientHeight;
  if (page.scrollHeight > page.clientHeight + 4) return page;
  return allElements(document).filter(scrolls).sort((a, b) => area(b) - area(a))[0] || page;
};

// scroll moves past all that is drawn, which the view has shown already, so that
// endless and virtual lists draw more. With byScreen it moves by what is visible.
const scroll = async (el, direction, byScreen) => {
  beginEpoch();
  const box = scrollerFor(el);
  const from = box.scrollTop;
  const origin = box === document.scrollingElement ? 0 : box.getBoundingClientRect().top;
  const drawn = byScreen ? [] : [...box.querySelectorAll('*')].filter((d) => !d.children.length && d.textContent.trim())
    .map((d) => d.getBoundingClientRect()).filter((r) => r.height).map((r) => r.top - origin);
  const screen = box.clientHeight * 0.9;
  const by = {
    down: drawn.reduce((a, b) => Math.max(a, b), screen),
    up: drawn.reduce((a, b) => Math.min(a, b - screen), -screen),
    top: -box.scrollHeight,
    bottom: box.scrollHeight,
  }[direction];
  box.scrollBy({ top: by, behavior: 'instant' });
  // Scroll listeners and intersection observers run with the next frames.
  await new Promise((resolve) => native.setTimeout(resolve, 60));
  return box.scrollTop !== from;
};

Object.assign(api, { table, scroll });
