// Follows what a shared worker or a service worker sends. No tab hears of those requests, so the browser is made to pause their answers too.
import type { CDPSession } from 'playwright-core';
import type { SentRequest } from '../shared/protocol';
import { tellingPart } from '../shared/traffic';
import type { Outgoing } from './holds';
import { followForWorker } from './requests';
import type { Tab } from './tabs';
import { ignore, within } from './waiting';

/** A request that the browser has paused as its answer came, or failed to come. */
export interface PausedAnswer {
  requestId: string;
  responseStatusCode?: number;
  responseErrorReason?: string;
  responseHeaders?: { name: string; value: string }[];
}

/** The longest wait for the body of an answer, in ms. */
const BODY_WAIT = 1500;

/** For each request whose answer is awaited, by the browser's ID of it, the function that records how it ended. */
const awaited = new Map<string, (ending: Partial<SentRequest>) => void>();

export function followWorkersRequest(tab: Tab, requestId: string, request: Outgoing): SentRequest {
  const { sent, end } = followForWorker(tab, request);
  awaited.set(requestId, end);
  return sent;
}

export function isAnswerAwaited(requestId: string): boolean {
  return awaited.has(requestId);
}

/** Forgets a request that was stopped, and so will get no answer. */
export function stopAwaiting(requestId: string): void {
  awaited.delete(requestId);
}

/** Records an answer, and lets the worker have it. */
export async function hearWorkersAnswer(cdp: CDPSession, { requestId, responseStatusCode, responseErrorReason, responseHeaders = [] }: PausedAnswer): Promise<void> {
  const header = (wanted: string) => responseHeaders.find(({ name }) => name.toLowerCase() === wanted)?.value;
  const isJSON = !!header('content-type')?.includes('json');
  const read = isJSON ? await within(BODY_WAIT, cdp.send('Fetch.getResponseBody', { requestId }).catch(ignore)) : undefined;
  const body = read && Buffer.from(read.body, read.base64Encoded ? 'base64' : 'utf8').toString();
  awaited.get(requestId)?.({ status: responseStatusCode, failure: responseErrorReason, landing: header('location'), answer: tellingPart(body ?? '') });
  awaited.delete(requestId);
  await cdp.send('Fetch.continueRequest', { requestId }).catch(ignore);
}
