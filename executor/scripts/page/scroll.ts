import type { Direction } from '../shared/protocol';
import { allElements, parentOf, scrolls } from './dom';
import { later } from './native';
import { beginEpoch } from './work';

/**
 * Moves past all that is drawn, which the view has shown already, so that endless and virtual
 * lists draw more. With `byScreen` it moves by what is visible. It reports whether it moved.
 */
export async function scroll(el: Element | null, direction: Direction, byScreen: boolean): Promise<boolean> {
  beginEpoch();
  const box = scrollerFor(el);
  const from = box.scrollTop;
  const drawn = byScreen ? [] : offsetsOfText(box);
  const screen = box.clientHeight * 0.9;
  const distances = {
    down: drawn.reduce((furthest, offset) => Math.max(furthest, offset), screen),
    up: drawn.reduce((furthest, offset) => Math.min(furthest, offset - screen), -screen),
    top: -box.scrollHeight,
    bottom: box.scrollHeight,
  };
  box.scrollBy({ top: distances[direction], behavior: 'instant' });
  // Scroll listeners and intersection observers run with the next frames.
  await new Promise((resolve) => later(resolve, 60));
  return box.scrollTop !== from;
}

function scrollerFor(el: Element | null): Element {
  for (let node: Node | null = el; node && node !== document.body; node = parentOf(node)) {
    if (node instanceof Element && scrolls(node)) return node;
  }
  const page = document.scrollingElement ?? document.documentElement;
  if (page.scrollHeight > page.clientHeight + 4) return page;
  const area = (box: Element) => box.clientWidth * box.clientHeight;
  return allElements(document).filter(scrolls).sort((a, b) => area(b) - area(a))[0] ?? page;
}

function offsetsOfText(box: Element): number[] {
  const origin = box === document.scrollingElement ? 0 : box.getBoundingClientRect().top;
  const leaves = [...box.querySelectorAll('*')].filter((el) => !el.children.length && el.textContent.trim());
  return leaves.map((el) => el.getBoundingClientRect()).filter(({ height }) => height).map(({ top }) => top - origin);
}
