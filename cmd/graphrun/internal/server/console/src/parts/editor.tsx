import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { bind } from './small';

/** A line to go to. Each new object moves the cursor again. */
export interface Place {
  line: number;
}

interface Props {
  text: string;
  onChange: (text: string) => void;
  /** The lines that have mistakes. */
  marked: number[];
  place?: Place;
}

/** A text with its lines' numbers. */
export function Editor({ text, onChange, marked, place }: Props): VNode {
  const field = useRef<HTMLTextAreaElement>(null);
  const numbered = useRef<HTMLDivElement>(null);
  const lines = text.split('\n');

  useEffect(() => {
    if (!place?.line) return;
    const start = lines.slice(0, place.line - 1).reduce((sum, line) => sum + line.length + 1, 0);
    field.current?.setSelectionRange(start, start);
    field.current?.focus({ preventScroll: true });
    numbered.current?.children[place.line - 1]?.scrollIntoView({ block: 'center' });
  }, [place]);

  function classOf(line: number): string | undefined {
    if (marked.includes(line)) return 'marked';
    return line === place?.line ? 'chosen' : undefined;
  }

  // The lines are laid out once more under the field, unseen, so that the numbers follow the wrapping.
  return (
    <div class="editor">
      <div class="lines" aria-hidden="true" ref={numbered}>
        {lines.map((line, index) => <div class={classOf(index + 1)}>{line}</div>)}
      </div>
      <textarea ref={field} aria-label="The recipe's YAML" aria-invalid={marked.length > 0} spellcheck={false} autocapitalize="off" {...bind(text, onChange)} />
    </div>
  );
}
