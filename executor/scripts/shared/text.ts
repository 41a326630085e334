/** Returns text on one line, without the characters that take no room. */
export function clean(text: string): string {
  return text.replace(/[\u200b\u00ad]/g, '').replace(/\s+/g, ' ').trim();
}

/** Is `clean`, but keeps the fixed space that holds a number's groups together. */
export function cleanKeepingNumbers(text: string): string {
  return text.split(/(?<=\d)[\u00a0\u202f](?=\d{3}\b)/).map(clean).join('\u00a0');
}

/** Returns text in a form that ignores its case and spacing. */
export function fold(text: string): string {
  return clean(text).toLowerCase();
}

/** Returns where `text` stands in `whole`: as it is written, or else with any spacing. */
export function passageIn(whole: string, text: string): { from: number; to: number } | { error: string } {
  const literal = (part: string) => part.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
  const loose = text.trim().split(/\s+/).map(literal).join('\\s*');
  for (const source of [literal(text), loose]) {
    const found = [...whole.matchAll(new RegExp(source, 'g'))];
    if (found.length === 1) return { from: found[0].index, to: found[0].index + found[0][0].length };
    if (found.length > 1) return { error: `${JSON.stringify(text)} stands in ${found.length} places: give more of the words around it` };
  }
  return { error: `${JSON.stringify(text)} is not in it` };
}

const FILLER = /^(icons?|ico|btn|button|fa[srlb]?|bi|mdi|glyphicon|material|symbols|outlined?|solid|regular|svg|png|gif|jpe?g|webp|img|images?|ui|js|lucide|sm|md|lg|xs|xl|px|py|flex|inline|text|[a-z]|\d+)$/i;

/** Returns the first few words of some class names, file names and ids that say what an icon shows. */
export function tellingWords(identifiers: string[]): string[] {
  const words = identifiers.join(' ').replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase().split(/[^\p{L}\p{N}]+/u);
  return [...new Set(words.filter((word) => word && !FILLER.test(word)))].slice(0, 4);
}
