// Following one run: its events, and its browser.
import { useEffect, useRef, useState } from 'preact/hooks';
import { get, openSocket } from './api';
import { RETRY_DELAY, useLoad } from './hooks';
import type { BrowserFrame, BrowserInput, Event as RunEvent, EventList, Sight } from './schema';

/** How many milliseconds pass between two requests for events. A run that has ended may be tried again from elsewhere. */
const POLL_WHILE_GOING = 400;
const POLL_AFTER_END = 5000;

/**
 * Returns a run's latest events, of those whose number is above `after`. It asks for them again and again, and holds no stream open:
 * a browser has six connections to a server for all its tabs, so six streams would freeze every tab.
 */
export function useEvents(id: string, hasEnded: boolean, after = 0): RunEvent[] {
  const known = useRef<RunEvent[]>([]);

  async function loadMore(): Promise<RunEvent[]> {
    const earlier = known.current;
    const lastNumber = earlier.at(-1)?.number ?? after;
    const { events } = await get<EventList>(`runs/${id}/events/latest?after=${lastNumber}`);
    if (!events?.length) return earlier;

    // A tab that was hidden for long has missed some, and starts afresh.
    const followsOn = events[0].number === lastNumber + 1;
    known.current = followsOn ? [...earlier, ...events] : events;
    return known.current;
  }

  const loaded = useLoad(id, loadMore, hasEnded ? POLL_AFTER_END : POLL_WHILE_GOING);
  return loaded.data ?? known.current;
}

/** Live is a run's browser as the server shows it. */
export interface Live {
  isOpen: boolean;
  /** The node of the graph that is running. */
  node?: string;
  frame?: BrowserFrame;
  send: (input: BrowserInput) => void;
}

/**
 * Watches a run's browser while that is wanted and this tab is visible, so that the server draws for nobody else.
 * A WebSocket does not count among the six connections. One that breaks is opened again.
 */
export function useLive(id: string, isWanted: boolean): Live {
  const [view, setView] = useState<Omit<Live, 'send'>>({ isOpen: false });
  const socket = useRef<WebSocket | undefined>(undefined);

  useEffect(() => {
    if (!isWanted) return;

    function show(message: MessageEvent): void {
      const { live, node, frame, problem }: Sight = JSON.parse(message.data);
      if (problem) return;
      setView((before) => ({ isOpen: live, node, frame: merged(before.frame, frame) }));
    }

    function keepConnected(): void {
      const isConnected = socket.current && socket.current.readyState <= WebSocket.OPEN;
      if (document.hidden) {
        socket.current?.close();
      } else if (!isConnected) {
        socket.current = openSocket(`runs/${id}/live`);
        socket.current.onmessage = show;
        // A browser that is out of reach is not shown as live, and takes no keys that would be lost.
        socket.current.onclose = () => setView(({ frame }) => ({ isOpen: false, frame }));
      }
    }

    keepConnected();
    const timer = setInterval(keepConnected, RETRY_DELAY);
    return () => {
      clearInterval(timer);
      socket.current?.close();
      setView(({ frame }) => ({ isOpen: false, frame }));
    };
  }, [id, isWanted]);

  function send(input: BrowserInput): void {
    if (socket.current?.readyState === WebSocket.OPEN) socket.current.send(JSON.stringify(input));
  }

  return { ...view, send };
}

/** A frame with no image keeps the last one's. */
function merged(before?: BrowserFrame, now?: BrowserFrame): BrowserFrame | undefined {
  return now ? { ...before, dialog: undefined, ...now } : before;
}
