// Says what a click or a key would set off, for the gate to judge.
import type { FormField, Hit } from '../shared/protocol';
import { allElements, DIALOG, isTickBox, middleOf, parentOf } from './dom';
import { nameOf } from './names';
import { sightOf } from './sight';
import { stateOf } from './state';

const PRESSABLE = 'button, a[href], input[type=submit], input[type=button], input[type=image], [role=button], [role=link], [role^=menuitem]';
const LINK = 'a[*|href], area[href]';
const FIELDS = 'input:not([type=hidden], [type=submit], [type=button], [type=image], [type=reset]), select, textarea, [contenteditable]';
const FRAMED_FIELDS = 'iframe[title*=card i], iframe[title*=payment i]';

export interface Point {
  x?: number;
  y?: number;
}

/** Returns what is at a point, or with none, what has the focus. */
export function elementAt({ x, y }: Point): Element | null {
  const pick = (root: DocumentOrShadowRoot) => (x === undefined || y === undefined ? root.activeElement : root.elementFromPoint(x, y));
  let el = pick(document);
  while (el?.shadowRoot && pick(el.shadowRoot) && pick(el.shadowRoot) !== el) el = pick(el.shadowRoot);
  return el;
}

/**
 * Looks at an element, or with none, at a point or the focus. `enter` is true for Enter, false for the space bar,
 * and absent for a click. Where a frame is in the way, the result is the point within that frame.
 */
export function hitBy(el: Element | null, { x, y }: Point, enter?: boolean): Hit | { inFrame: Point } | undefined {
  const aimed = el ?? elementAt({ x, y });
  if (!aimed || (!el && aimed === document.body)) return undefined;
  if (!el && aimed.matches('iframe, frame')) {
    const box = aimed.getBoundingClientRect();
    return { inFrame: x === undefined || y === undefined ? {} : { x: x - box.x, y: y - box.y } };
  }
  const inField = aimed.matches(FIELDS);
  if (enter === false && inField && !isTickBox(aimed)) return undefined; // it types a space

  let hit = aimed.closest(PRESSABLE) ?? aimed;
  if (el && enter === undefined) hit = clickedIn(el);
  else if (enter && inField) hit = enteredIn(aimed);
  const link = linkAround(el && enter === undefined ? landingIn(el) : aimed);
  return { own: hit === el, link: link && addressOf(link), ...describe(hit, !!enter) };
}

/** Returns the link that a press on an element follows. A button or a component inside a link opens it too, but a form's controls do their own work. */
function linkAround(el: Element): Element | undefined {
  for (let node: Node | null = el; node; node = (node as Partial<Element>).assignedSlot ?? parentOf(node)) {
    if (!(node instanceof Element)) continue;
    if (node.matches(LINK)) return node;
    if (node.matches('input, select, textarea') && !node.matches(PRESSABLE) || submits(node)) break;
  }
  return undefined;
}

function formOf(el: Element): HTMLFormElement | null {
  return (el as Partial<HTMLInputElement>).form ?? null;
}

function submits(el: Element): boolean {
  return !!formOf(el) && /^(submit|image)$/.test((el as HTMLButtonElement).type);
}

/** Returns a form's action as a whole address. A form with none goes to its own page. */
function addressOfAction(action: string | null | undefined): string | undefined {
  if (!action) return location.href;
  return URL.canParse(action, document.baseURI) ? new URL(action, document.baseURI).href : undefined;
}

function describe(hit: Element, byEnter: boolean): Omit<Hit, 'own'> {
  const form = formOf(hit);
  const sendsItself = byEnter && form && hit.matches(FIELDS);
  const sendsForm = !!sendsItself || submits(hit);
  const action = hit.getAttribute('formaction') ?? form?.getAttribute('action');
  const posts = sendsForm && /post/i.test(hit.getAttribute('formmethod') ?? form?.getAttribute('method') ?? '');
  const dialog = dialogAround(hit);
  const group = groupOf(hit, `${FIELDS}, ${FRAMED_FIELDS}`) ?? (dialog?.querySelector('input') ? dialog : null);
  const around = {
    posts,
    action: sendsForm ? addressOfAction(action) : undefined,
    form: hit instanceof HTMLAnchorElement ? [] : fieldsOf(group),
    dialog: dialog && { text: sightOf(dialog).lines.join('\n'), buttons: [...dialog.querySelectorAll(PRESSABLE)].filter((button) => button.checkVisibility()).map(nameOf) },
  };
  if (sendsItself) {
    // A form with no button is known by its label or by where it goes.
    const destination = (form.getAttribute('action') ?? '').split(/[/?]/).filter(Boolean).join(' ');
    return { ...around, role: 'form', name: form.getAttribute('aria-label') ?? destination };
  }
  const role = hit.matches(FIELDS) ? 'textbox' : 'button';
  return { ...around, role: hit.localName === 'a' ? 'link' : role, name: nameOf(hit) };
}

