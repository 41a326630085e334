// Holds requests before they leave, until Go has decided on them.
import type { Config, Holding, SentRequest } from '../shared/protocol';
import { LONGEST_BODY, mentions } from '../shared/traffic';
import { notify } from './waiting';

export interface Outgoing {
  method: string;
  url: string;
  headers: Record<string, string>;
  postData?: string;
}

const held = new Map<number, { request: SentRequest; decide: (allowed: boolean) => void }>();

export let holding: Holding = '';

/** Returns what was held before. */
export function setHolding(wanted: Holding): Holding {
  const was = holding;
  holding = wanted;
  return was;
}

export function isRead(method: string): boolean {
  return /^(GET|HEAD|OPTIONS)$/.test(method);
}

/** A quick test that lets most requests through at once. Go judges the rest. */
export function isSuspect({ method, url, headers, postData = '' }: Outgoing, { writeWords, linkWords }: Pick<Config, 'writeWords' | 'linkWords'>): boolean {
  const { pathname, search } = new URL(url);
  if (isRead(method)) return mentions(decoded(pathname + search), linkWords);
  const override = Object.entries(headers).find(([name]) => /^x-(http-)?method/i.test(name))?.[1];
  const path = decoded(pathname).toLowerCase();
  // A word in a path may have another ending than the lexicon's.
  const hasInPath = (word: string) => path.includes(word.replace('*', ''));
  return writeWords.some(hasInPath) || mentions(decoded(`${method} ${override} ${search} ${postData.slice(0, LONGEST_BODY)}`), writeWords);
}

function decoded(text: string): string {
  return text.replace(/(%[0-9a-f]{2})+/gi, (escaped) => Buffer.from(escaped.replaceAll('%', ''), 'hex').toString());
}

/** Resolves with whether the request may leave. */
export function hold(request: SentRequest): Promise<boolean> {
  return new Promise((decide) => {
    held.set(request.id, { request, decide });
    notify();
  });
}

export function isHolding(): boolean {
  return held.size > 0;
}

export function heldRequests(): SentRequest[] {
  return [...held.values()].map(({ request }) => request);
}

export function decide(verdicts: Record<string, boolean>): void {
  for (const [id, allowed] of Object.entries(verdicts)) {
    held.get(Number(id))?.decide(allowed);
    held.delete(Number(id));
  }
  notify();
}
