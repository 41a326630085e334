import { shownText } from './dom';

/** Returns the lang attribute that most of the page's text stands under. An app may state its own within a shell that says "en". */
export function pageLanguage(): string {
  const parts = [...document.querySelectorAll('[lang]:not(html, [lang=""])')];
  const whole = parts.length && document.body ? shownText(document.body).length : Infinity;
  const main = parts.findLast((part) => part.checkVisibility() && part.textContent.length > whole / 2 && shownText(part).length > whole / 2);
  return (main ?? document.documentElement)?.getAttribute('lang') ?? '';
}
