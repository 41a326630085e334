// Reads the page as a person sees it, a line for each block or row.
import type { Sight } from '../shared/protocol';
import { clean, cleanKeepingNumbers } from '../shared/text';
import { documentVersion } from './changes';
import { drawnChildren, isEditable, isPassword, isSpaced, isTextField, isTickBox, parentOf } from './dom';
import { type Face, facesIn } from './faces';
import { looksInvalid } from './looks';
import { nameOf } from './names';
import { valueOf } from './state';
import { looksAccepted, type Tone, toneAround, toneIn } from './tone';
import { inside, outermost, showsText, type Surroundings } from './visible';

export const LIVE = '[role=status], [role=alert], [role=log], output, [aria-live]:not([aria-live=off])';

/** A page that takes longer than this to read, in ms, is read again only once it has changed. */
const SLOW = 40;
const LONGEST_DRAFT = 20_000;
let slowSight: { version: string; sight: Sight } | undefined;

/** A hover changes what is shown, and no node. */
export function forgetSight(): void {
  slowSight = undefined;
}

export function sight(): Sight | undefined {
  if (!document.body || !innerWidth || !innerHeight) return undefined;
  const version = documentVersion();
  if (slowSight?.version === version) return slowSight.sight;
  const started = performance.now();
  const seen = sightOf(document.body);
  seen.drafts = Array.from(document.querySelectorAll('textarea'), ({ value }) => value.slice(0, LONGEST_DRAFT)).filter(Boolean);
  if (window === top && document.title) seen.lines.unshift(clean(document.title));
  slowSight = performance.now() - started > SLOW ? { version, sight: seen } : undefined;
  return seen;
}

export function sightOf(root: Element): Sight {
  const reader = new Reader(facesIn(root, 'textarea'), toneAround(root));
  reader.element(root, surroundingsOf(root), false);
  reader.endLine();
  return { ...reader.sight, echoes: reader.echoes() };
}

function surroundingsOf(el: Node): Surroundings {
  const parent = parentOf(el);
  if (!parent) return outermost();
  return parent instanceof Element ? inside(parent, getComputedStyle(parent), surroundingsOf(parent)) : surroundingsOf(parent);
}

function isMarkedInvalid(field: Element): boolean {
  return !field.matches('[type=submit], [type=button], [type=reset]') && (field.getAttribute('aria-invalid') === 'true' || looksInvalid(field));
}

const HAS_WORDS = /\p{L}{2}/u;
/** A page with more fields than this is a sheet, whose values would take too long to look for. */
const MOST_ECHOED = 100;

class Reader {
  sight: Sight = { lines: [], values: [], hidden: [], live: [], objections: [], alerts: [], captions: [], drafts: [], echoes: [] };
  private line = '';
  /** The element that had the last words of each line that is no row, and of the open one. */
  private writers = new Map<string, Element>();
  private writer?: Element;
  /** The parts of the open line that are styled as an error, that stand in an alert, and that are no button's. */
  private parts = { error: '', alert: '', caption: '' };
  private inButton = false;

  constructor(private editors: Map<Element, Face>, private tone: Tone) {}

  endLine(): void {
    const line = cleanKeepingNumbers(this.line).replace(/(\| )+\|/g, '|').replace(/^\| ?| ?\|$/g, '');
    if (line) this.sight.lines.push(line);
    if (line && this.writer && !line.includes('|')) this.writers.set(line, this.writer);
    const { error, alert, caption } = this.parts;
    if (HAS_WORDS.test(error)) this.sight.objections.push(cleanKeepingNumbers(error));
    if (HAS_WORDS.test(alert)) this.sight.alerts.push(cleanKeepingNumbers(alert));
    if (caption !== this.line && !line.includes('|') && HAS_WORDS.test(caption)) this.sight.captions.push(cleanKeepingNumbers(caption));
    this.line = '';
    this.parts = { error: '', alert: '', caption: '' };
  }

  echoes(): string[] {
    const values = this.sight.values.slice(0, MOST_ECHOED).map((value) => value.toLowerCase());
    const repeatsAValue = (line: string) => values.some((value) => line.includes(value));
    return [...this.writers].filter(([line, el]) => repeatsAValue(line.toLowerCase()) && !looksAccepted(el)).map(([line]) => line);
  }

  private append(text: string): void {
    this.line += text;
    if (!this.inButton || !text.trim()) this.parts.caption += text;
    if (!this.inButton && (this.tone === 'error' || this.tone === 'alert')) this.parts[this.tone] += text;
  }

  element(el: Element, outer: Surroundings, inRow: boolean): void {
    const style = getComputedStyle(el);
    const { display } = style;
    if (display === 'none' || el.localName === 'noscript' || (display !== 'contents' && !el.checkVisibility())) return;
    const within = inside(el, style, outer);
    const role = el.getAttribute('role');
    const isRow = !inRow && (display === 'table-row' || role === 'row') && !el.querySelector('table');
    const isLive = (role !== null || el.hasAttribute('aria-live') || el.localName === 'output') && el.matches(LIVE);
    const isBlock = isLive || el.localName === 'br' || !/^(inline|contents)/.test(display);
    const border = () => {
      if (isBlock && !inRow) this.endLine();
      else if (display === 'table-cell' || role?.endsWith('cell')) this.append(' | ');
      else if (isBlock || isSpaced(el, style)) this.append(' ');
    };

    border();
    const firstLine = this.sight.lines.length;
    const { tone, inButton } = this;
    this.tone = toneIn(el, style, tone);
    this.inButton ||= el.localName === 'button' || role === 'button';
    if (isTextField(el) || el instanceof HTMLSelectElement || isEditable(el) || this.editors.has(el)) this.field(el, showsText(el, style, within));
    else this.content(el, style, within, inRow || isRow);
    border();
    Object.assign(this, { tone, inButton });
    if (isLive) this.sight.live = this.sight.live.concat(this.sight.lines.slice(firstLine, firstLine + 20));
  }

  private content(el: Element, style: CSSStyleDeclaration, within: Surroundings, inRow: boolean): void {
    let shown: boolean | undefined;
    const write = (text: string) => {
      if (text.trim()) shown ??= showsText(el, style, within);
      if (shown && !this.inButton) this.writer = el;
      if (shown === false) this.sight.hidden.push(clean(text));
      this.append(shown === false ? ' ' : text);
    };
    for (const child of drawnChildren(el)) {
      if (child instanceof Text) write(child.data);
      else if (child instanceof Element) this.element(child, within, inRow);
    }
    if (el.firstChild) return;
    // An empty element may still stand for words: a picture's, a tooltip's or a style sheet's.
    const styled = /^"(.*\p{L}.*)"$/u.exec(getComputedStyle(el, '::before').content)?.[1];
    const words = el.getAttribute('alt') || el.getAttribute('title') || styled;
    if (words) write(` ${words} `);
  }

  private field(el: Element, shown: boolean): void {
    if (shown && isMarkedInvalid(el)) this.sight.objections.push(`the field "${nameOf(el)}" is marked as invalid`);
    if (!shown || isPassword(el) || isTickBox(el)) return;
    const value = valueOf(el, this.editors.get(el));
    if (el.matches('[type=submit], [type=button], [type=reset]')) this.append(` ${value} `);
    else if (value) this.sight.values.push(clean(value));
  }
}
