// Every request to the server.
import { setToken, token } from './token';

/** What the server refused, in its own words. The status is 0 if it did not answer. */
export class ApiError extends Error {
  constructor(message: string, readonly status: number) {
    super(message);
  }
}

interface Problem {
  detail?: string;
  errors?: { message: string; location?: string }[];
}

export async function request(path: string, init: RequestInit = {}): Promise<Response> {
  let response: Response;
  try {
    response = await fetch(`v1/${path}`, { ...init, headers: { Authorization: `Bearer ${token()}`, ...init.headers } });
  } catch {
    throw new ApiError('The server does not answer. Is graphrun serve still running?', 0);
  }
  if (response.ok) return response;
  if (response.status === 401) setToken('');

  const problem: Problem = await response.json().catch(() => ({}));
  const mistakes = problem.errors?.map((error) => `${error.location?.replace('body.', '')}: ${error.message}`).join('; ');
  throw new ApiError(mistakes || problem.detail || `The server answered ${response.status}.`, response.status);
}

export async function get<T>(path: string): Promise<T> {
  const response = await request(path);
  return response.json();
}

export async function post<T>(path: string, body?: object): Promise<T> {
  const response = await request(path, { method: 'POST', body: JSON.stringify(body) });
  return response.json();
}

export async function remove(path: string): Promise<void> {
  await request(path, { method: 'DELETE' });
}

/** Returns an address in this page for a file of the server's, since a link or an image cannot send the token. */
export async function blobAddress(path: string): Promise<string> {
  const response = await request(path);
  return URL.createObjectURL(await response.blob());
}

export async function download(path: string, name: string): Promise<void> {
  const link = document.createElement('a');
  link.href = await blobAddress(path);
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}

export function openSocket(path: string): WebSocket {
  const address = new URL(`v1/${path}`, location.href);
  address.protocol = address.protocol.replace('http', 'ws');
  const encoded = btoa(token()).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
  return new WebSocket(address, ['graphrun', `bearer.${encoded}`]);
}
