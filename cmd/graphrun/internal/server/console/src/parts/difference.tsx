import type { VNode } from 'preact';
import { post } from '../api';
import { useLoad } from '../hooks';
import type { Difference as Compared } from '../schema';
import { When } from './states';

interface Props {
  before: string;
  after: string;
  /** Says what is compared with what. */
  label: string;
  ifSame?: string;
}

/** Shows the lines that would go and come if one text took the place of another. */
export function Difference({ before, after, label, ifSame = 'The texts are the same.' }: Props): VNode {
  const loaded = useLoad(JSON.stringify([before, after]), () => post<Compared>('differences', { before, after }));
  return (
    <When loaded={loaded}>
      {({ parts }) => (parts.length === 0 ? <p class="quiet">{ifSame}</p> : (
        <div class="difference" role="group" aria-label={label} tabIndex={0}>
          {parts.map((part) => <div>{part.lines.map((line) => <Line kind={line.kind} text={line.text} />)}</div>)}
        </div>
      ))}
    </When>
  );
}

function Line({ kind, text }: { kind: string; text: string }): VNode {
  if (kind === 'added') return <ins>{text}</ins>;
  if (kind === 'removed') return <del>{text}</del>;
  return <p>{text}</p>;
}
