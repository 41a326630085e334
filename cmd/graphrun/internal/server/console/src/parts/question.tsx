// What a run asks a person, with all that they need to decide.
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { post } from '../api';
import { useAction } from '../hooks';
import { keyOfQuestion } from '../inbox-cards';
import type { AnswerInputBody, Question } from '../schema';
import { count, sentence } from '../words';
import { bind, submitting } from './small';
import { Problem } from './states';

const TITLES = { approve: 'Approve this action?', repeat: 'Do this again?', tell: 'The agent asks' };

/** The answers that are being typed. One may be a password or a code, so they outlast other screens but are never stored. */
const unsentAnswers = new Map<string, string>();

interface Props {
  /** The run's ID. */
  id: string;
  question: Question;
  /** What became of the question. If it is given, it is shown in place of the buttons. */
  outcome?: string;
  onAnswered: (outcome: string) => void;
}

export function QuestionForm({ id, question, outcome, onAnswered }: Props): VNode {
  const key = keyOfQuestion(question);
  const draftName = `${id} ${key}`;
  const wantsWords = question.kind === 'tell';
  const action = useAction();

  function answer(reply: AnswerInputBody, outcome: string): void {
    action.run(async () => {
      await post(`runs/${id}/answer`, { ...reply, key });
      unsentAnswers.delete(draftName);
      onAnswered(outcome);
    });
  }

  return (
    <div class="question">
      <h2>{TITLES[question.kind]}</h2>
      {wantsWords ? <p class="text">{question.text}</p> : <Facts question={question} />}
      <Decision outcome={outcome}>
        {wantsWords ? (
          <WordsForm key={draftName} draftName={draftName} busy={action.busy} onSubmit={(words) => answer({ answer: words }, 'Answered')} />
        ) : (
          <div class="actions">
            <button class="primary" disabled={action.busy} onClick={() => answer({ approve: true }, 'Approved')}>Approve</button>
            <button disabled={action.busy} onClick={() => answer({ approve: false }, 'Refused')}>Refuse</button>
          </div>
        )}
      </Decision>
      <Problem error={action.error} />
    </div>
  );
}

function WordsForm({ draftName, busy, onSubmit }: { draftName: string; busy: boolean; onSubmit: (words: string) => void }): VNode {
  const [words, setWords] = useState(unsentAnswers.get(draftName) ?? '');

  function onType(typed: string): void {
    unsentAnswers.set(draftName, typed);
    setWords(typed);
  }

  return (
    <form class="inline" onSubmit={submitting(() => onSubmit(words))}>
      <input required aria-label="Your answer" placeholder="Your answer" {...bind(words, onType)} />
      <button class="primary" disabled={busy}>Answer</button>
    </form>
  );
}

/** Shows the controls by which a person decides, and afterwards the outcome, which takes up just as much room. */
export function Decision({ outcome, children }: { outcome?: string; children: ComponentChildren }): VNode {
  const place = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    // The pressed button has gone with the focus. From here, Tab leads on to the next card.
    if (outcome && document.activeElement === document.body) place.current?.focus({ preventScroll: true });
  }, [outcome]);

  return (
    <div class="decision" ref={place} tabIndex={-1}>
      {outcome ? <p role="status">{outcome}</p> : children}
    </div>
  );
}

function Facts({ question }: { question: Question }): VNode {
  const { form = [], items = [] } = question;
  const facts: [name: string, value?: string][] = [
    ['Action', question.element],
    ['Why it asks', sentence(question.text)],
    ['Page', question.url],
    ['It would send', question.request],
    ['The dialog says', question.dialog],
    ['The page says', question.around?.join(' ')],
    ['Steps', question.steps?.join('\n')],
    [`For ${count(items.length, 'item')}`, items.join('\n')],
  ];

  return (
    <>
      <dl>{facts.map(([name, value]) => value && <Fact name={name} value={value} />)}</dl>
      {form.length > 0 && (
        <dl class="values" aria-label="The form's values">
          {form.map(({ name, value, hidden }) => <Fact name={hidden ? `${name} (hidden)` : name} value={value || '—'} />)}
        </dl>
      )}
    </>
  );
}

function Fact({ name, value }: { name: string; value: string }): VNode {
  return (
    <>
      <dt>{name}</dt>
      <dd>{value}</dd>
    </>
  );
}
