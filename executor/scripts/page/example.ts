// Learns a list's pattern from one item: which elements are its items, and where each field stands in them.

import type { FieldPattern, LearnListResult, ListPattern } from '../shared/protocol';
import { fold } from '../shared/text';
import { allElements } from './dom';
import { atAnyPosition, hasSeveralLabels, labelOf } from './labels';
import { headingElementOver, headingOver, itemsOf, outerItemsOf } from './list';
import { topOfThread } from './nesting';
import { chainTo, childrenOf, fits, follow, FORMATTING, isReplaced, isShown, kindOf, lastingClasses, parentElementOf, type Step, wordsOf, writePlace } from './places';

const ROW = 'tr, li, article, [role=row], [role=listitem], [role=option], [role=article], [role=treeitem]';
const CELL = 'td, th, [role$=cell]';
const LABEL = /label|tag|badge|chip|topic|pill/i;
const COLOUR = /red|green|blue|yellow|orange|purple|pink|gr[ae]y|teal|success|warning|danger|info|error|primary|secondary/;

/** How many of an item's ancestors are part of its place. */
const ANCESTORS = 4;
/** How many ids of the boxes around a list are kept. The nearest ones may go with its last item. */
const MOST_IDS = 3;

/** Returns the pattern, and how many items like these stand under other headings. A field that no item shows is `missing`. */
export function learnTexts(target: Element | null, fields: FieldPattern[]): LearnListResult {
  const near = target ?? document.body;
  const shown = fields.filter(({ name, example = '' }) => name !== 'url' || !/^(https?:|\/|$)/.test(example));
  const found = shown.map((field) => nearest(near, field.example ?? ''));
  const lacking = shown.find((_, index) => !found[index]);
  if (lacking || !shown.length) return { missing: lacking?.example ?? '' };

  const item = itemAround(found as Element[], near);
  const outerItem = topOfThread(item);
  const pattern: ListPattern = { item: writePlace(placeOfItem(outerItem)), within: idsAround(outerItem), fields: [] };
  const everywhere = itemsOf(pattern);
  const heading = headingOver(outerItem);
  const holdsAll = !!target && everywhere.every((other) => target.contains(other));
  if (!holdsAll && outerItemsOf(pattern).some((other) => headingOver(other) !== heading)) pattern.under = heading;

  // The example's own item comes first, since a text such as "open" may stand in another field elsewhere.
  const items = [item, ...itemsOf(pattern).filter((other) => other !== item)];
  const holders = shown.map(({ example = '' }) => {
    const inItems = (whole: boolean) => items.values().map((other) => ({ item: other, el: showing(other, example, whole) })).find(({ el }) => el);
    const own = showing(item, example, true) ?? showing(item, example, false);
    return own ? { item, el: own } : inItems(true) ?? inItems(false);
  });
  for (const [index, field] of shown.entries()) {
    const holder = holders[index];
    if (!holder?.el) return { missing: field.example ?? '' };
    const others = holders.flatMap((other) => (other?.el && other.el !== holder.el ? other.el : []));
    pattern.fields.push(learnField(field, holder.el, holder.item, items, others));
  }
  if (!shown.some(({ name }) => name === 'url')) pattern.link = placeOfLink(item, items);
  const own = new Set(items);
  const otherHeadings = new Set(everywhere.filter((other) => !own.has(other)).flatMap((other) => headingElementOver(other) ?? []));
  return { pattern, elsewhere: everywhere.length - items.length, heading, otherHeadings: Array.from(otherHeadings, (el) => wordsOf(el)) };
}

/** Returns the element that shows a text and is nearest to another. */
function nearest(near: Element, text: string): Element | undefined {
  for (let around: Element | null = near; around; around = parentElementOf(around)) {
    const found = showing(around, text, true) ?? showing(around, text, false);
    if (found) return found;
  }
  return undefined;
}

/** Returns the first innermost element that shows a text, as all of its words or as a part of them. */
function showing(scope: Element, text: string, whole: boolean): Element | undefined {
  const wanted = fold(text.replace(/…$/, ''));
  const squeezed = wanted.replace(/\s/g, '');
  const mayHave = (el: Element) => !el.childElementCount || !!el.shadowRoot || fold(el.textContent).replace(/\s/g, '').includes(squeezed);
  const has = (el: Element) => (whole ? [true, false].some((own) => fold(wordsOf(el, own)) === wanted) : partOf(wordsOf(el), wanted));
  const all = [scope, ...allElements(scope)].filter((el) => wanted && mayHave(el) && has(el));
  return all.find((el) => !all.some((other) => other !== el && chainTo(other, null).includes(el)));
}

