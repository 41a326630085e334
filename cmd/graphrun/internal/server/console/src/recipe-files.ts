// The requests that read, check and save a recipe's text.
import { useEffect, useState } from 'preact/hooks';
import { ApiError, request, send } from './api';
import { type Loaded, useLoad } from './hooks';
import type { RecipeProof, RecipeReview, RecipeSummary } from './schema';

/** A recipe's file as the server had it at one time. A recipe that is not there has no text and no tag. */
export interface RecipeFile {
  text: string;
  etag: string;
  asOf: number;
}

export function recipePath(name: string, more = ''): string {
  return `recipes/${encodeURIComponent(name)}${more}`;
}

export function hasStatus(error: unknown, status: number): boolean {
  return error instanceof ApiError && error.status === status;
}

export async function readRecipe(name: string): Promise<RecipeFile> {
  const asOf = performance.now();
  try {
    const response = await request(recipePath(name));
    const etag = response.headers.get('ETag')?.replace('W/', '') ?? ''; // a proxy may have marked it as weak
    return { text: await response.text(), etag, asOf };
  } catch (error) {
    if (hasStatus(error, 404)) return { text: '', etag: '', asOf };
    throw error;
  }
}

function sendYAML<T>(method: string, path: string, text: string, headers: Record<string, string> = {}): Promise<T> {
  const body = text || '\n'; // the server takes no empty body, and is to say what the text lacks
  return send(method, path, body, { 'Content-Type': 'application/yaml', ...headers });
}

/** Saves a text over the one with that tag, or with no tag under a name that is free. */
export async function writeRecipe(name: string, text: string, over: string): Promise<{ file: RecipeFile; warnings: string[] }> {
  try {
    const saved = await sendYAML<RecipeSummary>('PUT', recipePath(name), text, over ? { 'If-Match': over } : { 'If-None-Match': '*' });
    return { file: { text, etag: saved.etag ?? '', asOf: performance.now() }, warnings: saved.warnings ?? [] };
  } catch (error) {
    // If the answer to an earlier press was lost, this very text is there already.
    const file = hasStatus(error, 412) && (await readRecipe(name));
    if (file && file.text === text) return { file, warnings: [] };
    throw error;
  }
}

export function reviewRecipe(name: string, text: string): Promise<RecipeReview> {
  return sendYAML('POST', recipePath(name, '/check'), text);
}

export function proveRecipe(name: string, text: string, run: string): Promise<RecipeProof> {
  return sendYAML('POST', recipePath(name, `/prove?run=${encodeURIComponent(run)}`), text);
}

export interface Reviewed extends Loaded<RecipeReview> {
  /** Is false while the review is still that of an earlier text. */
  isCurrent: boolean;
}

const TYPING_PAUSE = 250;
const REVIEW_AGAIN = 10_000; // a run may have brought a recording, and a recipe that this one uses may have changed

/** Has a text checked whenever the typing pauses. */
export function useReview(name: string, text: string): Reviewed {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), TYPING_PAUSE);
    return () => clearTimeout(timer);
  }, [text]);
  const loaded = useLoad(settled, async () => ({ ...(await reviewRecipe(name, settled)), text: settled }), REVIEW_AGAIN);
  return { ...loaded, isCurrent: loaded.data?.text === text };
}
