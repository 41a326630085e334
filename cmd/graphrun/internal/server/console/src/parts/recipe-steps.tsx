// What a recipe does, in plain words.
import type { VNode } from 'preact';
import type { PlainStep } from '../schema';

interface Props {
  steps: PlainStep[];
  /** The line that was chosen last. */
  line?: number;
  onChoose: (line: number) => void;
}

/** Lists the steps of one depth. Those that follow a step at a greater depth are nested in it. */
export function PlainSteps({ steps, line, onChoose }: Props): VNode {
  const groups: { step: PlainStep; inner: PlainStep[] }[] = [];
  for (const step of steps) {
    if (step.depth === steps[0].depth) groups.push({ step, inner: [] });
    else groups.at(-1)?.inner.push(step);
  }
  return (
    <ol class={steps[0]?.depth ? undefined : 'plain-steps'}>
      {groups.map(({ step, inner }) => (
        <li>
          <button type="button" title={`Go to line ${step.line}`} aria-current={step.line === line} onClick={() => onChoose(step.line)}>
            <span class="number">{step.number ?? '·'}</span>
            <span>
              {step.text}
              {step.notes?.map((note) => <small>{note}</small>)}
            </span>
            {step.changes && <span class="badge warning">Changes</span>}
            {step.may_change && <span class="badge">May change</span>}
          </button>
          {inner.length > 0 && <PlainSteps steps={inner} line={line} onChoose={onChoose} />}
        </li>
      ))}
    </ol>
  );
}

/** Shows lines such as "Reads: the total (step 3)" under their labels. */
export function Facts({ summary }: { summary: string[] }): VNode {
  const facts = new Map<string, string[]>();
  for (const line of summary) {
    const [, label = 'Also', fact = line] = /^([\w ]+): (.*)/.exec(line) ?? [];
    facts.set(label, [...(facts.get(label) ?? []), fact]);
  }
  return (
    <dl class="recipe-facts">
      {[...facts].map(([label, lines]) => (
        <>
          <dt>{label}</dt>
          <dd>{lines.join('\n')}</dd>
        </>
      ))}
    </dl>
  );
}
