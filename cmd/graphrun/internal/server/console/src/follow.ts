// Following one run: its events, and its browser.
import { createParser } from 'eventsource-parser';
import { useEffect, useRef, useState } from 'preact/hooks';
import { openSocket, request } from './api';
import type { BrowserFrame, BrowserInput, Event as RunEvent } from './schema';

const RETRY = 1500;

/** Returns a run's events so far. A stream that breaks is taken up again, and one that has ended when the run goes on. */
export function useEvents(id: string, hasEnded: boolean): RunEvent[] {
  const [events, setEvents] = useState<RunEvent[]>([]);
  const last = useRef(0);

  useEffect(() => {
    const stop = new AbortController();
    async function follow(): Promise<void> {
      const response = await request(`runs/${id}/events`, { signal: stop.signal, headers: { 'Last-Event-ID': String(last.current) } });
      const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
      const arrived: RunEvent[] = [];
      const parser = createParser({ onEvent: (message) => arrived.push(JSON.parse(message.data)) });
      for (let chunk = await reader.read(); !chunk.done && !stop.signal.aborted; chunk = await reader.read()) {
        parser.feed(chunk.value);
        const fresh = arrived.splice(0);
        last.current = fresh.at(-1)?.number ?? last.current;
        setEvents((earlier) => [...earlier, ...fresh]);
      }
    }
    function keepFollowing(): void {
      if (!stop.signal.aborted) follow().catch(() => setTimeout(keepFollowing, RETRY));
    }
    keepFollowing();
    return () => stop.abort();
  }, [id, hasEnded]);
  return events;
}

export interface Live {
  isOpen: boolean;
  node?: string;
  frame?: BrowserFrame;
  send: (input: BrowserInput) => void;
}

/** Watches a run's browser while that is wanted and this tab is seen, so that the server draws for nobody else. */
export function useLive(id: string, isWanted: boolean): Live {
  const [sight, setSight] = useState<Omit<Live, 'send'>>({ isOpen: false });
  const socket = useRef<WebSocket | undefined>(undefined);

  useEffect(() => {
    if (!isWanted) return;
    function connect(): void {
      if (document.hidden) return socket.current?.close();
      if (socket.current && socket.current.readyState <= WebSocket.OPEN) return;
      socket.current = openSocket(`runs/${id}/live`);
      socket.current.onmessage = ({ data }) => {
        const { live, node, frame, problem } = JSON.parse(data);
        if (!problem) setSight((before) => ({ isOpen: live, node, frame: merged(before.frame, frame) }));
      };
    }
    connect();
    const timer = setInterval(connect, RETRY);
    return () => {
      clearInterval(timer);
      socket.current?.close();
      setSight(({ frame }) => ({ isOpen: false, frame }));
    };
  }, [id, isWanted]);

  function send(input: BrowserInput): void {
    if (socket.current?.readyState === WebSocket.OPEN) socket.current.send(JSON.stringify(input));
  }
  return { ...sight, send };
}

/** A frame with no image keeps the last one's. */
function merged(before?: BrowserFrame, now?: BrowserFrame): BrowserFrame | undefined {
  return now ? { ...before, dialog: undefined, ...now } : before;
}
