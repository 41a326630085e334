// Selects a passage of a field, an editor or the page, as a user's mouse would.
import { passageIn } from '../shared/text';
import { isPassword, isTextField, textOf } from './dom';

/** Returns why it could not, if it could not. */
export function selectText(el: Element | null, text: string): string | undefined {
  return isTextField(el) ? selectInField(el, text) : selectInText(el ?? document.body, text);
}

function selectInField(field: HTMLInputElement | HTMLTextAreaElement, text: string): string | undefined {
  if (isPassword(field) || field.selectionStart === null) return 'this kind of field can only be filled in whole';
  const passage = passageIn(field.value, text);
  if ('error' in passage) return passage.error;
  field.focus();
  field.setSelectionRange(passage.from, passage.to);
  return undefined;
}

function selectInText(root: Element, text: string): string | undefined {
  const nodes = shownTexts(root);
  const passage = passageIn(textOf(nodes), text);
  if ('error' in passage) return passage.error;
  const [first, from] = characterAt(nodes, passage.from);
  const [last, to] = characterAt(nodes, passage.to - 1);
  first.parentElement?.closest<HTMLElement>('[contenteditable]')?.focus();
  getSelection()?.setBaseAndExtent(first, from, last, to + 1);
  return undefined;
}

function shownTexts(root: Element): Text[] {
  const nodes = [];
  for (const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT); walker.nextNode();) {
    if (walker.currentNode.parentElement?.checkVisibility()) nodes.push(walker.currentNode as Text);
  }
  return nodes;
}

/** Turns an offset in the joined texts into a node and an offset in that node. */
function characterAt(nodes: Text[], offset: number): [Text, number] {
  let index = 0;
  for (; offset >= nodes[index].length; index++) offset -= nodes[index].length;
  return [nodes[index], offset];
}
