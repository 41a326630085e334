// Hears what the page script tells of, and keeps what the pages have shown in passing.
import { type Frame, type Mutation, type PageMutation, SIGNAL, type Signal } from '../shared/protocol';
import { print } from './downloads';
import { keptFromLocalNetwork } from './failure';
import { inFrames, inPage } from './frames';
import { mayFrameLeave } from './intercept';
import { hearGesture } from './person';
import { hearAnswer, hearDeclared, hearFrame, personIsActing } from './requests';
import type { Tab } from './tabs';
import { emit, notify } from './waiting';

const MOST_MUTATIONS = 200;
const mutations = new Map<string, Mutation>();

export function watchSignals(tab: Tab): void {
  tab.page.on('console', (message) => {
    const origin = message.type() === 'error' && keptFromLocalNetwork(message.text());
    if (origin) emit('localNetwork', origin);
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
  } else if ('copied' in signal) {
    if (!tab.reading && !personIsActing) emit('copied', String(signal.copied));
  } else if ('print' in signal) {
    if (!tab.reading) void print(tab.page);
  } else if (signal.mutation.browsers) {
    emit('invalid', String(signal.mutation.lines[0]));
  } else if (!tab.reading && !personIsActing) {
    keep(signal.mutation);
  }
}

async function decideOn(tab: Tab, frame: Frame): Promise<void> {
  const sent = hearFrame(tab, frame);
  if (!sent || !frame.asks) return;
  const allowed = await mayFrameLeave(sent);
  await inFrames(tab, (inner) => inPage(inner, 'releaseFrame', frame.token, allowed));
}

/** A later mutation of an element takes the place of the earlier one. If only its style has changed, it is still as it was written. */
function keep({ element, lines, objections = [], alerts = [], live, written, alone, replaced, afterAnswer }: PageMutation): void {
  const earlier = mutations.get(element);
  if (!earlier && mutations.size >= MOST_MUTATIONS && !live) return;
  const writing = written ? { written: true, alone: !!alone, afterAnswer: !!afterAnswer, replaced: String(earlier?.replaced || (replaced ?? '')) } : {};
  mutations.set(element, { ...earlier, ...writing, lines: lines.map(String), objections: objections.map(String), alerts: alerts.map(String), live: !!live });
}

export function takeMutations(): Mutation[] {
  const taken = [...mutations.values()];
  mutations.clear();
  return taken;
}
