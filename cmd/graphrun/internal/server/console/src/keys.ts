// Which of a person's key presses go to the run's browser as keys. The others arrive as typed text.

type Press = Pick<KeyboardEvent, 'key' | 'ctrlKey' | 'metaKey' | 'altKey' | 'shiftKey'>;

const NAMED = /^(Enter|Tab|Backspace|Delete|Escape|Home|End|Page(Up|Down)|Arrow(Up|Down|Left|Right))$/;

/** Returns a key as Playwright names it, or nothing if the press is left to this browser. */
export function keyOf({ key, ctrlKey, metaKey, altKey, shiftKey }: Press): string | undefined {
  // Control with Alt is how Windows reports AltGr, which types a character. A paste brings its text by itself.
  const isCommand = (ctrlKey || metaKey) && !altKey;
  const isShortcut = isCommand && /^[a-uw-z]$/i.test(key);
  if (!isShortcut && !NAMED.test(key)) return undefined;
  return [isCommand && 'ControlOrMeta', altKey && 'Alt', shiftKey && 'Shift', key].filter(Boolean).join('+');
}
