// Follows fetch and XHR. It tells the driver what only the page knows: where a request comes from, and what its answer says.
import type { Declared } from '../shared/protocol';
import { tellingPart } from '../shared/traffic';
import { documentId } from './changes';
import { noteRequest } from './entered';
import { later, signal, wrap } from './native';
import { noteSent } from './autosave';
import { enter, finish, lineage, noteAnswer, track } from './work';

/** How long a call waits for the body of an answer that its page does not wait for, in ms. */
const BODY_WAIT = 1000;
const READABLE = /json|^text\/(html|plain)|^$/;

const readText = Response.prototype.text;
let nextToken = 1;

export function newToken(): string {
  return `${documentId}:${nextToken++}`;
}

export function watchSending(): void {
  watchFetch();
  watchXHR();
  wrap(Navigator.prototype, 'sendBeacon', (send, self, args) => {
    declare('POST', args[0], { opaque: true });
    return send.apply(self, args);
  });
}

/** Returns the token under which the request's answer is to be told, unless nobody needs that. */
function declare(method: unknown, url: unknown, traits: Pick<Declared, 'credentials' | 'opaque'>): string | undefined {
  const from = lineage();
  const verb = String(method).toUpperCase();
  const isPlainRead = verb === 'GET' && !from.load && !from.repeats && !traits.credentials && !traits.opaque;
  if (!URL.canParse(String(url), document.baseURI)) return undefined;
  if (!from.load && !from.repeats) noteRequest(verb === 'GET' ? new URL(String(url), document.baseURI) : undefined);
  if (isPlainRead) return undefined;
  if (verb !== 'GET' && !from.load && !from.repeats) noteSent();
  const token = verb === 'GET' || traits.opaque ? undefined : newToken();
  signal({ sending: { key: `${verb} ${new URL(String(url), document.baseURI).href.split('#')[0]}`, token, ...from, ...traits } });
  return token;
}

function tellAnswer(token: string, body = ''): void {
  signal({ answer: { token, text: tellingPart(body) } });
}

function trackPromise<T>(start: () => unknown): Promise<T> {
  const work = track();
  // The page gets the derived promise, so an unhandled rejection stays unhandled.
  return (start() as Promise<T>).finally(() => {
    enter(work);
    finish(work);
  });
}

function watchFetch(): void {
  wrap(window, 'fetch', (fetch, _, args) => {
    const request: Partial<Request> = args[0] instanceof Request ? args[0] : { method: 'GET', url: String(args[0]) };
    const { method = request.method, credentials = request.credentials, mode = request.mode } = (args[1] ?? {}) as RequestInit;
    const token = declare(method, request.url, { credentials: credentials === 'include' && mode !== 'no-cors', opaque: mode === 'no-cors' });
    return trackPromise(() => {
      const answered = fetch.apply(window, args) as Promise<Response>;
      if (token) readAnswer(token, answered);
      return answered;
    });
  });
  for (const name of ['json', 'text', 'blob', 'arrayBuffer', 'formData'] as const) {
    wrap(Response.prototype, name, (read, self, args) => trackPromise(() => read.apply(self, args)));
  }
}

/** Reads a copy of the answer, since a page that shows "Saved" whatever comes may never read its own. */
function readAnswer(token: string, answered: Promise<Response>): void {
  const work = track();
  const bodyOf = (response: Response) => {
    noteAnswer(work);
    later(() => finish(work), BODY_WAIT);
    return READABLE.test(response.headers.get('content-type') ?? '') ? readText.call(response.clone()) : '';
  };
  void answered.then(bodyOf).catch(() => '').then((body) => {
    tellAnswer(token, body);
    finish(work);
  });
}

function watchXHR(): void {
  const opened = new WeakMap<XMLHttpRequest, unknown[]>();
  wrap(XMLHttpRequest.prototype, 'open', (open, self, args) => {
    opened.set(self, args);
    return open.apply(self, args);
  });
  wrap(XMLHttpRequest.prototype, 'send', (send, self, args) => {
    const [method = 'GET', url] = opened.get(self) ?? [];
    const token = declare(method, url, { credentials: self.withCredentials });
    const work = track();
    self.addEventListener('readystatechange', () => {
      if (token) noteAnswer(work);
      enter(work);
    }, true);
    self.addEventListener('loadend', () => {
      if (token) tellAnswer(token, textOf(self));
      finish(work);
    }, { once: true });
    try {
      return send.apply(self, args);
    } catch (error) {
      finish(work);
      throw error;
    }
  });
}

function textOf({ response, responseType }: XMLHttpRequest): string {
  if (responseType === 'json') return JSON.stringify(response);
  return typeof response === 'string' ? response : '';
}
