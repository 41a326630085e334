// A run's browser. In a person's hands it takes their mouse and keyboard, and keeps nothing of them.
import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Live } from '../follow';
import { keyOf } from '../keys';
import type { BrowserFrame, BrowserInput } from '../schema';
import { bind, submitting } from './small';

/** The least time between two moves or turns of the wheel that are sent, in ms. */
const MOVE_GAP = 60;

export function Screen({ live, frame, isInHand }: { live: Live; frame: BrowserFrame; isInHand: boolean }): VNode {
  return (
    <div class={isInHand ? 'screen in-hand' : 'screen'}>
      <div class="address">
        {isInHand && <button class="icon" aria-label="Back" title="Back" onClick={() => live.send({ kind: 'back' })}>←</button>}
        <span class="url">{frame.url}</span>
        {live.isOpen && <span class="live">{isInHand ? 'Yours' : 'Live'}</span>}
      </div>
      <div class="page">
        <img src={`data:image/jpeg;base64,${frame.image}`} alt="The run's browser" draggable={false} />
        {isInHand && <Hands frame={frame} send={live.send} />}
        {live.isOpen && frame.dialog && <PageDialog words={frame.dialog} send={isInHand ? live.send : undefined} />}
      </div>
    </div>
  );
}

/** An unseen text field lies over the picture, so that pasting, accents and a phone's keyboard all work. */
function Hands({ frame, send }: { frame: BrowserFrame; send: (input: BrowserInput) => void }): VNode {
  const field = useRef<HTMLTextAreaElement>(null);
  const moved = useRef({ at: 0, dx: 0, dy: 0 });
  useEffect(() => field.current?.focus({ preventScroll: true }), []);

  function placeOf(event: MouseEvent): { x: number; y: number } {
    const box = field.current!.getBoundingClientRect();
    return { x: (event.clientX - box.left) / box.width * (frame.width ?? 0), y: (event.clientY - box.top) / box.height * (frame.height ?? 0) };
  }
  function press(kind: 'down' | 'up', event: MouseEvent): void {
    if (event.button === 0) send({ kind, ...placeOf(event), clicks: Math.max(event.detail, 1) });
  }
  function move(event: MouseEvent, dx = 0, dy = 0): void {
    const last = moved.current;
    last.dx += dx;
    last.dy += dy;
    if (event.timeStamp - last.at < MOVE_GAP) return;
    send(last.dx || last.dy ? { kind: 'wheel', ...placeOf(event), dx: last.dx, dy: last.dy } : { kind: 'move', ...placeOf(event) });
    moved.current = { at: event.timeStamp, dx: 0, dy: 0 };
  }
  function onWheel(event: WheelEvent): void {
    event.preventDefault();
    move(event, event.deltaX, event.deltaY);
  }
  function onKeyDown(event: KeyboardEvent): void {
    const key = event.isComposing ? undefined : keyOf(event);
    if (!key) return;
    event.preventDefault();
    if (key === 'Shift+Escape') document.getElementById('hand-back')?.focus();
    else send({ kind: 'key', text: key });
  }
  function sendTyped(event: Event): void {
    const text = field.current!.value;
    if ((event as InputEvent).isComposing || !text) return;
    field.current!.value = '';
    send({ kind: 'text', text });
  }
  useEffect(() => {
    const element = field.current!;
    element.addEventListener('compositionend', sendTyped);
    return () => element.removeEventListener('compositionend', sendTyped);
  });

  return (
    <textarea
      ref={field} class="hands" aria-label="The run's browser. Shift and Escape leave it."
      autocomplete="off" autocapitalize="off" spellcheck={false}
      onMouseDown={(event) => press('down', event)} onMouseUp={(event) => press('up', event)} onMouseMove={(event) => move(event)}
      onWheel={onWheel} onKeyDown={onKeyDown} onInput={sendTyped}
    />
  );
}

/** An alert, confirm or prompt of the page, which no picture shows. */
function PageDialog({ words, send }: { words: string; send?: (input: BrowserInput) => void }): VNode {
  const [text, setText] = useState('');
  return (
    <form class="page-dialog card" onSubmit={submitting(() => send?.({ kind: 'accept', text }))}>
      <h2>The page says</h2>
      <p class="text">{words}</p>
      {send && (
        <div class="inline">
          <input aria-label="Text, if it asks for any" placeholder="Text, if it asks for any" {...bind(text, setText)} />
          <button class="primary">OK</button>
          <button type="button" onClick={() => send({ kind: 'dismiss' })}>Dismiss</button>
        </div>
      )}
    </form>
  );
}
