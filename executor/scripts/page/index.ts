// The page script runs in every frame, before the page's own scripts.
import { API_KEY } from '../shared/protocol';
import { annotate, restore, watchListeners } from './annotate';
import { documentVersion, watchChanges } from './changes';
import { declineConsent, mayFillIn, refreshesIn } from './consent';
import { watchIntentions } from './expected';
import { glance, watchMessages } from './glimpses';
import { arm, coverOf, disarm, watchEvents } from './guard';
import { elementAt, hitBy } from './inspect';
import { rest } from './rest';
import { scroll } from './scroll';
import { selectText } from './select';
import { sight } from './sight';
import { table } from './table';
import { beginEpoch, watchWork } from './work';

const api = {
  annotate, arm, begin: beginEpoch, coverOf, declineConsent, disarm, elementAt, hitBy, mayFillIn,
  refreshesIn, rest, restore, scroll, selectText, table, version: documentVersion,
  sight() {
    glance();
    return sight();
  },
};

/** What the driver can call in a frame. */
export type PageApi = typeof api;

const key = Symbol.for(API_KEY);
if (!(key in window)) {
  Object.defineProperty(window, key, { value: api });
  watchChanges();
  watchWork();
  watchIntentions();
  watchEvents();
  watchListeners();
  watchMessages();
}
