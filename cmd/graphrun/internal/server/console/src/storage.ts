// Values that outlast a reload. Each tab has its own, so that two tabs never overwrite each other's forms.

const PREFIX = 'graphrun ';

/** Has the values that the browser refused to store, as when they are too large. They last until a reload. */
const overflow = new Map<string, string>();

export function recall<T>(name: string): T | undefined {
  const stored = overflow.get(name) ?? sessionStorage.getItem(PREFIX + name);
  return stored ? JSON.parse(stored) : undefined;
}

export function keep(name: string, value: unknown): void {
  const text = JSON.stringify(value) ?? '';
  forget(name);
  try {
    sessionStorage.setItem(PREFIX + name, text);
  } catch {
    overflow.set(name, text);
  }
}

export function forget(name: string): void {
  overflow.delete(name);
  sessionStorage.removeItem(PREFIX + name);
}
