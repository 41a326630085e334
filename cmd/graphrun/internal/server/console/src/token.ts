// The token is kept in this browser, and taken out of the address, so that no bookmark or screenshot holds it.

const KEY = 'graphrun-token';

export function token(): string {
  return localStorage.getItem(KEY) ?? '';
}

/** Keeps a token, or with none forgets it, and tells the app. */
export function setToken(value: string): void {
  localStorage.setItem(KEY, value.trim());
  dispatchEvent(new Event('tokenchange'));
}

export function takeTokenFromAddress(): void {
  const given = new URLSearchParams(location.hash.slice(1)).get('token') ?? new URLSearchParams(location.search).get('token');
  if (!given) return;
  history.replaceState(null, '', location.pathname);
  setToken(given);
}
