// Holds requests before they leave, until Go has decided on them.
import { isRead, type Write } from './requests';
import { notify } from './waiting';

/** Which requests Go wants to decide on: none, those that look risky, or also all that are no GET. */
export type Holding = '' | 'suspects' | 'writes';

export interface Held extends Partial<Write> {
  id: number;
  /** The method that a form or a header says is meant, as with `_method=delete`. */
  meant: string;
  kind: 'document' | 'script' | 'beacon';
}

export interface Outgoing {
  method: string;
  url: string;
  headers: Record<string, string>;
  postData?: string;
}

const held = new Map<number, { request: Held; decide: (allowed: boolean) => void }>();
let nextId = 1;

export function meantMethod({ method, url, headers, postData = '' }: Outgoing): string {
  if (method !== 'POST') return method;
  const header = Object.entries(headers).find(([name]) => /^x-(http-)?method(-override)?$/i.test(name))?.[1];
  const field = /(?:^|[?&])_method=(\w+)|name="_method"\s+(\w+)|"_method"\s*:\s*"(\w+)"/.exec(`${postData}&${new URL(url).search}`);
  return (header ?? field?.slice(1).find(Boolean) ?? method).toUpperCase();
}

/** A quick test that lets most requests through at once. Go judges the rest. */
export function isSuspect(request: Outgoing, words: string[]): boolean {
  if (meantMethod(request) === 'DELETE') return true;
  const { pathname, search } = new URL(request.url);
  const action = /[?&](?:action|act|do|op|cmd|task)=(\w+)/i.exec(search)?.[1];
  const segments = [...pathname.split('/'), action].filter(Boolean);
  const judged = (isRead(request.method) ? segments.slice(-1) : segments).join('/');
  const path = judged.replace(/(%[0-9a-f]{2})+/gi, (escaped) => Buffer.from(escaped.replaceAll('%', ''), 'hex').toString()).toLowerCase();
  return words.some((word) => path.includes(word));
}

/** Resolves with whether the request may leave. */
export function hold(request: Omit<Held, 'id'>): Promise<boolean> {
  return new Promise((decide) => {
    const id = nextId++;
    held.set(id, { request: { ...request, id }, decide });
    notify();
  });
}

export function isHolding(): boolean {
  return held.size > 0;
}

export function heldRequests(): Held[] {
  return [...held.values()].map(({ request }) => request);
}

export function decide(verdicts: Record<string, boolean>): void {
  for (const [id, allowed] of Object.entries(verdicts)) {
    held.get(Number(id))?.decide(allowed);
    held.delete(Number(id));
  }
  notify();
}
