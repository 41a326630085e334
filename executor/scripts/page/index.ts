// The page script runs in every frame, before the page's own scripts.
import { watchDatabases } from '../shared/databases';
import { API_KEY, type Hit } from '../shared/protocol';
import { complaints, ownControls } from './around';
import { isDrafting } from './autosave';
import { showsCalendar, towards } from './calendar';
import { documentId, documentVersion, watchChanges } from './changes';
import { watchClipboard } from './clipboard';
import { declineConsent, mayFillIn, refreshesIn } from './consent';
import { readDatabases } from './databases';
import { concealFocused } from './dom';
import { watchScrolling } from './endless';
import { handOver, recall, sendsFrame, undone } from './entered';
import { copy, focusedField, holdForms, paste, placeOf, sliderAt } from './entry';
import { watchIntentions } from './expected';
import { codeBoxesOf, fieldIn } from './faces';
import { drop, fileInputOf, newCarrier, refusalOf, takesDrops } from './files';
import { glance, watchMessages } from './mutations';
import { arm, begin, coverOf, disarm, rearm, watchEvents } from './guard';
import { rowToHover } from './hover';
import { elementAt, hitBy } from './inspect';
import { learnList } from './learn';
import { readList, scrollPast } from './list';
import { watchListeners } from './listeners';
import { beforeOpening, describeOption, findOption, isOfWidget, muteOpened, notShown, offers, openedWidget, scrollOptions, searchField, takesSeveral } from './options';
import { fieldValues, markPasswords, watchPasswords } from './passwords';
import { watchPerson } from './person';
import { afterLabel } from './reading';
import { elementOf } from './refs';
import { quiet, rest } from './rest';
import { scroll } from './scroll';
import { drawRow } from './seek';
import { openOptions, openSelect } from './open_select';
import { selectText } from './select';
import { watchSending } from './sending';
import { sight } from './sight';
import { guardSockets, releaseFrame, watchSockets } from './sockets';
import { resultOf } from './state';
import { isStill, watchStillness } from './stillness';
import { databaseStamp, noteDatabaseWrite, storageStamp } from './stored';
import { table } from './table';
import { hasTimers, hurry, watchTimers } from './timers';
import { snapshot } from './tree';
import { watchWork } from './work';

const api = {
  // Looking.
  afterLabel, coverOf, elementAt, elementOf, fieldValues, hitBy, markPasswords, mayFillIn, refreshesIn, resultOf, snapshot, table, version: documentVersion,
  // Reading lists.
  complaints, drawRow, learnList, ownControls, readList, scrollPast,
  // Acting, and waiting for the effects.
  arm, begin, declineConsent, disarm, hurry, isStill, quiet, rest, rowToHover, scroll, selectText,
  // Guarding what a socket sends.
  guardSockets, releaseFrame,
  // Keeping a sign-in.
  databaseStamp, readDatabases,
  // A person at the window.
  concealFocused, openOptions, openSelect, watchPerson,
  // Working widgets.
  beforeOpening, describeOption, findOption, isOfWidget, muteOpened, notShown, offers, openedWidget, scrollOptions, searchField, takesSeveral,
  copy, fieldIn, focusedField, holdForms, paste, placeOf, showsCalendar, sliderAt, towards,
  drop, fileInputOf, newCarrier, refusalOf, takesDrops,
  // Reading entered values back.
  handOver, rearm, recall, sendsFrame,
  codeBox: (el: Element, index: number): Element | null => codeBoxesOf(el)[index] ?? null,
  sight(withStamp: boolean) {
    glance();
    return { sight: sight(), stored: withStamp ? storageStamp() : '', document: documentId, drafting: isDrafting(), hasTimers: hasTimers(), undone: undone() };
  },
  hitByRef(ref: string, enter?: boolean) {
    const el = elementOf(ref);
    return el && { hit: hitBy(el, {}, enter) as Hit | undefined }; // no frame is in the way of an element
  },
};

/** What the driver can call in a frame. */
export type PageApi = typeof api;

const key = Symbol.for(API_KEY);
if (!(key in window)) {
  Object.defineProperty(window, key, { value: api });
  watchChanges();
  watchPasswords();
  watchWork();
  watchTimers();
  watchStillness();
  watchClipboard();
  watchSending();
  watchSockets();
  watchIntentions();
  watchEvents();
  watchListeners();
  watchScrolling();
  watchMessages();
  watchDatabases(noteDatabaseWrite);
}
