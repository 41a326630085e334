// What the page script and the driver both need to know of a request. Go does the judging: see internal/traffic.

/** The most characters of a body or an answer that Go is given. */
export const LONGEST_BODY = 64_000;
/** A frame with no id has no answer of its own, so the next message counts as its answer if it comes within this time, in ms. */
export const REPLY_WAIT = 300;

/** A quick test of whether a text has one of these words. A word that ends in * is a stem. */
export function mentions(text: string, words: string[]): boolean {
  const lower = text.replace(/\\[nt]/g, ' ').replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2').toLowerCase();
  const own = new Set(lower.match(/\p{L}+/gu));
  const standsAlone = /^[a-z]+$/;
  return words.some((word) => (standsAlone.test(word) ? own.has(word) || own.has(`${word}s`) : lower.includes(word.replace('*', ''))));
}

/** Returns as much of an answer as can say that it is a refusal: JSON whole, and of a page that asks for a password, that field, its titles and its buttons. */
export function tellingPart(answer: string): string {
  if (/^\s*[{[]/.test(answer)) return answer.length > LONGEST_BODY ? '' : answer;
  const fields = answer.match(/<input[^>]+type=["']?password/gi);
  return fields ? [...answer.match(/<(title|h1|button)[^>]*>[^<]*/gi) ?? [], ...fields].join('\n') : '';
}

/** Returns the id by which a socket's frame and its answer find each other, if it has one. */
export function idOfFrame(frame: string): string | undefined {
  const acknowledged = /^4[23](?:\/[^,]*,)?(\d+)\[/.exec(frame); // socket.io
  if (acknowledged) return acknowledged[1];
  let message: unknown;
  try {
    message = JSON.parse(frame.slice(frame.search(/[{[]/), Math.max(frame.lastIndexOf('}'), frame.lastIndexOf(']')) + 1));
  } catch {
    return undefined;
  }
  if (!Array.isArray(message)) {
    const { id, invocationId, requestId } = (message ?? {}) as Record<string, string | number | null | undefined>;
    return (id ?? invocationId ?? requestId)?.toString();
  }
  if (message.length === 1 && typeof message[0] === 'string') return idOfFrame(message[0]); // SockJS
  return message.length === 5 && typeof message[1] === 'string' ? message[1] : undefined; // Phoenix
}
