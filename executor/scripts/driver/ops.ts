// The function for each op. Their arguments and results are declared in Go, in internal/protocol.
import type { Done, TabOps } from '../shared/protocol';
import { answerChooser, answerDialog, evaluate, mouse, press, scroll, selectText } from './act';
import { click, drag, hover, pressOn, select, type, uploadTo } from './actions';
import { afterLabel, drawRow, learnList, listTrouble, ownControls, readList, readTable, scrollPast, waitOutPage, waitOutReads } from './lists';
import { inspect, look, screenshot } from './look';
import { back, manageTabs, navigate, reset, show, signIn } from './navigate';
import { finishPending } from './pending';
import { awaitGesture } from './person';
import { endRecording } from './recording';
import { skipAhead } from './standin';
import { atRest } from './stillness';
import { storage } from './storage';
import type { Tab } from './tabs';
import { content, release, visit } from './visit';
import type { Live } from './waiting';

type Ops = { [Name in keyof TabOps]: (tab: Tab, args: TabOps[Name]['args'], live: Live) => Promise<Done<TabOps[Name]['result']>> };

export const ops: Ops = {
  click, drag, hover, pressOn, select, type, uploadTo,
  answerChooser, answerDialog, atRest, evaluate, finishPending, mouse, press, scroll, selectText,
  back, navigate, reset, show, signIn, tabs: manageTabs,
  content, inspect, look, release, screenshot, storage, visit,
  afterLabel, drawRow, learnList, listTrouble, ownControls, readList, readTable, scrollPast, waitOutPage, waitOutReads,
  awaitGesture, endRecording, skipAhead,
};
