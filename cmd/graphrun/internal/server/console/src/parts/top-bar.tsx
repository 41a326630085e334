// The bar at the top of every page.
import type { VNode } from 'preact';
import { linkTo } from '../route';
import { ThemeButton } from './theme';

interface Props {
  /** The name of each section, by its place in the address. */
  sections: Record<string, string>;
  current: string;
  /** How many runs wait for a person. */
  waiting: number;
}

export function TopBar({ sections, current, waiting }: Props): VNode {
  return (
    <header class="top">
      <a class="skip button" href="#content" onClick={skipToContent}>Skip to the content</a>
      <a class="brand" href="#/"><img src="icon.svg" alt="" />graphrun</a>
      <nav aria-label="Sections">
        {Object.entries(sections).map(([section, name]) => (
          <a href={linkTo(section)} aria-current={section === current ? 'page' : undefined}>
            {name}
            {section === 'inbox' && waiting > 0 && <span class="count">{waiting}</span>}
          </a>
        ))}
      </nav>
      <ThemeButton />
      <a class="button primary" href={linkTo('new')}>New run</a>
    </header>
  );
}

/** Moves the focus by hand, since the # of the address names the page. */
function skipToContent(event: Event): void {
  event.preventDefault();
  document.getElementById('content')?.focus();
}
