// What the style sheets say that a computed style does not: where a hover shows more, and which element has a pointer of its own.

import { areButtonsOfRow, isHidden, rowsToHover } from './hover';
import { select } from './listeners';

interface Rules {
  /** Each pair is the selector of what is hovered, and of what then shows. */
  reveals: [string, string][];
  pointers: string[];
}

const known = new WeakMap<CSSStyleSheet, { count: number; rules: Rules }>();

function rulesOf(sheet: CSSStyleSheet): Rules {
  const rules: Rules = { reveals: [], pointers: [] };
  try {
    const cached = known.get(sheet);
    if (cached?.count === sheet.cssRules.length) return cached.rules;
    collect(sheet.cssRules, rules);
    known.set(sheet, { count: sheet.cssRules.length, rules });
  } catch {
    // A sheet of another origin cannot be read.
  }
  return rules;
}

function collect(list: CSSRuleList, rules: Rules): void {
  for (const rule of list) {
    if (!(rule instanceof CSSStyleRule)) {
      if (rule instanceof CSSGroupingRule) collect(rule.cssRules, rules);
      continue;
    }
    const { cursor, display, visibility, opacity } = rule.style;
    if (cursor === 'pointer') rules.pointers.push(rule.selectorText.replaceAll(':hover', ''));
    const shows = (display && display !== 'none') || visibility === 'visible' || Number(opacity) > 0.5;
    for (const selector of shows ? rule.selectorText.split(/,(?![^(]*\))/) : []) {
      const [hovered, rest] = selector.split(':hover');
      if (rest?.trim() && !selector.includes('::')) rules.reveals.push([hovered, hovered + rest]);
    }
  }
}

export class Sheets {
  /** The elements whose hover shows something that is now hidden, and what it shows. */
  readonly hosts = new Set<Element>();
  readonly revealed = new Set<Element>();
  /** The buttons of rows that only a hover shows, or the boxes around them. */
  readonly rowButtons = new Set<Element>();
  private pointers: Set<Element> | undefined;
  private rules = [...document.styleSheets, ...document.adoptedStyleSheets].map(rulesOf);

  constructor() {
    for (const [hovered, shown] of this.rules.flatMap((rules) => rules.reveals)) {
      const matches = select(document, shown);
      const hides = matches.some(isHidden); // other rules only brighten what is shown already
      for (const el of matches) {
        this.revealed.add(el);
        const row = hides && closest(el.parentElement, hovered);
        if (row && areButtonsOfRow(el, row) && (isHidden(el) || row.matches(':hover'))) {
          this.rowButtons.add(el);
          rowsToHover.set(el, row);
        }
        const hidesMore = !el.checkVisibility({ visibilityProperty: true }) && (/[\p{L}\p{N}]/u.test(el.textContent) || el.matches('button, :has(button)'));
        const host = hidesMore && [el.parentElement, el.previousElementSibling].map((from) => closest(from, hovered)).find(Boolean);
        if (host) this.hosts.add(host);
      }
    }
  }

  /** Reports whether a rule gives the element a pointer, as opposed to its inheriting one. */
  hasOwnPointer(el: Element): boolean {
    this.pointers ??= new Set(this.rules.flatMap((rules) => rules.pointers).flatMap((selector) => select(document, selector)));
    return this.pointers.has(el) || (el as HTMLElement).style?.cursor === 'pointer';
  }
}

function closest(el: Element | null, selector: string): Element | null | undefined {
  try {
    return el?.closest(selector);
  } catch {
    return null;
  }
}
