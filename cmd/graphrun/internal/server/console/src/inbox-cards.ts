// Which cards the inbox shows. A card never leaves or moves by itself, so that no other Approve comes under the pointer.
import type { Question, RunList, Summary } from './schema';

export interface Card {
  /** Tells the cards apart, since a run that asks again has a second one. */
  id: number;
  run: Summary;
  /** Says what became of the card, such as "Approved". It is unset while the run still waits. */
  outcome?: string;
}

/** Returns what an answer carries, so that no other question can get it. A question in words has no key of its own. */
export function keyOfQuestion(question?: Question): string | undefined {
  return question?.key ?? question?.text;
}

/** Brings the cards up to date with the runs that wait now. New questions go to the end, the oldest first. */
export function updateCards(cards: Card[], list: RunList): Card[] {
  const waiting = list.runs ?? [];
  const updated = cards.map((card) => {
    if (card.outcome) return card;
    const run = waiting.find((run) => stillShows(card, run));
    if (run) return { ...card, run };
    return isBeyond(list, card.run) ? card : { ...card, outcome: 'This no longer waits for you' };
  });
  const fresh = waiting.filter((run) => !cards.some((card) => stillShows(card, run)));
  const nextId = (cards.at(-1)?.id ?? 0) + 1;
  return [...updated, ...fresh.toReversed().map((run, i) => ({ id: nextId + i, run }))];
}

/** A run that has changed since its card was dealt with is asking anew, even if the question is the same. */
function stillShows(card: Card, run: Summary): boolean {
  const isSameQuestion = card.run.run_id === run.run_id && keyOfQuestion(card.run.question) === keyOfQuestion(run.question);
  return isSameQuestion && (!card.outcome || card.run.updated === run.updated);
}

/** Says whether a run is older than all of a list that was cut short. The list then does not tell whether it waits. */
function isBeyond(list: RunList, run: Summary): boolean {
  const oldest = list.runs?.at(-1);
  return Boolean(list.next && oldest && Date.parse(run.created) < Date.parse(oldest.created));
}
