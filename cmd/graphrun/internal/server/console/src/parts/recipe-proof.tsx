// Whether a recipe's text does what a recorded run did.
import type { VNode } from 'preact';
import { useAction } from '../hooks';
import { proveRecipe, type Reviewed } from '../recipe-files';
import { linkTo } from '../route';
import type { RecipeProof } from '../schema';
import { sentence } from '../words';
import { Time } from './small';
import { Problem } from './states';

export function ProofBadge({ verdict }: { verdict?: RecipeProof['verdict'] }): VNode {
  if (verdict === 'proven') return <span class="badge passed">Proven</span>;
  if (verdict === 'disproven') return <span class="badge failed">Disproven</span>;
  return <span class="badge">Not proven</span>;
}

export function ProofCard({ name, text, run, reviewed }: { name: string; text: string; run: string; reviewed: Reviewed }): VNode {
  const action = useAction();
  const proof = reviewed.isCurrent ? reviewed.data?.proof : undefined;
  const against = run || reviewed.data?.recorded_run;
  const hasMistakes = Boolean(reviewed.data?.mistakes.length);

  async function prove(): Promise<void> {
    await proveRecipe(name, text, run);
    reviewed.reload();
  }
  function standing(): VNode | string {
    if (action.busy) return 'Replaying it against the recording. Nothing is sent to the site.';
    if (proof) return <Verdict proof={proof} />;
    if (hasMistakes) return 'A text with mistakes cannot be proven.';
    if (!against) return 'It needs one run that passes. The server records that run, and any text can then be tried against it.';
    return <>This text has not been tried against <a href={linkTo('runs', against)}>the last recorded run</a>. A proof sends nothing to the site.</>;
  }

  return (
    <section class="card" aria-label="Proof">
      <div class="spread">
        <ProofBadge verdict={proof?.verdict} />
        <button type="button" disabled={!against || hasMistakes || action.busy} onClick={() => action.run(prove)}>Prove it</button>
      </div>
      <p class="quiet text" role="status">{standing()}</p>
      <Problem error={action.error} />
    </section>
  );
}

function Verdict({ proof }: { proof: RecipeProof }): VNode {
  return (
    <>
      This text was tried against <a href={linkTo('runs', proof.run_id)}>a recorded run</a> <Time at={proof.time} />.{' '}
      {proof.reason ? sentence(proof.reason) : 'It made the same changes and read the same data.'}
    </>
  );
}
