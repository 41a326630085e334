// Turns a run's events into the lines that its page shows.
import type { Entry, Event as RunEvent } from './schema';

export type LineState = 'going' | 'done' | 'failed' | 'waits' | 'thought' | 'person' | 'warning';

export interface Line {
  state: LineState;
  text: string;
  /** What came of it: each call of a task, or why it failed. */
  details: string[];
}

export function linesOfEvents(events: RunEvent[]): Line[] {
  const lines: Line[] = [];
  let task: Line | undefined;
  let isOfRecipe = false;
  for (const { kind, text = '', outcome = '', failed, recipe_step } of events) {
    switch (kind) {
      case 'task_started':
        if (task?.state === 'going') task.state = 'waits'; // it was cut off
        task = { state: 'going', text: text.replace(/^\w+: /, ''), details: [] };
        isOfRecipe = Boolean(recipe_step);
        lines.push(task);
        break;
      case 'call_finished':
        if (task && isOfRecipe) task.details.push(outcome); // such a task is its one call
        else task?.details.push(outcome ? `${plainly(text)} → ${outcome}` : plainly(text));
        break;
      case 'task_finished':
        if (!task) break;
        task.state = failed ? 'failed' : outcome ? 'waits' : 'done';
        if (failed && !task.details.some((detail) => detail.includes(outcome))) task.details.push(outcome);
        break;
      case 'item_finished':
        lines.push({ state: failed ? 'failed' : 'done', text, details: outcome ? [outcome] : [] });
        break;
      case 'planned':
        if (text) lines.push({ state: 'thought', text, details: [] });
        break;
      case 'steered':
        lines.push({ state: 'person', text: `You said: ${text}`, details: [] });
        break;
      case 'warned':
        lines.push({ state: 'warning', text, details: [] });
    }
  }
  return lines;
}

/** Writes a call's tool as words: browser_select_option becomes Select option. */
function plainly(call: string): string {
  return call.replace(/^(?:browser_)?([a-z])([a-z_]*)(?= |$)/, (_, first: string, rest: string) => first.toUpperCase() + rest.replaceAll('_', ' '));
}

/** For a run on a fleet, whose workers send no events. */
export function linesOfHistory(history: Entry[]): Line[] {
  return history.map((entry) => ({
    state: entry.error ? 'failed' : 'done',
    text: entry.description,
    details: entry.error ? [entry.error] : [],
  }));
}
