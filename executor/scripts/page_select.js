// Selects a passage of a field, an editor or the page, as a user's mouse would.

// passageIn returns where the text stands: as it is written, or else with any spacing.
const passageIn = (whole, text) => {
  const literal = (part) => part.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
  for (const source of [literal(text), text.trim().split(/\s+/).map(literal).join('\\s*')]) {
    const found = [...whole.matchAll(new RegExp(source, 'g'))];
    if (found.length === 1) return { from: found[0].index, to: found[0].index + found[0][0].length };
    if (found.length > 1) return { error: `${JSON.stringify(text)} stands in ${found.length} places: give more of the words around it` };
  }
  return { error: `${JSON.stringify(text)} is not in it` };
};

const shownTexts = (root) => {
  const nodes = [];
  for (const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT); walker.nextNode();) {
    if (walker.currentNode.parentElement.checkVisibility()) nodes.push(walker.currentNode);
  }
  return nodes;
};

// pointAt turns an offset in the joined texts into a node and an offset in that.
const pointAt = (nodes, offset, isEnd) => {
  for (const node of nodes) {
    if (offset < node.length || (isEnd && offset === node.length)) return [node, offset];
    offset -= node.length;
  }
};

// selectText returns why it could not, if it could not.
const selectText = (el, text) => {
  const isField = el?.matches('input, textarea');
  if (isField && (isPassword(el) || el.selectionStart === null)) return 'this kind of field can only be filled in whole';
  const nodes = isField ? [] : shownTexts(el || document.body);
  const { from, to, error } = passageIn(isField ? el.value : textOf(nodes), text);
  if (error) return error;
  if (isField) {
    el.focus();
    return el.setSelectionRange(from, to);
  }
  const start = pointAt(nodes, from);
  start[0].parentElement.closest('[contenteditable]')?.focus();
  return getSelection().setBaseAndExtent(...start, ...pointAt(nodes, to, true));
};

Object.assign(api, { selectText });
