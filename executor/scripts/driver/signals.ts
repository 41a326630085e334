// Hears what the page script tells of, and keeps what the pages have shown in passing.
import { type Frame, type Glimpse, SIGNAL, type Signal } from '../shared/protocol';
import { print } from './downloads';
import { inFrames, inPage } from './frames';
import { mayFrameLeave } from './intercept';
import { hearGesture } from './person';
import { hearAnswer, hearDeclared, hearFrame, personIsActing } from './requests';
import type { Tab } from './tabs';
import { emit, notify } from './waiting';

const MOST_GLIMPSES = 200;
const glimpses = new Map<string, Glimpse>();

export function watchSignals(tab: Tab): void {
  tab.page.on('console', (message) => {
    if (message.type() !== 'debug' || !message.text().startsWith(SIGNAL)) return;
    try {
      hear(tab, JSON.parse(message.text().slice(SIGNAL.length)) as Signal);
    } catch {
      // The page wrote something that only looks like a signal.
    }
  });
}

function hear(tab: Tab, signal: Signal): void {
  if ('sending' in signal) {
    hearDeclared(signal.sending);
  } else if ('answer' in signal) {
    hearAnswer(signal.answer);
  } else if ('frame' in signal) {
    void decideOn(tab, signal.frame);
  } else if ('worker' in signal) {
    tab.workers.add(signal.worker);
    tab.loading.forEach((request) => request.url() === signal.worker && tab.loading.delete(request));
    notify();
  } else if ('gesture' in signal) {
    hearGesture(signal.gesture);
  } else if ('print' in signal) {
    if (!tab.reading) void print(tab.page);
  } else if (signal.glimpse.browsers) {
    emit('invalid', String(signal.glimpse.lines[0]));
  } else if (!tab.reading && !personIsActing) {
    keep(signal.glimpse);
  }
}

async function decideOn(tab: Tab, frame: Frame): Promise<void> {
  const sent = hearFrame(tab, frame);
  if (!sent || !frame.asks) return;
  const allowed = await mayFrameLeave(sent);
  await inFrames(tab, (inner) => inPage(inner, 'releaseFrame', frame.token, allowed));
}

/** A later glimpse of an element takes the place of the earlier one. If only its style has changed, it is still as it was written. */
function keep({ element, lines, objections = [], alerts = [], live, written, alone, replaced, afterAnswer }: Glimpse): void {
  const earlier = glimpses.get(element);
  if (!earlier && glimpses.size >= MOST_GLIMPSES && !live) return;
  const writing = written ? { written: true, alone: !!alone, afterAnswer: !!afterAnswer, replaced: String(earlier?.replaced || (replaced ?? '')) } : {};
  glimpses.set(element, { ...earlier, ...writing, element: '', lines: lines.map(String), objections: objections.map(String), alerts: alerts.map(String), live: !!live });
}

export function takeGlimpses(): Glimpse[] {
  const taken = [...glimpses.values()];
  glimpses.clear();
  return taken;
}
