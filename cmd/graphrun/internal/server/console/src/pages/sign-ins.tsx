// The sites on which runs start signed in.
import type { VNode } from 'preact';
import { ApiError, get, remove } from '../api';
import { useAction, useLoad } from '../hooks';
import { Time } from '../parts/small';
import { Empty, Heading, Problem, When } from '../parts/states';
import type { SignIn, SignInList } from '../schema';

const REFRESH = 5000;

export function SignInsPage(): VNode {
  const loaded = useLoad('sign-ins', () => get<SignInList>('sign-ins'), REFRESH);
  return (
    <>
      <Heading title="Sign-ins" about="A run that starts on one of these sites starts signed in." />
      <When loaded={loaded}>
        {({ sign_ins }) => (sign_ins?.length ? (
          <ul class="rows">
            {sign_ins.map((signIn) => <SignInRow key={signIn.site} signIn={signIn} onForgotten={loaded.reload} />)}
          </ul>
        ) : (
          <Empty title="No sign-in is kept">
            <p>Take over a run, sign in, and tick “Keep the sign-in” before you hand back.</p>
          </Empty>
        ))}
      </When>
    </>
  );
}

function SignInRow({ signIn: { site, updated }, onForgotten }: { signIn: SignIn; onForgotten: () => void }): VNode {
  const action = useAction();

  async function forget(): Promise<void> {
    try {
      await remove(`sign-ins/${encodeURIComponent(site)}`);
    } catch (error) {
      const isGoneAlready = error instanceof ApiError && error.status === 404;
      if (!isGoneAlready) throw error;
    }
    onForgotten();
  }

  function onClick(): void {
    const question = `Forget the sign-in to ${site}? New runs will start without it. A run that has already begun stays signed in.`;
    if (confirm(question)) action.run(forget);
  }

  return (
    <li class="row">
      <div class="what">
        <strong>{site}</strong>
        <small>Renewed <Time at={updated} /></small>
        <Problem error={action.error} />
      </div>
      <button disabled={action.busy} aria-label={`Forget ${site}`} onClick={onClick}>Forget</button>
    </li>
  );
}
