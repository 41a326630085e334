// The page that is shown is named after the # of the address, as in #/runs/ID.

export interface Route {
  section: string;
  name: string;
  query: URLSearchParams;
}

export function parseRoute(hash: string): Route {
  const address = new URL(hash.replace(/^#?\/*/, '/'), 'http://console');
  const [, section, name = ''] = address.pathname.split('/');
  return { section: section || 'home', name: decoded(name), query: address.searchParams };
}

function decoded(name: string): string {
  try {
    return decodeURIComponent(name);
  } catch {
    return name;
  }
}

export function linkTo(section: string, name = '', query: Record<string, string> = {}): string {
  const path = name ? `${section}/${encodeURIComponent(name)}` : section;
  const search = new URLSearchParams(query).toString();
  return search ? `#/${path}?${search}` : `#/${path}`;
}

export function goTo(link: string): void {
  location.hash = link;
}
