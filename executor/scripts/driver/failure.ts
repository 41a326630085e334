// Playwright reports its failures only in words. This is the one place that reads them, so that all else decides on a kind.
import type { FailureKind } from '../shared/protocol';

export class Failure extends Error {
  constructor(readonly kind: FailureKind, message: string) {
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
