// Reads a typed value back. If the field has made another value of it, this tries the field's own format with real keys,
// and at last gives the field its earlier value again, so that no wrong one is left to be sent.

import { formatIn, formatOf, isDateLike, parseISO } from '../shared/dates';
import { decimalMarkIn } from '../shared/numbers';
import type { Armed, Ending, TypeArgs } from '../shared/protocol';
import { passageIn } from '../shared/text';
import { asMeant, dayWithoutFormat, decimalOf, firstSpelling, hasTwoReadings, holds, otherSpellings, type Wanted, withFormat } from '../shared/values';
import { clickDay, commit } from './enter';
import { inPage } from './frames';
import { clearByKeys, isTypable, typeByKeys } from './keys';
import type { Rested } from './settle';
import { fieldOf, timing, type Widget } from './widget';

/** A number has two decimal marks to try, each with and without its decimal places, and then its plain digits. */
const MOST_TRIES = 5;
/** A day that is further away in a calendar is typed. */
const MOST_TURNS = 36;

/** A call that has typed its text once. */
interface Trial {
  widget: Widget;
  call: TypeArgs;
  was: Armed;
  /** Ends one try at the value, and reads the field. */
  end: (ending: Ending) => Promise<Rested>;
  live: () => boolean;
  /** Reports whether the page has exchanged anything with a server since the call began. */
  hasSent: () => boolean;
}

/** What a call has made of a typed value. The state is the field's after the first try, unless a later one has worked. */
export interface Typed extends Rested {
  kept?: boolean;
  /** The field has its earlier value again. */
  restored?: boolean;
}

/** Returns the call's text, with its number written so that the field takes it for what it is. */
export function textFor({ text, oldText, number }: TypeArgs, { notation, takes, options }: Armed, runLocale: string): string {
  if (!notation || options || oldText) return text;
  const takesNumbers = /^(cell|slider)$/.test(takes) || (/^(text|date)$/.test(takes) && /^(text|number)$/.test(notation.kind));
  return takesNumbers ? asMeant({ text, notation }, number, runLocale) : text;
}

/** Returns what the field must hold after the call, unless its kind of widget reads the value back itself. */
export function wantedBy({ text, oldText }: TypeArgs, { notation, takes, options, value = '' }: Armed): Wanted | undefined {
  if (!notation || options || !/^(text|date|cell)$/.test(takes)) return undefined;
  if (!oldText) return { text, notation };
  const passage = passageIn(value, oldText);
  return 'error' in passage ? undefined : { text: value.slice(0, passage.from) + text + value.slice(passage.to), notation };
}

/** Returns the text to type first. */
export function spell(call: TypeArgs, was: Armed): string {
  const wanted = call.oldText ? undefined : wantedBy(call, was);
  return wanted ? firstSpelling(wanted) : call.text;
}

export async function readBack(trial: Trial, given: Wanted): Promise<Typed> {
  const { widget, call, was, end, live } = trial;
  const first = await end({ wanted: given, mayRetype: true });
  const shown = first.state?.value;
  if (shown === undefined || first.blocked) return first;
  // If a field falls back to an earlier "03/04/2026", nothing says which day that is.
  const saysNothing = (text: string, wanted: Wanted) => text === was.value && !!dayWithoutFormat(wanted) && hasTwoReadings(text);
  const isKept = (text: string, wanted: Wanted) => holds(text, wanted) && !saysNothing(text, wanted);
  if (isKept(shown, given)) return { ...first, kept: true };

  const rearm = async ({ unanswered }: Rested) => (live() ? inPage(widget.frame, 'rearm', widget.el, given.text, unanswered || trial.hasSent()) : undefined);
  const retyping = await rearm(first);
  if (!retyping) return first;
  const field = await fieldOf(widget);
  const takesKeys = retyping.takesKeys && !call.oldText && isTypable(given.text);
  const tried = new Set<string>();
  let wanted = learn(given, retyping.placeholder); // a mask may state its format only once it has the focus
  let latest = shown;

  // A calendar names its month, so a click in it needs no guess at the field's format.
  const day = dayWithoutFormat(wanted) && parseISO(given.text);
  if (takesKeys && day && await clickDay(widget, day, MOST_TURNS).catch(() => false)) {
    const picked = await field.inputValue();
    const inItsFormat = ['dd/mm/yyyy', 'mm/dd/yyyy'].map((format) => withFormat(given, format)).find((one) => holds(picked, one));
    const again = await end({ wanted: inItsFormat ?? given, mayRetype: true, filled: false });
    if (inItsFormat && holds(again.state?.value ?? '', inItsFormat)) return { ...again, kept: true };
    if (!await rearm(again)) return again;
  }

  /** Types a spelling into the emptied field, and reads the field. */
  const retype = async (spelling: string, ending: Ending) => {
    await typeByKeys(widget, field, spelling);
    if (was.takes === 'date' && isDateLike(given.text)) await commit(widget);
    return end({ ...ending, mayRetype: true, filled: false });
  };

  while (takesKeys && tried.size < MOST_TRIES) {
    const blank = await clearByKeys(widget, field);
    wanted = learn(wanted, blank);
    const spelling = otherSpellings(wanted, saysNothing(shown, wanted) ? '' : shown, /\d/.test(blank) ? blank : latest).find((other) => !tried.has(other));
    if (spelling === undefined) break;
    if (dayWithoutFormat(wanted) && hasTwoReadings(spelling)) {
      // The page's language has proposed an order, and the field would echo either. It takes a 25th in its own order only.
      const taken = [];
      for (const probe of probesFor(wanted)) {
        await clearByKeys(widget, field);
        const probed = await retype(firstSpelling(probe), { wanted: probe, leave: 'always' });
        if (holds(probed.state?.value ?? '', probe)) taken.push(probe.notation);
        if (!await rearm(probed)) return probed;
      }
      if (!taken.length) break;
      wanted = { ...wanted, notation: taken[0] };
      continue;
    }
    tried.add(spelling);
    const again = await retype(spelling, { wanted });
    if (again.state?.value === undefined) return again;
    latest = again.state.value;
    if (isKept(latest, wanted)) return { ...again, kept: true };
    if (!await rearm(again)) return again;
    if (latest !== spelling) wanted = learn(wanted, latest);
  }

  const earlier = { ...given, text: was.value ?? '' };
  if (await field.inputValue() !== earlier.text) await field.fill(earlier.text, timing);
  const last = await end({ wanted: earlier });
  return { ...last, state: first.state, restored: shown !== earlier.text && holds(last.state?.value ?? shown, earlier) };
}

/** Returns the 25th of the wanted month in the order of the page's language, which decides for a field that takes both, and then in the other. */
function probesFor(wanted: Wanted): Wanted[] {
  const usual = formatOf(wanted.notation.locale) ?? '';
  const swapped = usual.replace(/dd|mm/g, (part) => (part === 'dd' ? 'mm' : 'dd'));
  const time = /[ T]\d\d?:\d\d.*/.exec(wanted.text)?.[0] ?? '';
  const text = `${dayWithoutFormat(wanted)?.slice(0, -2)}25${time}`;
  return usual ? [usual, swapped].map((format) => withFormat({ ...wanted, text }, format)) : [];
}

/** Adds what a text gives away of the field's notation. The field must have written that text itself, and not merely kept it. */
function learn({ text, notation }: Wanted, written: string): Wanted {
  const { givenDecimal = decimalOf(notation), decimal = decimalMarkIn(written), format = formatIn(written) } = notation;
  return { text, notation: { ...notation, givenDecimal, decimal, format } };
}
