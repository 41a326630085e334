// How pages load things, act on them, and keep what was typed. No page has its own way to do any of these.
import { createContext } from 'preact';
import { useCallback, useContext, useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { ApiError, isOutage, isUnanswered } from './api';
import { withoutPasswords } from './passwords';
import type { Abilities } from './schema';
import { forget, keep, recall } from './storage';

/** How many milliseconds pass before a server that did not answer is asked again. */
export const RETRY_DELAY = 1500;

export interface Loaded<T> {
  data?: T;
  error?: Error;
  reload: () => void;
}

/**
 * Loads something, and loads it again when the key changes. If `every` is given, it also does so every so many
 * milliseconds while the tab is visible. During an outage it keeps trying. What was loaded stays meanwhile.
 */
export function useLoad<T>(key: string, load: () => Promise<T>, every = 0): Loaded<T> {
  const [state, setState] = useState<{ data?: T; error?: Error }>({});
  const [round, setRound] = useState(0);
  const reload = useCallback(() => setRound((last) => last + 1), []);

  useEffect(() => {
    let isWanted = true;
    let timer: number | undefined;

    async function loadNow(): Promise<void> {
      let delay = every;
      try {
        const data = await load();
        if (isWanted) setState({ data });
      } catch (error) {
        if (isWanted) setState(({ data }) => ({ data, error: error as Error }));
        if (isOutage(error)) delay = RETRY_DELAY;
      }
      if (isWanted && delay > 0) loadAfter(delay);
    }

    function loadAfter(delay: number): void {
      timer = window.setTimeout(() => (document.hidden ? loadAfter(RETRY_DELAY) : loadNow()), delay);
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
  /** Is true while the work is in flight. Give it to the button as `disabled`. */
  busy: boolean;
  error?: Error;
  /** Does the work, unless earlier work is still in flight. */
  run: (work: () => Promise<unknown>) => void;
}

/** This stays true when the server is back. The frame says whether it is gone. */
const UNANSWERED_PRESS = 'Your last press got no answer from the server. If it has had no effect, press again.';

/** Runs what a button does. The requests themselves are made safe to repeat in api.ts. */
export function useAction(): Action {
  const [state, setState] = useState<{ busy: boolean; error?: Error }>({ busy: false });
  const isInFlight = useRef(false);

  async function run(work: () => Promise<unknown>): Promise<void> {
    if (isInFlight.current) return;
    isInFlight.current = true;
    const pressed = document.activeElement;
    setState({ busy: true });
    try {
      await work();
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, error: isUnanswered(error) ? new ApiError(UNANSWERED_PRESS, 0) : (error as Error) });
    }
    isInFlight.current = false;
    requestAnimationFrame(() => restoreFocus(pressed));
  }

  return { ...state, run };
}

/** A button loses the focus while it is disabled. It gets it back, unless the person has gone elsewhere. */
function restoreFocus(pressed: Element | null): void {
  if (pressed instanceof HTMLElement && document.activeElement === document.body) {
    pressed.focus({ preventScroll: true });
  }
}

export type Kept<T> = [value: T, set: (value: T) => void, discard: () => void];

/** Has each form with its passwords, until the page is reloaded. */
const wholeForms = new Map<string, unknown>();

/**
 * Is useState for a form. What was typed outlasts other screens, reloads and failed requests, until it is discarded.
 * The name says which form it is, such as `recipe order`. Until something is typed, the value is `initial`.
 * A field that is called a password, or has one of `secretNames`, is never stored, so it outlasts all but a reload.
 */
export function useKept<T>(name: string, initial: T, secretNames: string[] = []): Kept<T> {
  const storedName = `form ${name}`;
  const [typed, setTyped] = useState<{ name: string; value: T }>();

  function set(value: T): void {
    keep(storedName, withoutPasswords(value, secretNames));
    wholeForms.set(name, value);
    setTyped({ name, value });
  }

  function discard(): void {
    forget(storedName);
    wholeForms.delete(name);
    setTyped({ name: '', value: initial });
  }

  const value = typed?.name === name ? typed.value : ((wholeForms.get(name) as T | undefined) ?? recall<T>(storedName) ?? initial);
  return [value, set, discard];
}

/** Listens to the window for as long as a component is shown. */
export function useWindowEvent(name: string, listener: (event: Event) => void): void {
  useLayoutEffect(() => {
    addEventListener(name, listener);
    return () => removeEventListener(name, listener);
  });
}

export const ServerContext = createContext<Abilities>({ model: true, live_view: true, secrets: [], waiting: 0 });

/** Returns what the server can do. */
export function useServer(): Abilities {
  return useContext(ServerContext);
}
