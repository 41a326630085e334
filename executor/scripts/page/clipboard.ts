// Tells the driver of the text that the page puts on the clipboard during a call. The clipboard itself is never read.
import { isPassword, isTextField } from './dom';
import { signal, wrap } from './native';
import { isHurrying } from './timers';
import { finish, isCallsOwn, track } from './work';

/** A longer text is left out and not cut, since half a secret could not be redacted. */
const LONGEST_COPY = 100_000;

export function watchClipboard(): void {
  if (window.Clipboard) {
    wrap(Clipboard.prototype, 'writeText', (write, self, args) => {
      if (isWanted()) tell(String(args[0]));
      return write.apply(self, args);
    });
    wrap(Clipboard.prototype, 'write', (write, self, args) => {
      if (isWanted() && Array.isArray(args[0])) void tellItem(args[0][0] as ClipboardItem);
      return write.apply(self, args);
    });
  }
  // The browser copies the selection, unless one of the page's listeners then gives it another text.
  addEventListener('copy', (event) => event.isTrusted && isWanted() && tell(selectedText()), true);
  wrap(DataTransfer.prototype, 'setData', (set, self, args) => {
    const isCopying = window.event?.type === 'copy' && window.event.isTrusted;
    if (isCopying && /^text(\/plain)?$/i.test(String(args[0])) && isWanted()) tell(String(args[1]));
    return set.apply(self, args);
  });
}

function isWanted(): boolean {
  return isCallsOwn() && !isHurrying();
}

async function tellItem(item: ClipboardItem): Promise<void> {
  const work = track();
  try {
    tell(await (await item.getType('text/plain')).text());
  } catch {
    // It is no text, but a picture perhaps.
  } finally {
    finish(work);
  }
}

function selectedText(): string {
  const field = document.activeElement;
  if (isTextField(field) && isPassword(field)) return '';
  const inField = isTextField(field) ? field.value.slice(field.selectionStart ?? 0, field.selectionEnd ?? 0) : '';
  return inField || String(getSelection() ?? '');
}

function tell(text: string): void {
  const hasPassword = [...document.querySelectorAll('input')].some((field) => isPassword(field) && !!field.value && text.includes(field.value));
  if (text) signal({ copied: hasPassword || text.length > LONGEST_COPY ? '' : text });
}
