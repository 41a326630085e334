// A person's mouse and keyboard in the live view.
import type { RefObject, VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { keyOf } from '../keys';
import type { BrowserFrame, BrowserInput } from '../schema';

/** The least time between two moves or turns of the wheel that are sent, in ms. */
const MOVE_GAP = 60;

interface Props {
  field: RefObject<HTMLTextAreaElement | null>;
  frame: BrowserFrame;
  send: (input: BrowserInput) => void;
}

/** An unseen text field lies over the picture, so that pasting, accents and a phone's keyboard all work. */
export function Hands({ field, frame, send }: Props): VNode {
  const unsent = useRef<{ move?: BrowserInput; timer?: number }>({});
  useEffect(() => field.current?.focus({ preventScroll: true }), []);

  function placeOf(event: MouseEvent): { x: number; y: number } {
    const box = field.current!.getBoundingClientRect();
    return {
      x: (event.clientX - box.left) / box.width * (frame.width ?? 0),
      y: (event.clientY - box.top) / box.height * (frame.height ?? 0),
    };
  }

  /** Moves are gathered for a moment. The last place is always sent, and so is every turn of the wheel. */
  function move(event: MouseEvent, turnedX = 0, turnedY = 0): void {
    const earlier = unsent.current.move;
    const dx = (earlier?.dx ?? 0) + turnedX;
    const dy = (earlier?.dy ?? 0) + turnedY;
    unsent.current.move = { kind: dx || dy ? 'wheel' : 'move', ...placeOf(event), dx, dy };
    unsent.current.timer ??= window.setTimeout(sendMove, MOVE_GAP);
  }

  function sendMove(): void {
    clearTimeout(unsent.current.timer);
    if (unsent.current.move) send(unsent.current.move);
    unsent.current = {};
  }

  function press(kind: 'down' | 'up', event: MouseEvent): void {
    if (event.button !== 0) return;
    sendMove();
    send({ kind, ...placeOf(event), clicks: Math.max(event.detail, 1) });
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

  // The pointer is captured so that a drag which ends outside the picture still lets the button go.
  return (
    <textarea
      ref={field} class="hands" aria-label="The run's browser. Shift and Escape leave it."
      autocomplete="off" autocapitalize="off" spellcheck={false}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onMouseDown={(event) => press('down', event)} onMouseUp={(event) => press('up', event)} onMouseMove={(event) => move(event)}
      onWheel={onWheel} onKeyDown={onKeyDown} onInput={sendTyped}
    />
  );
}
