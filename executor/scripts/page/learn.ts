// Learns a list whose fields may be texts, states or its heading. The texts find the items, and the others are added to their pattern.

import type { FieldPattern, LearnListResult, ListPattern } from '../shared/protocol';
import { fold } from '../shared/text';
import { learnTexts } from './example';
import { headingElementOver, itemsOf } from './list';
import { follow, readPlace, wordsOf } from './places';
import { asksForState, hasState, OF_HEADING } from './traits';

export function learnList(target: Element | null, fields: FieldPattern[]): LearnListResult {
  // A heading may as well be a card's title, so it is taken for a text unless its field's name says otherwise, or that fails.
  const apart = fields.filter((field) => asksForState(field) || field.name === OF_HEADING);
  const first = apart.length ? learnApart(target, fields, apart) : undefined;
  if (first) return first;
  const plain = learnTexts(target, fields);
  if (plain.pattern) return plain;
  for (const field of fields.filter((other) => !apart.includes(other))) {
    const learnt = learnApart(target, fields, [...apart, field]);
    if (learnt) return learnt;
  }
  return plain;
}

/** Returns undefined unless each of the fields that are set apart is a state or a heading. */
function learnApart(target: Element | null, fields: FieldPattern[], apart: FieldPattern[]): LearnListResult | undefined {
  const learnt = learnTexts(target, fields.filter((field) => !apart.includes(field)));
  const { pattern } = learnt;
  if (!pattern) return undefined;
  const everywhere = itemsOf({ ...pattern, under: undefined });
  const traits = apart.flatMap((field) => learnState(field, pattern, everywhere) ?? learnHeading(field, everywhere) ?? []);
  if (traits.length < apart.length) return undefined;

  const all = [...pattern.fields, ...traits];
  pattern.fields = fields.flatMap(({ name }) => all.find((field) => field.name === name) ?? []);
  // Whoever asks for each item's heading wants the items of every heading.
  if (target || !traits.some(({ of }) => of === OF_HEADING)) return learnt;
  return { pattern: { ...pattern, under: undefined } };
}

function learnHeading(field: FieldPattern, items: Element[]): FieldPattern | undefined {
  const bare = (text: string) => fold(text.replace(/\(\d+\)\s*$/, ''));
  const headings = new Set(items.flatMap((item) => headingElementOver(item) ?? []));
  return [...headings].some((heading) => bare(wordsOf(heading)) === bare(field.example ?? '')) ? { ...field, at: '.', of: OF_HEADING } : undefined;
}

/** A state is read where it tells the items apart: a sender may always be bold, and a subject only while it is unread. */
function learnState(field: FieldPattern, pattern: ListPattern, items: Element[]): FieldPattern | undefined {
  const state = field.example ?? '';
  if (!asksForState(field) || items.some((item) => fold(wordsOf(item)).split(' ').includes(state))) return undefined;
  const countAt = (at: string) => items.filter((item) => follow([item], at === '.' ? [] : readPlace(at)).some((el) => hasState(el, state))).length;
  const own = pattern.fields.flatMap(({ at }) => at ?? []);
  const places = (state === 'bold' ? [...own, '.'] : ['.']).filter(countAt);
  const at = places.find((place) => countAt(place) < items.length) ?? places[0];
  return at ? { ...field, at, of: state } : undefined;
}
