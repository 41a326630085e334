// The live view, and a person's mouse and keyboard. These run beside Go's orders, and share no turn with them.
import type { CDPSession } from 'playwright-core';
import type { Input, ScreenFrameArgs, ScreenOps, ScreenshotArgs, ScreenshotResult, VideoFrame } from '../shared/protocol';
import { session } from './config';
import { inFrames, inPage } from './frames';
import { screenshot } from './look';
import { chooseInList, openList } from './open_select';
import { readFields } from './passwords';
import { notePasswords } from './recording';
import { setPersonActing, takeRequests } from './requests';
import { storage } from './storage';
import { current, type Tab } from './tabs';
import { BOUND, ignore, notify, until, within } from './waiting';

/** How long a request for a frame waits, and how long after the last one the browser stops sending them, in ms. */
const FRAME_WAIT = 500;
const UNWATCHED = 3000;

let cast: { tab: Tab; devtools: Promise<CDPSession | undefined> } | undefined;
let latest: Omit<VideoFrame, 'url'> | undefined;
let lastAsked = 0;
/** How many inputs a person has given, and how many when no select's list was open. The page is asked for one only while they differ. */
let inputsGiven = 0;
let inputsWithNoList = 0;

async function startCast(tab: Tab): Promise<CDPSession> {
  const devtools = await session.context.newCDPSession(tab.page);
  devtools.on('Page.screencastFrame', ({ data, metadata, sessionId }) => {
    latest = { number: Date.now(), image: data, width: metadata.deviceWidth, height: metadata.deviceHeight };
    notify();
    const isWatched = Date.now() - lastAsked < UNWATCHED;
    if (isWatched) void tab.page.waitForTimeout(80).then(() => devtools.send('Page.screencastFrameAck', { sessionId })).catch(ignore);
    else stopCast();
  });
  await devtools.send('Page.startScreencast', { format: 'jpeg', quality: 70 });
  return devtools;
}

function stopCast(): void {
  void cast?.devtools.then((devtools) => devtools?.detach()).catch(ignore);
  cast = undefined;
}

/** Returns the current tab's picture, if there is one that is newer than frame `after`. */
async function frame(tab: Tab, { after }: ScreenFrameArgs): Promise<VideoFrame> {
  lastAsked = Date.now();
  if (cast?.tab !== tab) {
    stopCast();
    // A page that is just being replaced refuses, so the next request tries again.
    cast = { tab, devtools: startCast(tab).catch(() => (cast = undefined)) };
  }
  const isNew = await until(() => latest && latest.number > after, FRAME_WAIT);
  const options = await optionsToShow(tab);
  return { number: after, ...(isNew && latest), options, url: tab.page.url(), dialog: tab.dialog && (tab.dialog.message() || tab.dialog.type()) };
}

async function optionsToShow(tab: Tab): Promise<VideoFrame['options']> {
  const inputs = inputsGiven;
  if (inputs === inputsWithNoList) return undefined;
  const list = await openList(tab);
  if (!list) inputsWithNoList = inputs;
  return list?.options;
}

async function input(tab: Tab, given: Input) {
  setPersonActing(true);
  const sent = send(tab, given);
  // An event that opens a dialog ends only once that is answered.
  await Promise.race([within(BOUND, sent), until(() => tab.dialog && !/^(accept|dismiss)$/.test(given.kind), BOUND)]);
  sent.catch(ignore);
  inputsGiven++;
  return {};
}

async function send(tab: Tab, { kind, x = 0, y = 0, dx = 0, dy = 0, clicks = 1, text = '', option = 0 }: Input): Promise<unknown> {
  const { mouse, keyboard } = tab.page;
  if (/^(move|down|up|wheel)$/.test(kind)) await mouse.move(x, y);
  if (/^(key|text)$/.test(kind)) await inFrames(tab, (inner) => inPage(inner, 'concealFocused'));
  const leavesField = kind === 'down' || (kind === 'key' && /Enter|Tab/.test(text));
  if (leavesField && !tab.dialog) await Promise.all([notePasswords(tab), readFields(tab)]);
  switch (kind) {
    case 'move': return undefined;
    case 'down': return mouse.down({ clickCount: clicks });
    case 'up': return mouse.up({ clickCount: clicks });
    case 'wheel': return mouse.wheel(dx, dy);
    case 'key': return keyboard.press(text);
    case 'text': return text.length > 1 ? keyboard.insertText(text) : keyboard.type(text);
    case 'choose': return chooseInList(tab, option);
    case 'back': return tab.page.goBack({ waitUntil: 'commit' });
    case 'accept': return tab.dialog?.accept(text);
    case 'dismiss': return tab.dialog?.dismiss();
    default: throw new Error('there is no such kind of input');
  }
}

async function picture(tab: Tab, covered: ScreenshotArgs): Promise<ScreenshotResult> {
  return tab.dialog ? {} : await within(BOUND / 2, screenshot(tab, covered).catch(ignore)) ?? {};
}

type Ops = { [Name in keyof ScreenOps]: (tab: Tab, args: ScreenOps[Name]['args']) => Promise<ScreenOps[Name]['result']> };

const ops: Ops = { frame, input, picture, storage, requests: async () => ({ requests: await takeRequests() }) };

/** A failure gives a null result. Its message is left out, since it may repeat what was typed. */
export async function runScreen<Name extends keyof ScreenOps>({ op, args }: { op: Name; args: ScreenOps[Name]['args'] }): Promise<{ result: object | null }> {
  return { result: current ? await ops[op](current, args).catch(() => null) : null };
}