/** Finds a text within another, as whole words. */
function partOf(whole: string, part: string): RegExpExecArray | null {
  const literal = part.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
  return new RegExp(`(?<![\\p{sc=Latin}\\p{sc=Cyrillic}\\d])${literal}(?![\\p{sc=Latin}\\p{sc=Cyrillic}\\d])`, 'iu').exec(whole);
}

/** Returns the smallest thing that repeats and holds the most examples. */
function itemAround(examples: Element[], near: Element): Element {
  const anchor = examples.find((el) => near.contains(el)) ?? examples[0];
  const chain = chainTo(anchor, document.body).reverse();
  const held = (el: Element) => examples.filter((example) => chainTo(example, null).includes(el)).length;
  const isWholeRow = (el: Element) => el.matches(ROW) && held(el) === examples.length;
  const isReply = (el: Element) => topOfThread(el) !== el;
  const repeating = chain.filter((el) => isWholeRow(el) || isReply(el) || ((el.matches(ROW) || alikeSiblings(el).length) && !isPartOfItem(el)));
  // An example that only another item shows must not make the whole list the item.
  const candidates = repeating.filter((el, index) => index === 0 || !alikeSiblings(repeating[0]).length || el.matches(ROW));
  const best = candidates.reduce<Element | undefined>((most, el) => (!most || held(el) > held(most) ? el : most), undefined);
  if (best) return best;

  const holders = chain.filter((el) => held(el) === examples.length);
  const named = holders.filter((el) => lastingClasses(el).some((name) => /(item|card|row|entry|result)$/i.test(name)));
  return named[0] ?? holders.find((el) => el.childElementCount > 1) ?? holders[0] ?? anchor;
}

/** A cell, a label and a line of a card have siblings like them too. */
function isPartOfItem(el: Element): boolean {
  const isOneText = allElements(el).filter((inner) => !inner.childElementCount && inner.textContent.trim()).length <= 1;
  const above = chainTo(el, document.body).slice(-4, -1);
  const isInCard = (outer: Element) => alikeSiblings(outer).length > 0 && (!el.matches(ROW) || !headingOver(el, outer));
  return el.matches(CELL) || (isOneText && (above.some(isInCard) || isInLineOfEveryCard(el)));
}

/** The links of "owner / name" are parts of a card however deep they lie, since they share a line and the other cards have as many. */
function isInLineOfEveryCard(el: Element): boolean {
  const sharesLine = (other: Element) => Math.abs(other.getBoundingClientRect().top - el.getBoundingClientRect().top) < 4;
  if (el.matches(ROW) || !alikeSiblings(el).every(sharesLine)) return false;
  const countIn = (card: Element) => allElements(card).filter((part) => kindOf(part) === kindOf(el)).length;
  return chainTo(el, document.body).slice(0, -1).some((card) => {
    const others = alikeSiblings(card);
    return others.filter((other) => countIn(other) === countIn(card)).length > others.length / 2;
  });
}

function alikeSiblings(el: Element): Element[] {
  const partsOf = (other: Element) => new Set(allElements(other).slice(0, 200).map(kindOf));
  const own = partsOf(el);
  const parent = parentElementOf(el);
  return (parent ? childrenOf(parent).slice(0, 50) : []).filter((other) => {
    if (other === el || other.localName !== el.localName || !isShown(other) || !other.textContent.trim() && !other.shadowRoot) return false;
    const parts = partsOf(other);
    const sharesClass = kindOf(other) === kindOf(el) || lastingClasses(el).some((name) => other.classList.contains(name));
    const shared = parts.intersection(own).size;
    return sharesClass && (shared >= Math.max(parts.size, own.size) / 2 || shared === Math.min(parts.size, own.size) && shared > 0 || el.matches(ROW));
  });
}

