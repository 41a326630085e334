import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { bind } from './small';

/** A text with its lines' numbers. The line of a mistake is marked, and gets the cursor. */
export function Editor({ text, onChange, mistake }: { text: string; onChange: (text: string) => void; mistake: { line: number } }): VNode {
  const field = useRef<HTMLTextAreaElement>(null);
  const marked = useRef<HTMLDivElement>(null);
  const lines = text.split('\n');

  useEffect(() => {
    if (!mistake.line) return;
    const start = lines.slice(0, mistake.line - 1).reduce((sum, line) => sum + line.length + 1, 0);
    field.current?.setSelectionRange(start, start);
    field.current?.focus({ preventScroll: true });
    marked.current?.scrollIntoView({ block: 'center' });
  }, [mistake]);

  // The lines are laid out once more under the field, unseen, so that the numbers follow the wrapping.
  return (
    <div class="editor">
      <div class="lines" aria-hidden="true">
        {lines.map((line, index) => (index + 1 === mistake.line ? <div class="marked" ref={marked}>{line}</div> : <div>{line}</div>))}
      </div>
      <textarea ref={field} aria-label="The recipe's YAML" aria-invalid={mistake.line > 0} spellcheck={false} autocapitalize="off" {...bind(text, onChange)} />
    </div>
  );
}
