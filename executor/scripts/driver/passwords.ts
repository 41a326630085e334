// Remembers the passwords that were entered in this browser, so that a picture covers them wherever a site shows them later.
import type { Frame, Locator } from 'playwright-core';
import { framesOf, inFrames, inPage } from './frames';
import type { Tab } from './tabs';
import { BOUND } from './waiting';

const known = new Set<string>();

export function rememberPassword(password: string): void {
  if (password.trim()) known.add(password);
}

/** Remembers what a tab's password fields hold, and returns the values of each frame's fields. */
export async function readFields(tab: Tab): Promise<Map<Frame, string[]>> {
  const values = new Map<Frame, string[]>();
  await inFrames(tab, async (frame) => {
    const { all = [], passwords = [] } = await inPage(frame, 'fieldValues') ?? {};
    passwords.forEach(rememberPassword);
    values.set(frame, all);
  }, BOUND);
  return values;
}

/** Returns what a picture of a tab must cover: the password fields, the known passwords, and these other texts. */
export async function coversOf(tab: Tab, texts: string[]): Promise<Locator[]> {
  const values = await readFields(tab);
  const covered = [...texts, ...Array.from(known, asWholeWord)];
  const marked = await inFrames(tab, async (frame) => {
    // A frame is told only of passwords that it has already, since it may be another site's.
    const held = values.get(frame)?.filter((value) => known.has(value)) ?? [];
    const hasMarks = await inPage(frame, 'markPasswords', held);
    return hasMarks ? frame : undefined;
  }, BOUND);
  return framesOf(tab)
    .filter((frame) => covered.length > 0 || marked.includes(frame))
    .flatMap((frame) => [frame.locator('[data-graphrun-secret]'), ...covered.map((text) => frame.getByText(text))]);
}

/** The password "admin" covers neither "Admin" nor "administrator". */
function asWholeWord(password: string): RegExp {
  const escaped = password.trim().replace(/\W/g, (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return new RegExp(`(?<![A-Za-z0-9])${escaped}(?![A-Za-z0-9])`);
}
