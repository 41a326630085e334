// Turns Playwright's tree into the list of nodes that Go reads.
import type { Traits } from '../shared/protocol';

const STATES = ['checked', 'disabled', 'expanded', 'invalid', 'pressed', 'selected'] as const;
const FIELD = /^(textbox|searchbox|combobox|spinbutton|slider)$/;
/** These may share a control's place. */
const WRAPPER = /^(generic|cell|paragraph|group)$/;

export type AriaNode = string | (Partial<Record<(typeof STATES)[number], boolean | string>> & {
  role: string;
  name?: string;
  text?: string;
  ref?: string;
  level?: number;
  placeholder?: string;
  cursor?: string;
  url?: string;
  box?: object;
  children?: AriaNode[];
});

export interface FlatNode {
  depth: number;
  role: string;
  name?: string;
  ref?: string;
  level?: number;
  placeholder?: string;
  pointer?: boolean;
  states?: string[];
  value?: string;
  url?: string;
}

/** What the page script has said of one frame. */
export interface FrameFacts {
  url?: string;
  base: string;
  values: Map<string, string>;
  traits: Map<string, Traits>;
  /** The facts of each frame, by its element's ref. */
  frames: Map<string | undefined, FrameFacts>;
}

/** Lists the nodes in document order, with values as they are and passwords masked. */
export function flatten(nodes: AriaNode[], frame: FrameFacts, depth = 0, out: FlatNode[] = []): FlatNode[] {
  for (const node of nodes) {
    if (typeof node === 'string' || node.role === 'text') {
      out.push({ depth, role: 'text', name: typeof node === 'string' ? node : node.text });
      continue;
    }
    const { role, name, ref, level, placeholder } = node;
    const traits = frame.traits.get(Object.values(node.box ?? {}).join());
    const pointer = node.cursor === 'pointer' || (traits?.pointer && role === 'generic') || undefined;
    const flat: FlatNode = { depth, role, name, ref, level, placeholder, pointer };
    out.push(flat);

    const states: string[] = STATES.filter((state) => node[state]).map((state) => (node[state] === 'mixed' ? 'mixed' : state));
    if (traits && (pointer || !WRAPPER.test(role))) states.unshift(...traits.states);
    if (states.length) flat.states = [...new Set(states)];
    if (role === 'textbox' && traits?.value) flat.value = traits.value;
    if (node.url !== undefined) flat.url = URL.canParse(node.url, frame.base) ? new URL(node.url, frame.base).href : node.url;
    if (role === 'iframe') flat.url = frame.frames.get(ref)?.url;

    const children = node.children ?? (node.text ? [node.text] : []);
    const [first] = children;
    if (FIELD.test(role) && children.length === 1 && typeof first === 'string') flat.value = frame.values.get(first) ?? first;
    else flatten(children, frame.frames.get(ref) ?? frame, depth + 1, out);
  }
  return out;
}

export function iframeRefs(nodes: AriaNode[]): string[] {
  return nodes.flatMap((node) => {
    if (typeof node === 'string') return [];
    return [...(node.role === 'iframe' && node.ref ? [node.ref] : []), ...iframeRefs(node.children ?? [])];
  });
}
