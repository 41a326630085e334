export type Callable = (...args: unknown[]) => unknown;

/** Replaces a built-in by a proxy, which keeps its name and its look of native code. */
export function wrap<Self>(owner: Self, name: keyof Self, around: (original: Callable, self: Self, args: unknown[]) => unknown): void {
  const original = owner[name] as Callable | undefined;
  if (original) owner[name] = new Proxy(original, { apply: around }) as Self[keyof Self];
}
