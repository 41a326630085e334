// The open list of a select in the run's browser. No picture shows it, so the console draws its own.
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { BrowserFrame, BrowserInput } from '../schema';
import { submitting } from './small';

const CLOSE: BrowserInput = { kind: 'choose', option: -1 };
const MOST_LINES = 8;

interface Props {
  options: NonNullable<BrowserFrame['options']>;
  /** Gets the person's choice, or their wish to close the list. */
  onChoose: (input: BrowserInput) => void;
  /** Closes the list when the person has gone elsewhere in the console. */
  onLeave: (input: BrowserInput) => void;
}

export function OptionList({ options, onChoose, onLeave }: Props): VNode {
  const list = useRef<HTMLSelectElement>(null);
  useLayoutEffect(() => {
    list.current!.selectedIndex = options.findIndex(({ selected }) => selected);
    list.current!.focus();
  }, []);

  function choose(): void {
    const { value } = list.current!;
    onChoose(value === '' ? CLOSE : { kind: 'choose', option: Number(value) });
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Escape') onChoose(CLOSE);
    if (event.key === 'Enter' && event.target === list.current) {
      event.preventDefault();
      choose();
    }
  }

  function onFocusOut(event: FocusEvent): void {
    const next = event.relatedTarget as Element | null;
    if (next && !next.closest('.stage')) onLeave(CLOSE);
  }

  // A phone shows its own picker and reports no click on an option, so it needs the button.
  return (
    <form class="page-dialog card" onSubmit={submitting(choose)} onKeyDown={onKeyDown} onFocusOut={onFocusOut}>
      <select ref={list} aria-label="The page's list" size={Math.max(2, Math.min(options.length, MOST_LINES))}>
        {options.map(({ index, label, group, disabled }) => (
          <option key={index} value={index} disabled={disabled} onClick={disabled ? undefined : choose}>
            {group ? `${label} (${group})` : label}
          </option>
        ))}
      </select>
      <div class="actions">
        <button class="primary">Choose</button>
        <button type="button" onClick={() => onChoose(CLOSE)}>Close the list</button>
      </div>
    </form>
  );
}
