// What every page shows: its heading, and that it is loading, empty or in trouble.
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { isUnanswered } from '../api';
import type { Loaded } from '../hooks';
import { sentence } from '../words';

/** The heading takes the focus, so that a keyboard or a screen reader starts on the new page. */
export function Heading({ title, about, children }: { title: string; about?: ComponentChildren; children?: ComponentChildren }): VNode {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    if (!document.querySelector('main :focus')) heading.current?.focus({ preventScroll: true });
  }, []);
  return (
    <div class="heading">
      <div>
        <h1 ref={heading} tabIndex={-1} title={title}>{title}</h1>
        {about && <p class="about">{about}</p>}
      </div>
      <div class="actions">{children}</div>
    </div>
  );
}

export function Loading(): VNode {
  return <p class="loading" role="status">Loading…</p>;
}

export function Problem({ error }: { error?: Error }): VNode | null {
  return error ? <p class="notice bad" role="alert">{sentence(error.message)}</p> : null;
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

/** Shows what was loaded, or why not. The app itself says when the server is gone. */
export function When<T>({ loaded, children }: { loaded: Loaded<T>; children: (data: T) => ComponentChildren }): VNode {
  const problem = isUnanswered(loaded.error) ? undefined : loaded.error;
  return (
    <>
      <Problem error={problem} />
      {loaded.data !== undefined && children(loaded.data)}
      {loaded.data === undefined && !problem && <Loading />}
    </>
  );
}
