import type { VNode } from 'preact';

const NODES = { think: 'Think', action: 'Action', tool_execution: 'Tools', report: 'Report' };
const WIDTH = 64;
const GAP = 24;

const leftOf = (index: number): number => 2 + index * (WIDTH + GAP);
const middleOf = (index: number): number => leftOf(index) + WIDTH / 2;

/** The agent's graph, with the node that is running lit. */
export function Graph({ node }: { node?: string }): VNode {
  const current = NODES[node as keyof typeof NODES];
  return (
    <svg class="graph" viewBox="0 0 332 72" role="img" aria-label={current ? `The graph, at ${current}` : 'The graph, at rest'}>
      <marker id="arrow" viewBox="0 0 6 6" refX="5" refY="3" markerWidth="5" markerHeight="5" orient="auto"><path d="M0 0l6 3-6 3z" /></marker>
      <g class="edges" marker-end="url(#arrow)">
        {[0, 1, 2].map((index) => <path d={`M${leftOf(index) + WIDTH} 36h${GAP - 2}`} />)}
        <path d={`M${middleOf(3)} 50v8q0 8 -8 8H${middleOf(1) + 8}q-8 0 -8 -8v-6`} />
        <path d={`M${middleOf(1)} 22v-8q0 -8 -8 -8H${middleOf(0) + 8}q-8 0 -8 8v6`} />
      </g>
      {Object.values(NODES).map((name, index) => (
        <g class={name === current ? 'node lit' : 'node'}>
          <rect x={leftOf(index)} y="22" width={WIDTH} height="28" rx="8" />
          <text x={middleOf(index)} y="40">{name}</text>
        </g>
      ))}
    </svg>
  );
}
