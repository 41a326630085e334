// Finds what the browser holds that may be a session's token. Go does the judging: see internal/conceal.
import type { Held } from '../shared/protocol';
import { session } from './config';
import { type Tab, tabs } from './tabs';
import { ignore, within } from './waiting';

/** A parameter of an address whose value is long enough to be a token. */
const LONG_PARAMETER = /[?&#;][\w.-]+=([\w%.~+=:!*/-]{12,})/g;
/** The longest wait for a page that is busy, in ms. */
const PAGE_WAIT = 500;

/** Returns the cookies, hidden fields and stored items whose values stand in one of a reply's addresses, spelt as they are there. */
export async function heldIn(reply: object): Promise<Held[]> {
  const spellings = new Map([...JSON.stringify(reply).matchAll(LONG_PARAMETER)].map(([, value]) => [unescape(value), value]));
  if (!spellings.size) return [];
  const open = tabs.filter((tab) => tab.page.url().startsWith('http'));
  const found = await Promise.all([cookies(open), ...open.filter((tab) => !tab.dialog).map(({ page }) => within(PAGE_WAIT, page.evaluate(heldByPage).catch(ignore)))]);
  return found.flatMap((held) => held ?? []).flatMap((held) => {
    const value = spellings.get(unescape(held.value));
    return value ? { ...held, value } : [];
  });
}

/** In someone else's browser, only the cookies of our own tabs are read. */
async function cookies(open: Tab[]): Promise<Held[] | undefined> {
  if (session.guest && !open.length) return [];
  const all = await session.context.cookies(session.guest ? open.map(({ page }) => page.url()) : []).catch(ignore);
  return all?.map(({ name, value }) => ({ name, value, cookie: true }));
}

/** Runs in the page. */
function heldByPage(): Held[] {
  const fields = [...document.querySelectorAll('input[type=hidden][name], meta[name]')];
  const items = [localStorage, sessionStorage].flatMap((store) => Object.keys(store).map((name) => ({ name, value: store.getItem(name) ?? '' })));
  const held = fields.map((el) => ({ name: el.getAttribute('name') ?? '', value: el.getAttribute('value') ?? el.getAttribute('content') ?? '' }));
  return [...held, ...items].filter(({ value }) => value.length < 4096);
}
