// Gives each element of a snapshot a ref, which it keeps for as long as its document lasts.

const numbers = new WeakMap<Element, number>();
const elements = new Map<number, WeakRef<Element>>();
const collected = new FinalizationRegistry((number: number) => elements.delete(number));
let nextNumber = 1;

export function refOf(el: Element): string {
  let number = numbers.get(el);
  if (number === undefined) {
    number = nextNumber++;
    numbers.set(el, number);
    elements.set(number, new WeakRef(el));
    collected.register(el, number);
  }
  return `e${number}`;
}

/** Returns the element of a ref, with or without its frame's prefix, if that is still in the document. */
export function elementOf(ref: string): Element | null {
  const el = elements.get(Number(ref.slice(ref.indexOf('e') + 1)))?.deref();
  return el?.isConnected ? el : null;
}
