// Every request to the server.
import { withIdempotencyKey } from './press';
import type { ErrorModel } from './schema';
import { setToken, token } from './token';

/** An ApiError is what the server refused, in its own words. The status is 0 if it did not answer. */
export class ApiError extends Error {
  constructor(message: string, readonly status: number) {
    super(message);
  }
}

/** A proxy answers with these statuses for a server that it cannot reach. */
const PROXY_FAILURES = [502, 503, 504];

function noAnswer(): ApiError {
  return new ApiError('The server does not answer. Is graphrun serve still running?', 0);
}

export function isUnanswered(error: unknown): boolean {
  return error instanceof ApiError && error.status === 0;
}

/** Says whether a failure may pass by itself, so that asking again is worthwhile. */
export function isOutage(error: unknown): boolean {
  return error instanceof ApiError && (error.status === 0 || error.status === 429 || error.status >= 500);
}

/** Makes a request under /v1, and throws an ApiError unless it succeeds. */
export async function request(path: string, init: RequestInit = {}): Promise<Response> {
  const headers = { Authorization: `Bearer ${token()}`, ...init.headers };
  const response = await fetch(`v1/${path}`, { ...init, headers }).catch(() => undefined);
  if (!response || PROXY_FAILURES.includes(response.status)) throw noAnswer();
  if (response.ok) return response;
  if (response.status === 401) setToken('');

  const problem: ErrorModel = await response.json().catch(() => ({}));
  throw new ApiError(messageOf(problem) || `The server answered ${response.status}.`, response.status);
}

function messageOf(problem: ErrorModel): string | undefined {
  const mistakes = (problem.errors ?? []).map(({ location = '', message }) => {
    const field = location.split('.').at(-1)!.replaceAll('_', ' ');
    return field ? `${field}: ${message}` : message;
  });
  return mistakes.join('; ') || problem.detail;
}

/** Reads a reply's JSON. A reply that breaks off counts as no answer. */
async function bodyOf<T>(response: Response): Promise<T> {
  const text = await response.text().catch(() => Promise.reject(noAnswer()));
  return text ? JSON.parse(text) : (undefined as T);
}

export async function get<T>(path: string): Promise<T> {
  return bodyOf(await request(path));
}

/** Sends a change. If it fails and is sent again, it has the same Idempotency-Key. A body that is not text is sent as JSON. */
export function send<T>(method: string, path: string, body?: object | string, headers: Record<string, string> = {}): Promise<T> {
  const text = typeof body === 'object' ? JSON.stringify(body) : body;
  return withIdempotencyKey(`${method} ${path} ${text}`, async (key) => {
    const response = await request(path, { method, body: text, headers: { 'Idempotency-Key': key, ...headers } });
    return bodyOf<T>(response);
  });
}

export function post<T>(path: string, body?: object): Promise<T> {
  return send('POST', path, body);
}

export function remove(path: string): Promise<void> {
  return send('DELETE', path);
}

/** Returns an address in this page for a file of the server's, since a link or an image cannot send the token. */
export async function blobAddress(path: string): Promise<string> {
  const response = await request(path);
  return URL.createObjectURL(await response.blob());
}

export async function download(path: string, name: string): Promise<void> {
  const link = document.createElement('a');
  link.href = await blobAddress(path);
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}

export function openSocket(path: string): WebSocket {
  const address = new URL(`v1/${path}`, location.href);
  address.protocol = address.protocol.replace('http', 'ws');
  const encoded = btoa(token()).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
  return new WebSocket(address, ['graphrun', `bearer.${encoded}`]);
}
