// Finds the passwords in a document, and marks the fields that a picture must cover.
import { onChange } from './changes';
import { allElements, isPassword, isTextField, passwordFields } from './dom';

/** The password fields that a Show button has turned into text fields. */
const revealed = new Set<Element>();

export function watchPasswords(): void {
  onChange(({ target, attributeName, oldValue }) => {
    if (attributeName !== 'type' || oldValue !== 'password') return;
    revealed.add(target as Element);
    passwordFields.add(target as Element);
  });
}

/** Returns what the document's fields hold, and which of those values are passwords. */
export function fieldValues(): { all: string[]; passwords: string[] } {
  const fields = allElements(document).filter(isTextField).filter(({ value }) => value);
  const passwords = fields.filter((field) => field.type === 'password' || revealed.has(field));
  return { all: fields.map(({ value }) => value), passwords: passwords.map(({ value }) => value) };
}

/**
 * Marks the password fields for a screenshot to cover, and reports whether the document has a field to cover.
 * A page may reveal a password in a second field, so one that holds the same text, or one of `known`, is marked too.
 */
export function markPasswords(known: string[]): boolean {
  const elements = allElements(document);
  const fields = elements.filter(isTextField);
  const held = [...fields.filter(isPassword), ...passwordFields].filter(isTextField).map(({ value }) => value);
  const passwords = [...known, ...held];
  for (const field of fields) {
    if (isPassword(field) || (field.value && passwords.includes(field.value))) field.setAttribute('data-graphrun-secret', '');
  }
  return elements.some((el) => el.hasAttribute('data-graphrun-secret'));
}
