import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Line, LineState } from '../activity';

const MOST_SHOWN = 300;

const MARKS: Record<LineState, [mark: string, meaning: string]> = {
  going: ['●', 'Going'],
  done: ['✓', 'Done'],
  failed: ['✕', 'Failed'],
  waits: ['○', 'Stopped'],
  held: ['–', 'Held by the dry run'],
  thought: ['›', 'Plan'],
  person: ['›', 'Steering'],
  warning: ['!', 'Warning'],
};

/** A run's tasks. The list follows the newest, unless the reader has scrolled up. */
export function Tasks({ lines, hasEnded }: { lines: Line[]; hasEnded: boolean }): VNode {
  const list = useRef<HTMLOListElement>(null);
  const follows = useRef(true);
  useLayoutEffect(() => {
    if (follows.current) list.current?.scrollTo(0, list.current.scrollHeight);
  });
  function onScroll(): void {
    const { scrollHeight, scrollTop, clientHeight } = list.current!;
    follows.current = scrollHeight - scrollTop - clientHeight < 40;
  }

  if (lines.length === 0) return <p class="quiet">{hasEnded ? 'The run did no task.' : 'No task has begun yet.'}</p>;
  return (
    <ol class="tasks" ref={list} onScroll={onScroll} tabIndex={0} aria-label="Tasks">
      {lines.length > MOST_SHOWN && <li class="thought"><span />Earlier lines are left out.</li>}
      {lines.slice(-MOST_SHOWN).map(({ state, text, details }) => {
        const shown = state === 'going' && hasEnded ? 'waits' : state;
        const [mark, meaning] = MARKS[shown];
        return (
          <li class={shown}>
            <span class="mark" role="img" aria-label={meaning}>{mark}</span>
            <div>{text}{details.map((detail) => <small title={detail}>{detail}</small>)}</div>
          </li>
        );
      })}
    </ol>
  );
}
