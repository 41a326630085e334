// Reads a typed value back. If the field has made another value of it, this tries the field's own format with real keys,
// and at last gives the field its earlier value again, so that no wrong one is left to be sent.

import { formatIn, isDateLike } from '../shared/dates';
import { decimalMarkIn } from '../shared/numbers';
import type { Armed, Ending } from '../shared/protocol';
import { passageIn } from '../shared/text';
import { firstSpelling, holds, otherSpellings, type Wanted } from '../shared/values';
import { commit } from './enter';
import { inPage } from './frames';
import { clearByKeys, isTypable, typeByKeys } from './keys';
import type { Settled } from './settle';
import { fieldOf, timing, type Widget } from './widget';

/** A number has two decimal marks to try, each with and without its decimal places, and then its plain digits. */
const MOST_TRIES = 5;

interface Typing {
  text: string;
  oldText?: string;
}

/** A call that has typed its text once. */
interface Trial {
  widget: Widget;
  call: Typing;
  was: Armed;
  /** Ends one try at the value, and reads the field. */
  end: (ending: Ending) => Promise<Settled>;
  live: () => boolean;
  /** Reports whether the page has exchanged anything with a server since the call began. */
  hasSent: () => boolean;
}

/** What a call has made of a typed value. The state is the field's after the first try, unless a later one has worked. */
export interface Typed extends Settled {
  kept?: boolean;
  /** The field has its earlier value again. */
  restored?: boolean;
}

/** Returns what the field must hold after the call, unless its kind of widget reads the value back itself. */
export function wantedBy({ text, oldText }: Typing, { notation, takes, options, value = '' }: Armed): Wanted | undefined {
  if (!notation || options || !/^(text|date|cell)$/.test(takes)) return undefined;
  if (!oldText) return { text, notation };
  const passage = passageIn(value, oldText);
  return 'error' in passage ? undefined : { text: value.slice(0, passage.from) + text + value.slice(passage.to), notation };
}

/** Returns the text to type first. */
export function spell(call: Typing, was: Armed): string {
  const wanted = call.oldText ? undefined : wantedBy(call, was);
  return wanted ? firstSpelling(wanted) : call.text;
}

export async function readBack(trial: Trial, given: Wanted): Promise<Typed> {
  const { widget, call, was, end, live } = trial;
  const first = await end({ wanted: given, mayRetype: true });
  const shown = first.state?.value;
  if (shown === undefined || first.blocked) return first;
  if (holds(shown, given)) return { ...first, kept: true };

  const rearm = async ({ unanswered }: Settled) => (live() ? inPage(widget.frame, 'rearm', widget.el, given.text, unanswered || trial.hasSent()) : undefined);
  const retyping = await rearm(first);
  if (!retyping) return first;
  const field = await fieldOf(widget);
  const takesKeys = retyping.takesKeys && !call.oldText && isTypable(given.text);
  const tried = new Set<string>();
  let wanted = learn(given, retyping.placeholder); // a mask may state its format only once it has the focus
  let latest = shown;

  while (takesKeys && tried.size < MOST_TRIES) {
    const blank = await clearByKeys(widget, field);
    wanted = learn(wanted, blank);
    const spelling = otherSpellings(wanted, shown, /\d/.test(blank) ? blank : latest).find((other) => !tried.has(other));
    if (spelling === undefined) break;
    tried.add(spelling);
    await typeByKeys(widget, field, spelling);
    if (was.takes === 'date' && isDateLike(given.text)) await commit(widget);
    const again = await end({ wanted, mayRetype: true, filled: false });
    if (again.state?.value === undefined) return again;
    latest = again.state.value;
    if (holds(latest, wanted)) return { ...again, kept: true };
    if (!await rearm(again)) return again;
    if (latest !== spelling) wanted = learn(wanted, latest);
  }

  const earlier = { ...given, text: was.value ?? '' };
  if (await field.inputValue() !== earlier.text) await field.fill(earlier.text, timing);
  const last = await end({ wanted: earlier });
  return { ...last, state: first.state, restored: shown !== earlier.text && holds(last.state?.value ?? shown, earlier) };
}

/** Adds what a text gives away of the field's notation. The field must have written that text itself, and not merely kept it. */
function learn({ text, notation }: Wanted, written: string): Wanted {
  return { text, notation: { ...notation, decimal: notation.decimal ?? decimalMarkIn(written), format: notation.format ?? formatIn(written) } };
}