/** Returns where a table's rows stand, so that their place is found on a day with no table. The others are rows of other tables. */
export function placeOfRows(row: Element, others: Element[]): ListPattern {
  const heading = headingOver(row);
  const partsOfTable = 2; // the table itself, and its body
  const holder = placeOfHolder(row, ANCESTORS + partsOfTable);
  return {
    item: writePlace([...holder, { tag: row.localName, classes: [] }]),
    under: others.some((other) => headingOver(other) !== heading) ? heading : undefined,
    within: idsAround(row),
    fields: [],
  };
}

/** An id with a digit is likely to be another one tomorrow. */
function idsAround(item: Element): string | undefined {
  const ids = chainTo(item, document.body).slice(0, -1).map((box) => box.getAttribute('id') ?? '').filter((id) => /^[a-z_-]+$/i.test(id));
  return ids.reverse().slice(0, MOST_IDS).join(' ') || undefined;
}

function placeOfHolder(item: Element, depth: number): Step[] {
  const ancestors = chainTo(item, document.documentElement).slice(-1 - depth, -1);
  return ancestors.map((el) => ({ tag: el.localName, classes: el === document.body ? [] : lastingClasses(el).slice(0, 1) }));
}

function placeOfItem(item: Element): Step[] {
  const siblings = alikeSiblings(item);
  const common = lastingClasses(item).filter((name) => siblings.every((other) => other.classList.contains(name)));
  const mayVary = !common.length && !item.matches(ROW) && !lastingClasses(item).length && !siblings.some((other) => lastingClasses(other).length);
  return [...placeOfHolder(item, ANCESTORS), { tag: item.localName, classes: common.slice(0, 1), bare: mayVary }];
}

function learnField(field: FieldPattern, shown: Element, item: Element, items: Element[], others: Element[]): FieldPattern {
  let el = shown;
  // Another item may have the same field without the bold type or the link, or in several paragraphs.
  while (el !== item && el.parentElement && wordsOf(el.parentElement) === wordsOf(el) && isOnlyDress(el, item)) el = el.parentElement;

  const example = fold((field.example ?? '').replace(/…$/, ''));
  const place = placeIn(item, el, items, others, !!field.list);
  const ownLabel = labelOf(el, item);
  const label = ownLabel && !el.closest(CELL) && hasSeveralLabels(items, atAnyPosition(place)) ? ownLabel : undefined;
  const learnt: FieldPattern = { ...field, label, at: writePlace(label ? atAnyPosition(place) : place) || '.' };
  const withBadges = !partOf(wordsOf(el, true), example);
  const text = wordsOf(el, !withBadges);
  const part = partOf(text, example);
  if (withBadges) learnt.whole = true;
  if (part && part[0].length < text.length && !(part.index === 0 && (field.example?.endsWith('…') || !/^\s*[^\s\p{L}]|^\s+\p{L}+\s*($|\d)/u.test(text.slice(part[0].length)) && /\p{L}$/u.test(example)))) {
    learnt.after = /[^\s\d]+\s*$/.exec(text.slice(0, part.index))?.[0].trim();
    learnt.before = /^\s*[^\s\d]+/.exec(text.slice(part.index + part[0].length))?.[0].trim();
  }
  return learnt;
}

function isOnlyDress(el: Element, item: Element): boolean {
  if (el.localName === 'p') return !lastingClasses(el).length && el.parentElement !== item;
  const isPlain = FORMATTING.test(el.localName) && !lastingClasses(el).length;
  const isLoneLink = el.localName === 'a' && !!el.parentElement?.matches(`${CELL}, h1, h2, h3, h4, h5`);
  return isPlain && (el.localName !== 'a' || isLoneLink);
}

/** Returns the steps from an item to a field. Each is chosen by how the other items look at that depth. */
function placeIn(item: Element, field: Element, items: Element[], others: Element[], isList: boolean): Step[] {
  const steps: Step[] = [];
  let parents = items;
  for (const el of chainTo(field, item)) {
    const step = stepTo(el, parents, others, { isList, isLabel: chainTo(field, el.parentElement?.parentElement ?? null).some((part) => LABEL.test(part.getAttribute('class') ?? '')) });
    steps.push(step);
    parents = follow(parents, [step]);
  }
  return steps;
}

