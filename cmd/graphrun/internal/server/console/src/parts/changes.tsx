// What a run has sent to a site, or what a dry run would send.
import type { VNode } from 'preact';
import type { BrowserChange } from '../schema';

const ENDINGS: Record<string, string> = {
  accepted: 'accepted',
  refused: 'refused',
  unknown: 'no answer, so it may have been done',
};

export function Changes({ changes }: { changes: BrowserChange[] }): VNode {
  return <ul class="changes">{changes.map((change) => <Change change={change} />)}</ul>;
}

function Change({ change }: { change: BrowserChange }): VNode {
  const values = change.values ?? [];
  const address = change.url.replace(/^\w+:\/\//, '');
  return (
    <li>
      <code>{[change.method, address, change.name].filter(Boolean).join(' ')}</code>
      {ENDINGS[change.ending] && <small class={change.ending}> {ENDINGS[change.ending]}</small>}
      {values.length > 0 && <Values values={values} />}
    </li>
  );
}

/** Shows values under their names. */
export function Values({ values }: { values: { name: string; value: string }[] }): VNode {
  return (
    <dl class="named">
      {values.map(({ name, value }) => (
        <>
          <dt>{name || 'body'}</dt>
          <dd>{value || <span class="quiet">empty</span>}</dd>
        </>
      ))}
    </dl>
  );
}
