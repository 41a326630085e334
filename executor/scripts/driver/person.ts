// Collects what a person does in the driver's tabs: in their pages, in the address bar, and in the browser's dialogs.
import { API_KEY, type AwaitGestureArgs, type Done, type Gesture } from '../shared/protocol';
import { session } from './config';
import { onNewTab, ownTabs, type Tab } from './tabs';
import { ignore, notify, until } from './waiting';

const START = `window[Symbol.for('${API_KEY}')]?.watchPerson()`;
const BY_ADDRESS = /^(typed|address_bar|auto_bookmark|generated|keyword)/;

/** A navigation keeps its place here while the browser is asked how it came about. */
const heard: (Gesture | Promise<Gesture | undefined>)[] = [];
let isWatching = false;

export function hearGesture(gesture: (typeof heard)[number]): void {
  if (isWatching) heard.push(gesture);
  notify();
}

/** Waits up to `wait` ms for a gesture. The first call starts the watch. */
export async function awaitGesture(_: Tab, { wait }: AwaitGestureArgs): Promise<Done> {
  if (!isWatching) {
    isWatching = true;
    onNewTab(watch);
    await Promise.all(ownTabs().map(watch));
  }
  await until(() => heard.length || !ownTabs().length, wait);
  return {};
}

/** Returns the gestures since the last reply. An op cannot carry them, since a dialog may end its turn early. */
export async function takeGestures(): Promise<Gesture[]> {
  return (await Promise.all(heard.splice(0))).filter((gesture) => !!gesture);
}

async function watch({ page }: Tab): Promise<void> {
  await page.addInitScript(START);
  await Promise.all(page.frames().map((frame) => frame.evaluate(START).catch(ignore)));
  const devtools = await session.context.newCDPSession(page);
  const history = () => devtools.send('Page.getNavigationHistory');
  let last = await history();

  async function byHistory(): Promise<Gesture | undefined> {
    const now = await history();
    const [before, entry] = [last, now.entries[now.currentIndex]];
    last = now;
    const wasAt = before.entries.findIndex(({ id }) => id === entry.id);
    if (wasAt === before.currentIndex) return undefined;
    if (wasAt >= 0 && wasAt === before.currentIndex - 1) return { kind: 'back' };
    return wasAt >= 0 || BY_ADDRESS.test(entry.transitionType) ? { kind: 'open', values: [entry.userTypedURL || entry.url] } : undefined;
  }
  page.on('framenavigated', (frame) => frame === page.mainFrame() && hearGesture(byHistory().catch(ignore)));
  devtools.on('Page.javascriptDialogClosed', ({ result, userInput }) => hearGesture({ kind: 'dialog', accepted: result, values: [userInput] }));
  await devtools.send('Page.enable');
}
