import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { request } from '../api';
import { useAction } from '../hooks';
import { bind, Field, submitting } from '../parts/small';
import { Problem } from '../parts/states';
import { setToken } from '../token';

export function TokenPage(): VNode {
  const [given, setGiven] = useState('');
  const action = useAction();
  async function check(): Promise<void> {
    await request('server', { headers: { Authorization: `Bearer ${given.trim()}` } }).catch((error) => {
      throw error.status === 401 ? new Error("That is not this server's token.") : error;
    });
    setToken(given);
  }

  return (
    <main class="alone">
      <form class="card form" onSubmit={submitting(() => action.run(check))}>
        <h1 class="brand"><img src="icon.svg" alt="" />graphrun</h1>
        <Field label="Token" hint="Open the address that graphrun serve printed, or paste the value of GRAPHRUN_TOKEN.">
          <input type="password" required autofocus {...bind(given, setGiven)} />
        </Field>
        <Problem error={action.error} />
        <button class="primary" disabled={action.busy}>Open the console</button>
      </form>
    </main>
  );
}
