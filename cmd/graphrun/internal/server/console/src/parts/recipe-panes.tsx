// A recipe's YAML beside what it does, both kept up to date as it is typed.
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { type Reviewed, useReview } from '../recipe-files';
import type { RecipeMistake, RecipeReview } from '../schema';
import { count, lineOf, sentence } from '../words';
import { Editor, type Place } from './editor';
import { ProofCard } from './recipe-proof';
import { Facts, PlainSteps } from './recipe-steps';
import { Problem, When } from './states';

interface Props {
  name: string;
  text: string;
  onChange: (text: string) => void;
  /** Why the last save failed. If that is a mistake in the text, the cursor goes to it. */
  refusal?: Error;
  /** The run that a new recipe was made of. */
  run?: string;
  /** What to show beside the YAML in place of its steps. */
  beside?: ComponentChildren;
  /** The buttons that save and discard. They stay in view under the YAML, however long that is. */
  children?: ComponentChildren;
}

export function RecipePanes({ name, text, onChange, refusal, run = '', beside, children }: Props): VNode {
  const reviewed = useReview(name, text);
  const [place, setPlace] = useState<Place>();
  const mistakes = reviewed.data?.mistakes ?? [];
  const isListed = lineOf(refusal?.message) > 0; // such a refusal would only repeat the mistakes
  const goToLine = (line: number): void => setPlace({ line });
  useEffect(() => {
    if (refusal) goToLine(lineOf(refusal.message));
  }, [refusal]);

  function edit(edited: string): void {
    setPlace(undefined); // the lines may have moved
    onChange(edited);
  }

  return (
    <div class="recipe-panes">
      <div class="reading stack">
        {beside || <Reading name={name} text={text} run={run} reviewed={reviewed} line={place?.line} onChoose={goToLine} />}
      </div>
      <div class="stack">
        <Editor text={text} onChange={edit} marked={mistakes.map((mistake) => mistake.line ?? 0)} place={place} />
        <div class="under-editor">
          {mistakes.length > 0 && <Mistakes mistakes={mistakes} onChoose={goToLine} />}
          {!isListed && <Problem error={refusal} />}
          {children}
        </div>
      </div>
    </div>
  );
}

interface ReadingProps {
  name: string;
  text: string;
  run: string;
  reviewed: Reviewed;
  line?: number;
  onChoose: (line: number) => void;
}

/** While the text has mistakes, the last steps that could be read stay, so that the page does not jump at each key. */
function Reading({ name, text, run, reviewed, line, onChoose }: ReadingProps): VNode {
  const lastSound = useRef<RecipeReview>(undefined);
  const isSound = reviewed.data?.mistakes.length === 0;
  if (isSound) lastSound.current = reviewed.data;
  const review = lastSound.current;

  return (
    <When loaded={reviewed}>
      {() => (
        <>
          <ProofCard name={name} text={text} run={run} reviewed={reviewed} />
          <section class={isSound ? 'card' : 'card outdated'} aria-label="Steps">
            {!isSound && <p class="notice">{review ? 'These are the steps from before the mistake.' : 'The steps show once the mistakes are mended.'}</p>}
            {review && <h2 class="text">{review.goal}</h2>}
            {review && <PlainSteps steps={review.steps} line={line} onChoose={onChoose} />}
          </section>
          {review && (
            <section class={isSound ? 'card' : 'card outdated'}>
              <h2>What it reads and changes</h2>
              <Facts summary={review.summary} />
              {review.warnings.map((warning) => <p class="notice warning">{sentence(warning)}</p>)}
            </section>
          )}
        </>
      )}
    </When>
  );
}

function Mistakes({ mistakes, onChoose }: { mistakes: RecipeMistake[]; onChoose: (line: number) => void }): VNode {
  return (
    <div class="notice bad mistakes" role="status">
      <strong>{count(mistakes.length, 'mistake')} to mend before it can be saved</strong>
      <ul>
        {mistakes.map(({ line, text }) => (
          <li>{line ? <button type="button" onClick={() => onChoose(line)}>Line {line}: {text}</button> : sentence(text)}</li>
        ))}
      </ul>
    </div>
  );
}
