// Works a code editor, which draws only the lines around its cursor.

import { inPage } from './frames';
import { fieldOf, needFocus, pause, type Widget, type Worked } from './widget';

export async function replaceCode(widget: Widget, text: string): Promise<Worked> {
  const { el, frame, keyboard } = widget;
  await selectAll(widget);
  await keyboard.press('Delete');
  await pause(widget);
  // An editor indents what is typed and closes its brackets, but leaves what is pasted as it is.
  await needFocus(el);
  if (!await inPage(frame, 'paste', text)) await keyboard.insertText(text);
  await pause(widget);

  const held = await wholeText(widget);
  await keyboard.press('ArrowRight'); // ends the selection
  const drawn = (await inPage(frame, 'resultOf', el))?.value ?? '';
  const bare = (code: string) => code.replace(/\s/g, '');
  return [held, drawn].some((code) => bare(code) === bare(text)) ? { readBack: { missing: '' } } : {};
}

export async function replacePartOfCode(widget: Widget, oldText: string, text: string): Promise<Worked> {
  const parts = (await wholeText(widget)).split(oldText);
  if (parts.length !== 2) throw new Error(`${JSON.stringify(oldText)} stands in ${parts.length - 1} places of it, and must stand in one`);
  const worked = await replaceCode(widget, parts.join(text));
  if (!worked.readBack) throw new Error('afterwards it does not hold the whole text with that part replaced: load the page again rather than save');
  return worked;
}

/**
 * Returns what copying all of an editor would give. An editor either copies by itself, or puts the text into its field for the
 * browser to copy. The field of the first kind is for screen readers, and may hold only the start and the end.
 */
async function wholeText(widget: Widget): Promise<string> {
  await selectAll(widget);
  await pause(widget);
  const copied = await inPage(widget.frame, 'copy');
  return copied ?? await (await fieldOf(widget)).inputValue();
}

async function selectAll(widget: Widget): Promise<void> {
  await (await fieldOf(widget)).focus();
  await needFocus(widget.el);
  await widget.keyboard.press('ControlOrMeta+a');
}
