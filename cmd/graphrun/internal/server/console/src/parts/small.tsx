// The small things that several pages show.
import type { ComponentChildren, VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { blobAddress } from '../api';
import { useLoad } from '../hooks';
import { fromNow, type Status, STATUS_NAMES } from '../words';

export function Badge({ status }: { status: Status }): VNode {
  return <span class={`badge ${status}`}>{STATUS_NAMES[status]}</span>;
}

export function Time({ at }: { at: string }): VNode {
  return <time dateTime={at} title={new Date(at).toLocaleString()}>{fromNow(at)}</time>;
}

/** Shows a run's picture if it has one, and again when the version changes. */
export function Picture({ id, name, version, alt }: { id: string; name: string; version: string; alt: string }): VNode | null {
  const { data: address } = useLoad(`${id} ${name} ${version}`, () => blobAddress(`runs/${id}/pictures/${name}`));
  useEffect(() => () => address && URL.revokeObjectURL(address), [address]);
  if (!address) return null;
  return <a class="picture" href={address} target="_blank"><img src={address} alt={alt} /></a>;
}

export function Field({ label, hint, children }: { label: string; hint?: string; children: ComponentChildren }): VNode {
  return (
    <div class="field">
      <label><span>{label}</span>{children}</label>
      {hint && <small>{hint}</small>}
    </div>
  );
}

export function Checkbox({ label, checked = false, onChange }: { label: string; checked?: boolean; onChange: (checked: boolean) => void }): VNode {
  return (
    <label class="check">
      <input type="checkbox" checked={checked} onChange={(event) => onChange(event.currentTarget.checked)} />
      {label}
    </label>
  );
}

/** Returns the props that tie a text field to a value. */
export function bind(value: string, set: (value: string) => void): { value: string; onInput: (event: Event) => void } {
  return { value, onInput: (event) => set((event.currentTarget as HTMLInputElement).value) };
}

/** Returns a form's handler, which keeps the browser from loading a page. */
export function submitting(submit: () => void): (event: Event) => void {
  return (event) => {
    event.preventDefault();
    submit();
  };
}
