// The role that an element states, or that its tag implies.

const BY_TAG: Record<string, string> = {
  article: 'article', aside: 'complementary', blockquote: 'blockquote', button: 'button', canvas: 'img', caption: 'caption', code: 'code',
  dd: 'definition', del: 'deletion', details: 'group', dfn: 'term', dialog: 'dialog', dt: 'term', em: 'emphasis', fieldset: 'group',
  figure: 'figure', frame: 'iframe', h1: 'heading', h2: 'heading', h3: 'heading', h4: 'heading', h5: 'heading', h6: 'heading',
  hr: 'separator', iframe: 'iframe', ins: 'insertion', li: 'listitem', main: 'main', mark: 'mark', menu: 'list', meter: 'meter',
  nav: 'navigation', ol: 'list', optgroup: 'group', option: 'option', output: 'status', p: 'paragraph', progress: 'progressbar',
  search: 'search', strong: 'strong', sub: 'subscript', summary: 'button', sup: 'superscript', svg: 'img', table: 'table',
  tbody: 'rowgroup', textarea: 'textbox', tfoot: 'rowgroup', thead: 'rowgroup', time: 'time', tr: 'row', ul: 'list',
};

const BY_INPUT_TYPE: Record<string, string> = {
  button: 'button', checkbox: 'checkbox', file: 'button', image: 'button', number: 'spinbutton', radio: 'radio', range: 'slider',
  reset: 'button', search: 'searchbox', submit: 'button',
};

export const FIELD_ROLE = /^(textbox|searchbox|combobox|spinbutton|slider)$/;
export const TOGGLE_ROLE = /^(checkbox|radio|switch|menuitemcheckbox|menuitemradio)$/;
const PRESSED_ROLE = /^(button|link|tab|option|menuitem|treeitem|listbox)$/;

export function isControlRole(role: string): boolean {
  return FIELD_ROLE.test(role) || TOGGLE_ROLE.test(role) || PRESSED_ROLE.test(role);
}

export function roleOf(el: Element): string {
  const stated = el.getAttribute('role')?.trim().split(' ')[0];
  if (!stated || el.localName === 'iframe') return impliedRole(el);
  if (stated !== 'none' && stated !== 'presentation') return stated === 'image' ? 'img' : stated;
  return isControlRole(impliedRole(el)) ? impliedRole(el) : 'generic';
}

function impliedRole(el: Element): string {
  if (el instanceof HTMLInputElement) return el.list ? 'combobox' : BY_INPUT_TYPE[el.type] ?? 'textbox';
  if (el instanceof HTMLSelectElement) return el.multiple || el.size > 1 ? 'listbox' : 'combobox';
  if (el.matches('[contenteditable]:not([contenteditable=false])') || (el === document.body && document.designMode === 'on')) return 'textbox';
  const isLabelled = () => el.hasAttribute('aria-label') || el.hasAttribute('aria-labelledby');
  const isLandmark = () => !el.parentElement?.closest('article, aside, main, nav, section');
  switch (el.localName) {
    case 'a': case 'area': return el.hasAttribute('href') ? 'link' : 'generic';
    case 'img': return el.getAttribute('alt') === '' ? 'generic' : 'img';
    case 'form': return isLabelled() ? 'form' : 'generic';
    case 'section': return isLabelled() ? 'region' : 'generic';
    case 'header': return isLandmark() ? 'banner' : 'generic';
    case 'footer': return isLandmark() ? 'contentinfo' : 'generic';
    case 'td': case 'th': case 'tr': case 'tbody': return tablePartRole(el);
    default: return BY_TAG[el.localName] ?? 'generic';
  }
}

function tablePartRole(el: Element): string {
  const tableRole = el.closest('table')?.getAttribute('role') ?? '';
  if (/^(none|presentation)$/.test(tableRole)) return 'generic';
  if (el.localName === 'td') return tableRole.endsWith('grid') ? 'gridcell' : 'cell';
  if (el.localName !== 'th') return BY_TAG[el.localName];
  const scope = el.getAttribute('scope');
  if (scope) return scope.startsWith('row') ? 'rowheader' : 'columnheader';
  const isFilledCell = (other: Element | null) => other?.localName === 'td' && !!other.textContent.trim();
  return isFilledCell(el.nextElementSibling) || isFilledCell(el.previousElementSibling) ? 'rowheader' : 'columnheader';
}
