import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';

const KEY = 'graphrun-theme';

/** Switches between light and dark. Until it is pressed, the system decides. */
export function ThemeButton(): VNode {
  const [chosen, setChosen] = useState(localStorage.getItem(KEY) ?? '');
  const isDark = chosen ? chosen === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  const other = isDark ? 'light' : 'dark';
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = chosen;
  }, [chosen]);

  function choose(): void {
    localStorage.setItem(KEY, other);
    setChosen(other);
  }
  return (
    <button class="icon" onClick={choose} aria-label={`Switch to the ${other} theme`} title={`Switch to the ${other} theme`}>
      <svg viewBox="0 0 20 20" aria-hidden="true">
        <circle cx="10" cy="10" r="7" fill="none" stroke="currentColor" stroke-width="1.5" />
        <path d="M10 3a7 7 0 0 1 0 14z" fill="currentColor" />
      </svg>
    </button>
  );
}
