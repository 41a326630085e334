// A model's repair of a recipe, as a difference to accept or dismiss.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { get, remove } from '../api';
import { useAction, useLoad } from '../hooks';
import { recipePath, reviewRecipe } from '../recipe-files';
import { linkTo } from '../route';
import type { Repair } from '../schema';
import { sentence } from '../words';
import { Difference } from './difference';
import { ProofBadge } from './recipe-proof';
import { Problem, When } from './states';

interface Props {
  name: string;
  run: string;
  /** The tag of the saved text. */
  etag: string;
  onSave: (text: string, over: string) => Promise<void>;
  onSettled: () => void;
}

export function RepairCard({ name, run, etag, onSave, onSettled }: Props): VNode {
  // Making the repair takes a browser, and perhaps a model's time, so it waits to be asked for.
  const [isShown, setShown] = useState(false);
  const loaded = useLoad(`${etag} ${isShown}`, async () => (isShown ? loadProposal(name) : undefined));
  const repair = loaded.data?.repair;
  const action = useAction();
  const settle = (work: () => Promise<void>): void => action.run(() => work().then(onSettled));
  const accept = ({ yaml, etag: over }: Repair): void => settle(() => onSave(yaml, over));
  const dismiss = (): void => settle(() => remove(recipePath(name, `/repair?run=${encodeURIComponent(run)}`)));

  return (
    <section class="card attention" aria-label="Repair">
      <h2>A model has mended this recipe</h2>
      <p>A step no longer fitted in <a href={linkTo('runs', run)}>a run</a>, and a model finished the job. The recipe stays as it is until you accept the repair.</p>
      {isShown && <When loaded={loaded}>{(proposal) => proposal && <Changes {...proposal} />}</When>}
      <Problem error={action.error} />
      <div class="actions">
        {!isShown && <button type="button" class="primary" onClick={() => setShown(true)}>Show the repair</button>}
        {repair && <button type="button" class="primary" disabled={action.busy} onClick={() => accept(repair)}>Accept the repair</button>}
        <button type="button" disabled={action.busy} onClick={dismiss}>Dismiss the repair</button>
        {repair && <ProofBadge verdict={repair.verdict} />}
      </div>
    </section>
  );
}

async function stepsInWords(name: string, text: string): Promise<string> {
  const { steps } = await reviewRecipe(name, text);
  return steps.map((step) => '  '.repeat(step.depth) + step.text).join('\n');
}

/** A repair, with the recipe's steps in plain words before and after it. */
interface Proposal {
  repair: Repair;
  before: string;
  after: string;
}

async function loadProposal(name: string): Promise<Proposal> {
  const repair = await get<Repair>(recipePath(name, '/repair'));
  const [before, after] = await Promise.all([stepsInWords(name, repair.before), stepsInWords(name, repair.yaml)]);
  return { repair, before, after };
}

function Changes({ repair, before, after }: Proposal): VNode {
  return (
    <>
      <strong>How the steps change</strong>
      <Difference before={before} after={after} label="How the steps change" ifSame="In plain words, the steps stay the same." />
      <strong>How the file changes</strong>
      <Difference before={repair.before} after={repair.yaml} label="How the file changes" />
      {repair.warnings.map((warning) => <p class="notice warning">{sentence(warning)}</p>)}
    </>
  );
}
