// Turns a run's events into the lines that its page shows.
import { callInWords } from './calls';
import type { Entry, Event as RunEvent } from './schema';

export type LineState = 'going' | 'done' | 'failed' | 'waits' | 'held' | 'thought' | 'person' | 'warning';

export interface Line {
  state: LineState;
  text: string;
  /** What came of it: each call of a task, or why it failed. */
  details: string[];
}

export function linesOfEvents(events: RunEvent[]): Line[] {
  const lines: Line[] = [];
  let task: Line | undefined;
  let isRecipeStep = false;

  for (const event of events) {
    const { text = '', held } = event;
    // The line's mark says that it failed.
    const outcome = (event.outcome ?? '').replace(/^FAILED: /, '');

    switch (event.kind) {
      case 'task_started':
        if (task?.state === 'going') task.state = 'waits'; // it was cut off
        task = { state: 'going', text: withoutTaskType(text), details: [] };
        isRecipeStep = Boolean(event.recipe_step);
        lines.push(task);
        break;
      case 'call_finished':
        // A recipe's step has one call, which its line has described already.
        task?.details.push(isRecipeStep ? outcome : [callInWords(text), outcome].filter(Boolean).join(' → '));
        break;
      case 'task_finished':
        if (task) finish(task, outcome, event);
        break;
      case 'item_finished':
        lines.push({ state: endOf(event), text, details: !held && isNews(outcome, task) ? [outcome] : [] });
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

/** Takes "action: " from the front of "action: Pay the invoice". */
function withoutTaskType(text: string): string {
  return text.replace(/^\w+: /, '');
}

function endOf({ failed, held }: Pick<RunEvent, 'failed' | 'held'>): LineState {
  if (held) return 'held';
  return failed ? 'failed' : 'done';
}

function finish(task: Line, outcome: string, event: RunEvent): void {
  task.state = endOf(event);
  if (task.state === 'done') {
    if (outcome) task.state = 'waits';
    return;
  }
  if (isNews(outcome, task)) task.details.push(outcome);
}

/** A call's failure is also its task's and its item's. It is shown only the first time. */
function isNews(outcome: string, task?: Line): boolean {
  const reasonsShown = task?.state === 'failed' || task?.state === 'held' ? task.details.filter(Boolean) : [];
  return outcome !== '' && !reasonsShown.some((shown) => shown.includes(outcome) || outcome.endsWith(`: ${shown}`));
}

/** Is for a run on a fleet, whose workers send no events. */
export function linesOfHistory(history: Entry[]): Line[] {
  return history.map((entry) => ({
    state: endOf({ failed: Boolean(entry.error), held: entry.cause?.kind === 'held' }),
    text: entry.description,
    details: entry.error ? [entry.error] : [],
  }));
}
