// Keeps a socket's frames in their order while one of them waits for a verdict.

/** For a socket that has a frame kept back, the last thing that waits behind it. */
const queues = new WeakMap<WebSocket, Promise<unknown>>();

/** Does something at once, unless a frame before it is kept back. */
export function inTurn(socket: WebSocket, action: () => unknown): unknown {
  return queues.has(socket) ? enqueue(socket, action) : action();
}

export function enqueue(socket: WebSocket, action: () => unknown): void {
  const last: Promise<unknown> = Promise.resolve(queues.get(socket)).then(action).catch(reportError).then(() => queues.get(socket) === last && queues.delete(socket));
  queues.set(socket, last);
}

/** Returns a frame's data as it is now, since its sender may use the same buffer again while the frame waits. */
export function copyOf(data: unknown): unknown {
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength).slice();
  return data instanceof ArrayBuffer ? data.slice(0) : data;
}

/** These could carry a change past the guard. Sites that use them fall back on a WebSocket, since other browsers lack them. */
export function removeUnguardedTransports(): void {
  for (const name of ['WebSocketStream', 'WebTransport']) Reflect.deleteProperty(globalThis, name);
}
