import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';

/** A card that is closed at first. What is in it loads nothing until it is opened. */
export function Fold({ title, children }: { title: string; children: ComponentChildren }): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details class="fold" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{title}</summary>
      {isOpen && <div class="stack">{children}</div>}
    </details>
  );
}
