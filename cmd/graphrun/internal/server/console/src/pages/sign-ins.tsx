import type { VNode } from 'preact';
import { get, remove } from '../api';
import { useAction, useLoad } from '../hooks';
import { Time } from '../parts/small';
import { Empty, Heading, Problem, When } from '../parts/states';

export function SignInsPage(): VNode {
  const loaded = useLoad('sign-ins', () => get<{ sign_ins: { site: string; updated: string }[] }>('sign-ins'));
  const action = useAction();
  function forget(site: string): void {
    if (confirm(`Forget the sign-in to ${site}?`)) action.run(() => remove(`sign-ins/${encodeURIComponent(site)}`).then(loaded.reload));
  }

  return (
    <>
      <Heading title="Sign-ins" about="A run that starts on one of these sites starts signed in." />
      <Problem error={action.error} />
      <When loaded={loaded}>
        {({ sign_ins }) => (sign_ins.length > 0 ? (
          <ul class="rows">
            {sign_ins.map(({ site, updated }) => (
              <li class="row">
                <div class="what"><strong>{site}</strong><small>Kept <Time at={updated} /></small></div>
                <button onClick={() => forget(site)} aria-label={`Forget ${site}`}>Forget</button>
              </li>
            ))}
          </ul>
        ) : <Empty title="No sign-in is kept"><p>Take over a run, sign in, and tick “Keep the sign-in” before you hand back.</p></Empty>)}
      </When>
    </>
  );
}
