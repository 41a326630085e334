// Follows the text frames that a page sends over its WebSockets, and keeps back those that the driver must decide on.
import type { Frame, SocketPolicy } from '../shared/protocol';
import { noteRequest } from './entered';
import { enqueue, inTurn } from '../shared/queues';
import { idOfFrame, LONGEST_BODY, mentions, REPLY_WAIT } from '../shared/traffic';
import { later, signal, wrap } from './native';
import { newToken } from './sending';
import { isHurrying } from './timers';
import { finish, noteAnswer, track, type Work } from './work';

/** How often a question is put again, in ms, since the driver may not yet listen to a tab that has just opened. */
const ASK_AGAIN = 500;

let policy: SocketPolicy = { words: [], all: false };
/** The frames that wait for a verdict, by their tokens. */
const asked = new Map<string, (allowed: boolean) => void>();

export function guardSockets(given: SocketPolicy): void {
  policy = given;
}

export function releaseFrame(token: string, allowed: boolean): void {
  asked.get(token)?.(allowed);
  asked.delete(token);
}

export function watchSockets(): void {
  wrap(WebSocket.prototype, 'close', (close, socket, args) => inTurn(socket, () => close.apply(socket, args)));
  wrap(WebSocket.prototype, 'send', (send, socket, args) => {
    const binary = typeof args[0] !== 'string';
    const text = binary ? '' : String(args[0]);
    const leave = () => send.apply(socket, args);
    if ((binary && !policy.strict) || socket.readyState !== WebSocket.OPEN) {
      awaitReply(socket, track(REPLY_WAIT));
      return inTurn(socket, leave);
    }

    const id = idOfFrame(text);
    const work = track(isHurrying() && id ? 0 : REPLY_WAIT);
    const repeats = work.repeats || (!work.byCall && !work.load); // such as the answer to the server's ping
    if (!repeats && !work.load) noteRequest();
    const asks = mentions(text, policy.words) || (policy.all && !work.load && (!repeats || !!policy.strict));
    const frame = { token: newToken(), url: socket.url, text: text.slice(0, LONGEST_BODY), binary, asks, load: work.load, repeats };
    const sendIf = (allowed: boolean) => {
      if (!allowed) return finish(work);
      awaitReply(socket, work, frame.token, id);
      return leave();
    };
    signal({ frame });
    if (!asks) return inTurn(socket, () => sendIf(true));
    const verdict = verdictOn(frame);
    return enqueue(socket, () => verdict.then(sendIf));
  });
}

function verdictOn(frame: Frame): Promise<boolean> {
  const askAgain = () => {
    if (!asked.has(frame.token)) return;
    signal({ frame });
    later(askAgain, ASK_AGAIN);
  };
  later(askAgain, ASK_AGAIN);
  return new Promise((resolve) => asked.set(frame.token, resolve));
}

/** Keeps the call waiting for a moment, and tells the driver of what answers the frame with this token and id. */
function awaitReply(socket: WebSocket, work: Work, token?: string, id?: string): void {
  const listening = new AbortController();
  const end = (answer: { text?: string; failure?: string }) => {
    if (listening.signal.aborted) return;
    listening.abort();
    if (token) signal({ answer: { token, ...answer } });
    finish(work);
  };
  let isFirst = true;
  socket.addEventListener('message', ({ data }) => {
    const text = typeof data === 'string' ? data.slice(0, LONGEST_BODY) : '';
    const answers = idOfFrame(text);
    noteAnswer(work);
    if (id === undefined || answers === id) return end({ text });
    // An error may come without the id.
    if (token && isFirst && answers === undefined) signal({ answer: { token, text, open: true } });
    isFirst &&= answers !== undefined;
    return undefined;
  }, { signal: listening.signal });
  socket.addEventListener('close', () => end(id === undefined ? {} : { failure: 'the connection closed' }), { signal: listening.signal });
  later(() => (id === undefined ? end({}) : work.isRequest || finish(work)), REPLY_WAIT);
}
