// Notes what the browser is about to do, which the driver would hear of only later.
import type { Expected } from '../shared/protocol';
import { signal, wrap } from './native';

interface NavigateEvent extends Event {
  downloadRequest: string | null;
  destination: { sameDocument: boolean; url: string };
}

/** An intention comes to nothing if the page prevents its event's default. */
let intentions: { what: keyof Expected; event?: Event }[] = [];

export function takeExpected(): Expected {
  const standing = intentions.filter(({ event }) => !event?.defaultPrevented);
  intentions = [];
  return Object.fromEntries(standing.map(({ what }) => [what, true]));
}

export function watchIntentions(): void {
  (window as { navigation?: EventTarget }).navigation?.addEventListener('navigate', (event) => {
    const { downloadRequest, destination } = event as NavigateEvent;
    if (downloadRequest !== null) intentions.push({ what: 'download' });
    else if (!destination.sameDocument && /^https?:/.test(destination.url)) intentions.push({ what: 'navigation', event });
  });
  // A print dialog would stop the page. The driver saves a PDF in its place.
  wrap(window, 'print', () => {
    intentions.push({ what: 'print' });
    signal({ print: true });
  });
  // A shared worker's script is loaded outside the page, which never hears of its end.
  if (window.SharedWorker) {
    window.SharedWorker = new Proxy(SharedWorker, {
      construct(original, args: [string], extended) {
        signal({ worker: new URL(args[0], document.baseURI).href });
        return Reflect.construct(original, args, extended);
      },
    });
  }
  wrap(window, 'open', (open, _, args) => {
    const opened = open.apply(window, args);
    if (opened && !/^_(self|top|parent)$/.test(String(args[1]))) intentions.push({ what: 'tab' });
    return opened;
  });
  addEventListener('click', (event) => {
    const path = event.composedPath();
    const link = path.find((node): node is HTMLAnchorElement => node instanceof HTMLAnchorElement && !!node.href);
    if (link?.hasAttribute('download')) intentions.push({ what: 'download', event });
    else if (link?.target === '_blank') intentions.push({ what: 'tab', event });
    if (path[0] instanceof HTMLInputElement && path[0].type === 'file') intentions.push({ what: 'chooser' });
  }, true);
  addEventListener('submit', (event) => {
    const form = event.target as HTMLFormElement;
    if (form.getAttribute('method') === 'dialog') return;
    intentions.push({ what: form.getAttribute('target') === '_blank' ? 'tab' : 'navigation', event });
  }, true);
}
