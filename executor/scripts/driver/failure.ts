// Playwright reports its failures only in words. This is the one place that reads them, so that all else decides on a kind.
import type { FailureKind } from '../shared/protocol';

export class Failure extends Error {
  constructor(readonly kind: FailureKind, message: string, readonly host?: string) {
    super(message);
  }
}

const WORDINGS: [FailureKind, RegExp][] = [
  ['covered', /intercepts pointer events/],
  ['detached', /not attached/],
  ['download', /Download is starting/],
  ['superseded', /interrupted by another navigation/],
  ['aborted', /net::ERR_ABORTED/],
  ['httpStatus', /net::ERR_HTTP_RESPONSE_CODE_FAILURE/],
  ['untrustedSite', /net::ERR_CERT_/],
  ['needsCertificate', /net::ERR_(BAD_)?SSL_CLIENT_AUTH_/],
  ['network', /net::ERR_/],
  ['navigated', /context was destroyed|navigat/i],
];

export function failureOf(error: unknown): Failure {
  if (error instanceof Failure) return error;
  const message = String((error as Error).message ?? error);
  const kind = WORDINGS.find(([, wording]) => wording.test(message))?.[0] ?? 'other';
  // The log of an action that timed out ends with the state that it waited on.
  const state = message.match(/element is (not (enabled|visible|stable|editable)|outside of the viewport)/g)?.at(-1);
  return new Failure(kind, state?.replace('element', 'it').replace('not enabled', 'disabled') ?? message);
}

/**
 * With a certificate of the user's, Playwright makes the TLS connections itself. It shows a failure as a page of status 503.
 * This returns the failure that such a page tells of.
 */
export function failureOfConnection(page: string, host: string): Failure | undefined {
  const [, why] = /^Playwright client-certificate error: (.*)/s.exec(page) ?? [];
  if (!why) return undefined;
  if (/alert (certificate|bad certificate|unknown ca|handshake failure)/.test(why)) return new Failure('needsCertificate', why.replace(/.*(?=alert )|:\S*\.c:.*/gs, ''), host);
  return new Failure(/certificate|altnames/i.test(why) ? 'untrustedSite' : 'network', why);
}

/** Returns the origin that the browser has kept from the local network, if a message of its console says so. */
export function keptFromLocalNetwork(message: string): string | undefined {
  return /from origin '(https?:[^']+)' has been blocked by CORS policy: Permission was denied .* address space/.exec(message)?.[1];
}
