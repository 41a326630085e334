// A listener on an ancestor picks the elements that it serves in its own source. This reads which those are.

const WAYS: [RegExp, (found: string) => string][] = [
  [/\.(?:closest|matches|is)\(\s*(["'`])(.+?)\1/g, (selector) => selector],
  [/(?:classList\.contains\(|hasClass\(|className\s*===?)\s*(["'`])([\w-]+)\1/g, (name) => `.${name}`],
  [/\.id\s*===?\s*(["'`])([\w-]+)\1/g, (id) => `#${id}`],
  [/\.(?:tagName|nodeName|localName)\s*===?\s*(["'`])(\w+)\1/g, (tag) => tag.toLowerCase()],
  [/\.(?:get|has)Attribute\(\s*(["'`])(data-[\w-]+)\1/g, (name) => `[${name}]`],
  [/\.(dataset)\.(\w+)/g, (key) => `[data-${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}]`],
];

/** A test such as `target.is('a')`, of whether the event came from certain elements. */
const TEST = String.raw`[\w$.]+\.(?:closest|matches|is|contains|hasClass)\(\s*(?:"[^"]*"|'[^']*')\s*\)`;
/** A line such as `if (target.is('a')) return;` names the elements that the listener passes over. */
const EARLY_RETURN = new RegExp(String.raw`\bif\s*\(\s*${TEST}(?:\s*\|\|\s*${TEST})*\s*\)\s*\{?\s*return *[;}\n]`, 'g');

export function selectorsIn(source: string): string[] {
  const serving = source.replace(EARLY_RETURN, '');
  const selectors = WAYS.flatMap(([way, toSelector]) => Array.from(serving.matchAll(way), (found) => toSelector(found[2])));
  return [...new Set(selectors)].filter((selector) => !selector.includes('${'));
}
