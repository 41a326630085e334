// Finds a row that a virtual list has not drawn, and scrolls to it.

import { fold } from '../shared/text';
import { allElements, scrolls } from './dom';
import { moveTo, scrollerOf, sweep } from './sweep';

const ROW = 'tr, li, [role=row], [role=listitem], [role=treeitem]';

/** Counts the rows of virtual lists that have each of the texts as a whole text. If there is just one, it is scrolled to. */
export async function drawRow(texts: string[]): Promise<number> {
  const found: { box: Element; top: number }[] = [];
  for (const box of allElements(document).filter(scrolls)) {
    const drawn = () => rowsIn(box);
    if (scrollerOf(drawn()) !== box) continue;
    // A row is seen several times, and a grid with pinned columns draws it in several parts.
    const tops = new Map<string | number, number>();
    const isWhole = await sweep(box, drawn, (row, place) => {
      const top = box.scrollTop + row.getBoundingClientRect().top - box.getBoundingClientRect().top;
      if (hasTexts(row, texts)) tops.set(row.getAttribute('aria-rowindex') ?? place, top);
    });
    if (!isWhole) return 0; // the rest may have another such row
    found.push(...Array.from(tops.values(), (top) => ({ box, top })));
  }
  if (found.length === 1) {
    const [{ box, top }] = found;
    await moveTo(box, top - box.clientHeight / 2, () => rowsIn(box));
  }
  return found.length;
}

function rowsIn(box: Element): Element[] {
  return [...box.querySelectorAll(ROW)].filter((row) => row.clientHeight > 0 && !row.querySelector(ROW));
}

function hasTexts(row: Element, texts: string[]): boolean {
  const own = [row, ...row.querySelectorAll('*')].map((el) => fold(el.textContent));
  return texts.every((text) => own.includes(fold(text)));
}
