// What the console takes for a password, and therefore never stores.

/** These are the names that the server treats as passwords too. */
const PASSWORD_NAME = /(password|passwd|passphrase|pwd|(^|[^a-z])(pw|pass|pin))$/i;

export function isPasswordName(name: string): boolean {
  return PASSWORD_NAME.test(name);
}

/** Returns a copy without the fields, at any depth, that are called a password or have one of the given names. */
export function withoutPasswords<T>(value: T, secretNames: string[] = []): T {
  const text = JSON.stringify(value, (name, field) => (isPasswordName(name) || secretNames.includes(name) ? undefined : field));
  return text === undefined ? value : JSON.parse(text);
}
