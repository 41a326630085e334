// A run's browser. In a person's hands it takes their mouse and keyboard, and keeps nothing of them.
import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Live } from '../follow';
import type { BrowserFrame, BrowserInput } from '../schema';
import { Hands } from './screen-hands';
import { OptionList } from './screen-options';
import { bind, submitting } from './small';

export function Screen({ live, frame, isInHand }: { live: Live; frame: BrowserFrame; isInHand: boolean }): VNode {
  const [isZoomed, setZoomed] = useState(false);
  const hands = useRef<HTMLTextAreaElement>(null);
  const { width = 0, height = 0 } = frame;

  /** Sends the answer to a dialog or a list, and gives the keyboard back to the page. */
  function answer(input: BrowserInput): void {
    live.send(input);
    hands.current?.focus({ preventScroll: true });
  }

  function tool(label: string, sign: string, input: BrowserInput): VNode {
    return <button class="icon" aria-label={label} title={label} onClick={() => live.send(input)}>{sign}</button>;
  }

  // A finger has no wheel, so buttons scroll the page.
  const wheel = (dy: number): BrowserInput => ({ kind: 'wheel', x: width / 2, y: height / 2, dy });

  return (
    <div class={isInHand ? 'screen in-hand' : 'screen'}>
      <div class="address">
        {isInHand && tool('Back', '←', { kind: 'back' })}
        <span class="url" title={frame.url}>{frame.url}</span>
        {isInHand && tool('Scroll up', '↑', wheel(-height / 2))}
        {isInHand && tool('Scroll down', '↓', wheel(height / 2))}
        <button class="zoom" onClick={() => setZoomed(!isZoomed)}>{isZoomed ? 'Fit' : 'Zoom'}</button>
        {live.isOpen && <span class="live">{isInHand ? 'Yours' : 'Live'}</span>}
      </div>
      <div class="stage">
        <div class="window">
          <div class="page" style={{ minWidth: isZoomed ? `${width}px` : '' }}>
            <img src={`data:image/jpeg;base64,${frame.image}`} alt="The run's browser" draggable={false} />
            {isInHand && <Hands field={hands} frame={frame} send={live.send} />}
          </div>
        </div>
        {live.isOpen && frame.dialog && <PageDialog words={frame.dialog} send={isInHand ? answer : undefined} />}
        {isInHand && frame.options && <OptionList options={frame.options} onChoose={answer} onLeave={live.send} />}
      </div>
      {isInHand && <small class="keys">Your keys go to this browser. Shift and Escape leave it.</small>}
    </div>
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
