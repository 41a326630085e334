// Turns what a walk has found into the list of nodes that Go reads.

import type { TreeNode } from '../shared/protocol';
import { clean, fold } from '../shared/text';
import type { Described } from './describe';
import { refOf } from './refs';
import { isControlRole } from './roles';

export interface Branch {
  node: Described;
  children: Child[];
}

export type Child = Branch | string;

/** Joins runs of text, drops the wrappers that say nothing, and puts together what a grid draws in parts. */
export function tidy(children: Child[]): Child[] {
  const tidied: Child[] = [];
  let run = '';
  const endRun = () => {
    if (clean(run)) tidied.push(clean(run));
    run = '';
  };
  for (const child of children) {
    if (typeof child === 'string') {
      run += child;
      continue;
    }
    endRun();
    child.children = tidy(child.children);
    if (/grid$/.test(child.node.role)) joinRows(child);
    if (child.node.pointer && onlyHoldsControls(child)) child.node.pointer = undefined;
    if (isWrapper(child)) tidied.push(...child.children);
    else tidied.push(child);
    joinLastTables(tidied);
  }
  endRun();
  return tidied;
}

function isWrapper({ node, children }: Branch): boolean {
  const isMute = /^(generic|img)$/.test(node.role) && !node.pointer && !node.name && !node.states && !node.layer;
  return isMute && children.length <= 1 && typeof children[0] !== 'string';
}

/** Reports whether something that reacts has nothing of its own to click, beside the controls in it. */
function onlyHoldsControls(branch: Branch): boolean {
  const isControl = (child: Child): boolean => typeof child !== 'string' && (isControlRole(child.node.role) || (child.children.length > 0 && child.children.every(isControl)));
  const { node, children } = branch;
  const [only] = children;
  const isOwn = node.states?.some((state) => typeof only === 'string' || children.length > 1 || !only?.node.states?.includes(state));
  if (node.guessed || node.role === 'row' || isOwn || !children.length || !children.every(isControl)) return false;
  node.states = undefined;
  return true;
}

function descendants(branch: Branch): Branch[] {
  return branch.children.flatMap((child) => (typeof child === 'string' ? [] : [child, ...descendants(child)]));
}

/** A table with a fixed header is often two: one of headings alone, and one with none. */
function joinLastTables(siblings: Child[]): void {
  const [head, body] = siblings.slice(-2);
  if (typeof head !== 'object' || typeof body !== 'object' || head.node.role !== 'table' || body.node.role !== 'table') return;
  const has = (table: Branch, role: string) => descendants(table).some(({ node }) => node.role === role);
  if (has(head, 'cell') || !has(head, 'columnheader') || has(body, 'columnheader')) return;
  body.children.unshift(...head.children);
  siblings.splice(-2, 1);
}

/** Pinned columns draw one row in several places, and a virtual grid draws its rows and cells in any order. */
function joinRows(grid: Branch): void {
  const parts = descendants(grid).filter(({ node }) => node.role === 'row');
  if (!parts.length || parts.some(({ node }) => !node.rowIndex)) return;
  const rows = new Map<number | undefined, Branch>();
  for (const part of parts) {
    const row = rows.get(part.node.rowIndex);
    if (row) row.children.push(...part.children);
    else rows.set(part.node.rowIndex, part);
  }
  const columnOf = (cell: Child) => (typeof cell === 'string' ? undefined : cell.node.columnIndex);
  for (const { children: cells } of rows.values()) {
    if (cells.every(columnOf)) cells.sort((a, b) => Number(columnOf(a)) - Number(columnOf(b)));
  }
  grid.children = [...rows.values()].sort((a, b) => Number(a.node.rowIndex) - Number(b.node.rowIndex));
}

function textOf(child: Child): string {
  if (typeof child === 'string') return child;
  return child.children.length ? child.children.map(textOf).join('') : child.node.name ?? '';
}

/** Reports whether an element's content says nothing beyond its name. */
function repeatsName(branch: Branch): boolean {
  const { name, role } = branch.node;
  const squeeze = (text: string) => fold(text).replace(/ /g, '');
  const matters = ({ node }: Branch) => node.pointer || node.states || isControlRole(node.role);
  return !!name && (isControlRole(role) || role === 'heading' || branch.children.length === 1 && typeof branch.children[0] === 'string')
    && squeeze(textOf(branch)) === squeeze(name) && !descendants(branch).some(matters);
}

export function flatten(children: Child[], depth: number, refPrefix: string, nodes: TreeNode[]): void {
  for (const child of children) {
    if (typeof child === 'string') {
      nodes.push({ depth, role: 'text', name: child });
      continue;
    }
    const { node } = child;
    const [only] = child.children;
    if (child.children.length === 1 && typeof only === 'string' && /cell$|header$/.test(node.role)) node.name ??= only;
    const { el, ...plain } = node;
    nodes.push({ depth, ...plain, ref: el && refPrefix + refOf(el) });
    if (!repeatsName(child)) flatten(child.children, depth + 1, refPrefix, nodes);
  }
}
