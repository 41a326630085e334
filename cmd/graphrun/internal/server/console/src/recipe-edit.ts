// A saved recipe, and what a person has typed over it. Each edit knows the text that it began from, so that it can replace no other.
import { useEffect, useRef, useState } from 'preact/hooks';
import { useKept } from './hooks';
import { hasStatus, type RecipeFile, writeRecipe } from './recipe-files';
import { keep, recall } from './storage';

interface Edit {
  text: string;
  /** The tag of the saved text that it began from. */
  base: string;
}

export interface Editing {
  saved: RecipeFile;
  /** What the editor shows: the edit if there is one, or else the saved text. */
  text: string;
  isEdited: boolean;
  /** Is set if the recipe has been changed or deleted since the edit began. */
  isStale: boolean;
  /** What the server said of the last save. */
  warnings: string[];
  type: (text: string) => void;
  discard: () => void;
  /** Saves the edit over the saved text that is shown. */
  saveEdit: () => Promise<void>;
  /** Saves another text, such as an earlier version. An edit stays, and becomes stale. */
  saveOther: (text: string, over: string) => Promise<void>;
}

/** Returns the names of the recipes that have an edit in this tab. */
export function editedRecipes(): string[] {
  return recall<string[]>('edited recipes') ?? [];
}

/** An edit ends with its tab, so the browser asks before that is closed, whichever screen it shows. */
export function guardEditedRecipes(): void {
  addEventListener('beforeunload', (event) => editedRecipes().length > 0 && event.preventDefault());
}

/** Notes whether a recipe has an edit in this tab. */
export function noteEdited(name: string, isEdited: boolean): void {
  const others = editedRecipes().filter((other) => other !== name);
  keep('edited recipes', isEdited ? [...others, name] : others);
}

export function useEditing(name: string, read: RecipeFile, readAgain: () => void): Editing {
  const [edit, keepEdit, forgetEdit] = useKept<Edit | null>(`recipe ${name}`, null);
  const [written, setWritten] = useState({ file: read, warnings: [] as string[] });
  const latestEdit = useRef(edit);
  latestEdit.current = edit;

  const saved = written.file.asOf > read.asOf ? written.file : read;
  const isEdited = edit !== null && edit.text !== saved.text;
  useEffect(() => {
    if (edit && !isEdited) discard();
  }, [edit, isEdited]);

  function setEdit(next: Edit): void {
    keepEdit(next);
    noteEdited(name, true);
  }
  function discard(): void {
    forgetEdit();
    noteEdited(name, false);
  }
  async function write(text: string, over: string): Promise<RecipeFile> {
    try {
      const result = await writeRecipe(name, text, over);
      setWritten(result);
      return result.file;
    } catch (error) {
      if (!hasStatus(error, 412)) throw error;
      readAgain();
      throw new Error('Nothing was saved, since the recipe has been changed meanwhile.', { cause: error });
    }
  }
  async function saveEdit(): Promise<void> {
    if (!edit) return;
    const file = await write(edit.text, saved.etag);
    // What was typed while the request was under way goes on from the text that has just been saved.
    if (latestEdit.current) setEdit({ text: latestEdit.current.text, base: file.etag });
  }

  return {
    saved,
    text: isEdited ? edit.text : saved.text,
    isEdited,
    isStale: isEdited && edit.base !== saved.etag,
    warnings: written.file.etag === saved.etag ? written.warnings : [],
    type: (text) => setEdit({ text, base: isEdited ? edit.base : saved.etag }),
    discard,
    saveEdit,
    saveOther: async (text, over) => void (await write(text, over)),
  };
}