/** A dialog need not say that it is one. A small box that floats over the page and asks something counts too. */
function dialogAround(el: Element): Element | undefined {
  const stated = el.closest(DIALOG);
  if (stated) return stated;
  for (let box = el.parentElement; box && box.textContent.length < 1500 && !box.matches('body, main, nav, tr, [role=menu]'); box = box.parentElement) {
    const { position } = getComputedStyle(box);
    const asks = /[?？]/.test(box.textContent);
    const [x, y] = [innerWidth / 2, innerHeight / 2];
    const covers = position === 'fixed' && box.contains(document.elementFromPoint(x, y));
    const isSmall = box.textContent.length < 200 && box.querySelectorAll(PRESSABLE).length <= 3;
    if (covers || (asks && (isSmall || position === 'fixed' || position === 'absolute'))) return box;
  }
  // A whole page may be the question, with a form that has nothing but its answers.
  const form = formOf(el);
  const page = form?.parentElement;
  const asks = page && [...page.children].some((part) => part.matches('h1, h2, p') && /[?？]/.test(part.textContent));
  return asks && !form.querySelector(FIELDS) && page.querySelectorAll('form').length === 1 && page.textContent.length < 1500 ? page : undefined;
}

/** Returns the form of a control, or what stands in for one: the nearest container with what is wanted. */
function groupOf(el: Element, wanted: string): Element | null {
  const form = formOf(el) ?? el.closest('form');
  if (form) return form;
  for (let group = el.parentElement, up = 0; group && up < 4; group = group.parentElement, up++) {
    if (group.querySelector(wanted)) return group;
    if (group.matches(`tr, li, ${DIALOG}`)) break;
  }
  return null;
}

/** Returns the address of the page that a link opens. It has none if a script does its work. */
function addressOf(link: Element): string | undefined {
  const written = link instanceof SVGAElement ? link.href.baseVal : link.getAttribute('href') ?? '';
  const address = link instanceof HTMLAnchorElement ? link.href : URL.parse(written, link.baseURI)?.href;
  return address?.startsWith('http') && !/^#?!?$/.test(written) ? address : undefined;
}

/** A card's field says what it is in any language by its autocomplete attribute, so that is added to its name. */
function labelOf(field: Element): string {
  const purpose = /\bcc-(number|csc|exp)/.exec(field.getAttribute('autocomplete') ?? '');
  return purpose ? `${nameOf(field)} (${purpose[0]})` : nameOf(field);
}

function fieldsOf(group: Element | null): FormField[] {
  if (!group) return [];
  const shown = [...group.querySelectorAll<HTMLInputElement>(FIELDS)].flatMap((field): FormField[] => {
    const { checked, value = '', secret } = stateOf(field);
    if (checked === false) return [];
    if (checked) return [{ name: nameOf(field), value: field.value === 'on' ? 'checked' : `checked (${field.value})` }];
    if (!value && !field.checkVisibility()) return [];
    return [{ name: labelOf(field), value: secret && value ? '••••' : value, choice: field.localName === 'select' }];
  });
  const hidden = [...group.querySelectorAll<HTMLInputElement>('input[type=hidden][name]')].filter((field) => field.value);
  // A payment service keeps its fields in frames of its own, which say only by their titles what they hold.
  const frames = [...group.querySelectorAll<HTMLIFrameElement>(FRAMED_FIELDS)].filter((frame) => frame.checkVisibility());
  return [...shown, ...frames.map((frame) => ({ name: frame.title, value: '(in a frame)' })), ...hidden.map(({ name, value }) => ({ name, value, hidden: true }))];
}

/** A click lands in the middle of its target, where a button inside it may be. */
function clickedIn(el: Element): Element {
  return inMiddleOf(el, [...el.querySelectorAll(PRESSABLE)]) ?? el.closest(PRESSABLE) ?? el.closest('label')?.control ?? el;
}

/** Returns the innermost control on which a click on an element lands, also inside a component, or else that element. */
function landingIn(el: Element): Element {
  const parts = allElements(el, el.shadowRoot ? allElements(el.shadowRoot) : []);
  return inMiddleOf(el, parts.filter((part) => part.matches(`${PRESSABLE}, ${LINK}`))) ?? el;
}

function inMiddleOf(el: Element, parts: Element[]): Element | undefined {
  const [x, y] = middleOf(el);
  return parts.findLast((part) => {
    const { left, right, top, bottom } = part.getBoundingClientRect();
    return left <= x && x <= right && top <= y && y <= bottom;
  });
}

/** Enter in a field presses its form's first submit button, or sends the form itself. */
function enteredIn(field: Element): Element {
  const form = formOf(field);
  const within = form ? (field.getRootNode() as ParentNode) : groupOf(field, 'button, [role=button], input[type=submit]');
  const follows = (button: Element) => field.compareDocumentPosition(button) & Node.DOCUMENT_POSITION_FOLLOWING;
  const buttons = [...within?.querySelectorAll('button, input, [role=button]') ?? []];
  return buttons.find((button) => (form ? formOf(button) === form && submits(button) : button.matches(PRESSABLE) && follows(button))) ?? field;
}
