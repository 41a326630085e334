// What a run asks a person, with all that they need to decide.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { post } from '../api';
import { useAction } from '../hooks';
import type { Question } from '../schema';
import { count, sentence } from '../words';
import { bind, submitting } from './small';
import { Problem } from './states';

const TITLES = { approve: 'Approve this action?', repeat: 'Do this again?', tell: 'The agent asks' };

export function QuestionForm({ id, question, onAnswered }: { id: string; question: Question; onAnswered: () => void }): VNode {
  const [words, setWords] = useState('');
  const action = useAction();
  const answer = (reply: object): void => action.run(() => post(`runs/${id}/answer`, { ...reply, key: question.key }).then(onAnswered));

  return (
    <div class="question">
      <h2>{TITLES[question.kind]}</h2>
      {question.kind === 'tell' ? <p class="text">{question.text}</p> : <Facts question={question} />}
      <Problem error={action.error} />
      {question.kind === 'tell' ? (
        <form class="inline" onSubmit={submitting(() => answer({ answer: words }))}>
          <input required aria-label="Your answer" placeholder="Your answer" {...bind(words, setWords)} />
          <button class="primary" disabled={action.busy}>Answer</button>
        </form>
      ) : (
        <div class="actions">
          <button class="primary" disabled={action.busy} onClick={() => answer({ approve: true })}>Approve</button>
          <button disabled={action.busy} onClick={() => answer({ approve: false })}>Refuse</button>
        </div>
      )}
    </div>
  );
}

function Facts({ question }: { question: Question }): VNode {
  const { element, text, url, request, dialog, around, form = [], steps, items } = question;
  const facts: [string, string | undefined][] = [
    ['Action', element],
    ['Why it asks', sentence(text)],
    ['Page', url],
    ['It would send', request],
    ['The dialog says', dialog],
    ['The page says', around?.join(' ')],
    ['Steps', steps?.join('\n')],
    [`For ${count(items?.length ?? 0, 'item')}`, items?.join('\n')],
  ];
  return (
    <>
      <dl>{facts.map(([name, value]) => value && <><dt>{name}</dt><dd>{value}</dd></>)}</dl>
      {form.length > 0 && (
        <dl class="values" aria-label="The form's values">
          {form.map(({ name, value, hidden }) => <><dt>{name}{hidden && ' (hidden)'}</dt><dd>{value || '—'}</dd></>)}
        </dl>
      )}
    </>
  );
}
