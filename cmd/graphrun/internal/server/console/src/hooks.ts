// How pages load things and act on them.
import { createContext } from 'preact';
import { useCallback, useContext, useEffect, useRef, useState } from 'preact/hooks';
import type { Server } from './types';

export interface Loaded<T> {
  data?: T;
  error?: Error;
  reload: () => void;
}

/** Loads again when the key changes, and every so many ms while the tab is seen. What was loaded stays meanwhile. */
export function useLoad<T>(key: string, load: () => Promise<T>, every = 0): Loaded<T> {
  const [state, setState] = useState<{ data?: T; error?: Error }>({});
  const [round, setRound] = useState(0);
  const reload = useCallback(() => setRound((last) => last + 1), []);

  useEffect(() => {
    let isWanted = true;
    let timer: number | undefined;
    async function loadNow(): Promise<void> {
      try {
        const data = await load();
        if (isWanted) setState({ data });
      } catch (error) {
        if (isWanted) setState(({ data }) => ({ data, error: error as Error }));
      }
      if (isWanted && every) timer = window.setTimeout(loadIfSeen, every);
    }
    function loadIfSeen(): void {
      if (document.hidden) timer = window.setTimeout(loadIfSeen, every);
      else void loadNow();
    }
    void loadNow();
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [key, round, every]);
  return { ...state, reload };
}

export interface Action {
  busy: boolean;
  error?: Error;
  /** Does the work, unless other work is in hand, so that a double click acts once. */
  run: (work: () => Promise<unknown>) => void;
}

export function useAction(): Action {
  const [state, setState] = useState<{ busy: boolean; error?: Error }>({ busy: false });
  const inHand = useRef(false);
  async function run(work: () => Promise<unknown>): Promise<void> {
    if (inHand.current) return;
    inHand.current = true;
    setState({ busy: true });
    try {
      await work();
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, error: error as Error });
    }
    inHand.current = false;
  }
  return { ...state, run };
}

/** Listens to the window for as long as a component is shown. */
export function useWindowEvent(name: string, listener: (event: Event) => void): void {
  useEffect(() => {
    addEventListener(name, listener);
    return () => removeEventListener(name, listener);
  });
}

export const ServerContext = createContext<Server>({ model: true, live_view: true, secrets: [], waiting: 0 });

export function useServer(): Server {
  return useContext(ServerContext);
}
