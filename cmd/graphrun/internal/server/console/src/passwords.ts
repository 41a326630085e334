// What the console takes for a password, and therefore never stores.

/** These are the names that the server treats as passwords too. */
const PASSWORD_NAME = /(password|passwd|passphrase|pwd|(^|[^a-z])(pw|pass|pin))$/i;

/** Matches the start of a text such as https://ann:hunter2@example.org, unless the password is a {{placeholder}}. */
const PASSWORD_IN_ADDRESS = /^(\s*\w+:\/\/[^/:\s]*):(?!\{\{)[^/\s]*@/;

export function isPasswordName(name: string): boolean {
  return PASSWORD_NAME.test(name);
}

/**
 * Returns a copy without the fields, at any depth, that are called a password or have one of the given names.
 * A password that was typed leaves null behind, so that its form asks for it again and no earlier one takes its place.
 */
export function withoutPasswords<T>(value: T, secretNames: string[] = []): T {
  const text = JSON.stringify(value, (name, field) => {
    if (isPasswordName(name) || secretNames.includes(name)) {
      if (typeof field !== 'string' && field !== null) return undefined;
      return field === '' || field === `{{${name}}}` ? field : null;
    }
    return typeof field === 'string' ? field.replace(PASSWORD_IN_ADDRESS, '$1@') : field;
  });
  return text === undefined ? value : JSON.parse(text);
}
