// What an element is called.
import { computeAccessibleName } from 'dom-accessibility-api';
import { clean, tellingWords } from '../shared/text';
import { shownText } from './dom';

export function nameOf(el: Element): string {
  const unlabelled = el.matches('input, select, textarea') ? el.getAttribute('placeholder') || el.getAttribute('name') : shownText(el);
  return clean(computeAccessibleName(el) || unlabelled || iconHint(el));
}

/** A quick test, for every button of a page, of whether it has words of its own. */
export function isNamed(el: Element): boolean {
  const { labels, alt, value } = el as Partial<HTMLInputElement>;
  return /[\p{L}\p{N}]/u.test(el.textContent) || el.matches('[aria-label], [aria-labelledby], [title]')
    || !!(labels?.length || alt || (el.localName === 'input' && value) || el.querySelector('[alt]:not([alt=""]), [aria-label]'));
}

/** Names an icon by the words that a developer gave it: its class, file or test id. */
export function iconHint(el: Element): string {
  const parts = [...[...el.querySelectorAll('*')].slice(0, 4), el];
  const words = tellingWords(parts.flatMap(identifiersOf));
  return words.length ? [el.textContent.trim(), 'icon:', ...words].join(' ').trim() : '';
}

function identifiersOf(el: Element): string[] {
  const attributes = ['title', 'data-icon', 'data-action', 'data-tooltip', 'data-testid', 'name', 'class', 'id'];
  const source = el instanceof SVGUseElement ? el.href.baseVal : el.getAttribute('src') ?? '';
  return [...attributes.map((name) => el.getAttribute(name) ?? ''), source.replace(/^data:.*|^.*[/#]|\?.*/g, '')];
}