function stepTo(el: Element, parents: Element[], otherFields: Element[], { isList, isLabel }: { isList: boolean; isLabel: boolean }): Step {
  const siblings = childrenOf(parentElementOf(el) ?? el);
  const groupsOf = (step: Step) => parents.map((parent) => childrenOf(parent).filter((child) => fits(child, step)));
  const byPosition = (step: Step): Step => ({ ...step, nth: siblings.filter((other) => fits(other, step)).indexOf(el) + 1 });
  const tag = el.localName;
  if (el.matches(CELL)) return byPosition({ tag, classes: [] });

  // A class that only says which value this is, as badge-stale or label-red do, is no part of the place.
  const value = fold(el.textContent).replace(/\s/g, '-');
  const [base, ...further] = lastingClasses(el).filter((name, index) => index === 0 || !(COLOUR.test(name) || name.toLowerCase().split(/[-_]+/).includes(value)));
  let step: Step = { tag, classes: base ? [base] : [], bare: !base, replaced: isReplaced(el) };
  const isTelling = (name: string) => groupsOf(step).some((group) => group.some((other) => other.classList.contains(name)) && group.some((other) => !other.classList.contains(name)));
  step = { ...step, classes: [...step.classes, ...further.filter(isTelling).slice(0, 1)] };

  const groups = groupsOf(step);
  const counts = new Set(groups.map((group) => group.length).filter(Boolean));
  const sharesWithField = groups.flat().some((other) => other !== el && otherFields.some((field) => other.contains(field) && !el.contains(field)) && groups.some((group) => group.includes(other) && group.length > 1));
  if (Math.max(...counts) <= 1) {
    // Classes may vary where the position does not.
    const byTag = groupsOf({ tag, classes: [] });
    const isColumn = groups.some((group) => !group.length) && byTag.every((group) => group.length === byTag[0].length);
    return isColumn && !isLabel && !step.replaced ? byPosition({ tag, classes: [] }) : step;
  }
  const isRun = tag === 'li' || isLabel || (counts.size > 1 && (!!base || tag === 'a' || Math.max(...counts) - Math.min(...counts) > 1));
  if (!sharesWithField && (isList || isRun)) return step;
  if (counts.size === 1) return byPosition(step);

  // Where the position varies, a field that is the only one with a number is known by that.
  const numeric = { ...step, numeric: true };
  const found = groupsOf(numeric).map((group) => group.length);
  const isTheNumber = fits(el, numeric) && Math.max(...found) === 1 && found.filter(Boolean).length > found.length / 2;
  return isTheNumber ? numeric : fromLikelierEnd(byPosition(step), el, groups);
}

/** Where some items have an extra element, a field is counted from the end at which it looks most alike in all of them. */
function fromLikelierEnd(step: Step, el: Element, groups: Element[][]): Step {
  const lookOf = (other: Element) => {
    const { fontSize, fontWeight, color, backgroundColor } = getComputedStyle(other);
    const text = other.textContent;
    return [fontSize + fontWeight + color + backgroundColor, /\d/.test(text), /\p{Ll}/u.test(text), /\s/.test(text.trim()), other.childElementCount];
  };
  const own = lookOf(el);
  const likeness = (index: number) => groups.flatMap((group) => group.at(index) ?? []).flatMap(lookOf).filter((trait, at) => trait === own[at % own.length]).length;
  const fromStart = (step.nth ?? 1) - 1;
  const fromEnd = fromStart - (groups.find((group) => group.includes(el))?.length ?? 0);
  return likeness(fromEnd) > likeness(fromStart) ? { ...step, nth: fromEnd } : step;
}

/** Returns the place of the link that leads to the item's own page: one that differs from item to item, and best a heading's. */
function placeOfLink(item: Element, items: Element[]): string | undefined {
  if (item.closest('a[href]')) return '.';
  const links = allElements(item).filter((el) => el instanceof HTMLAnchorElement).filter((link) => /^https?:/.test(link.href) && link.getAttribute('href') !== '#' && isShown(link));
  const scored = links.map((link, index) => {
    const steps = placeIn(item, link, items, links, false);
    const addresses = new Set(items.map((other) => (follow([other], steps)[0] as HTMLAnchorElement | undefined)?.href));
    const isTitle = !!link.closest('h1, h2, h3, h4, h5, h6') || !!link.querySelector('h1, h2, h3, h4, h5, h6') || /title/i.test(link.className);
    return { steps, score: 10 * addresses.size / items.length + (isTitle ? 3 : 0) + (link.textContent.trim() ? 2 : 0) - index / links.length };
  });
  const [best] = scored.sort((a, b) => b.score - a.score);
  return best && writePlace(best.steps);
}
