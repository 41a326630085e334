// Keeps the keyboard's place when the element that has the focus is removed, as a row's Forget button is with its row.

/** The focused element, and then those that stand in for it, the nearest first. */
let places: Element[] = [];

export function keepFocusNearby(): void {
  addEventListener('focusin', ({ target }) => (places = placesAround(target as Element)));
  addEventListener('pointerdown', () => (places = []));
  new MutationObserver(refocus).observe(document.body, { childList: true, subtree: true });
}

/** A row's neighbour stands in for it, and not that one's button, so that a second Enter does nothing. */
function placesAround(focused: Element): Element[] {
  const around: (Element | null)[] = [];
  for (let element: Element | null = focused; element?.closest('main'); element = element.parentElement) {
    around.push(element);
    if (element.matches('li')) around.push(element.nextElementSibling, element.previousElementSibling);
  }
  return around.filter((element) => element !== null);
}

function refocus(): void {
  if (places.length === 0 || places[0].isConnected || document.activeElement !== document.body) return;
  const place = places.find((element) => element.isConnected);
  if (!(place instanceof HTMLElement)) return; // the page has gone, and the next one's heading takes the focus
  if (!place.hasAttribute('tabindex')) {
    place.tabIndex = -1;
    place.addEventListener('blur', () => place.removeAttribute('tabindex'), { once: true });
  }
  place.focus({ preventScroll: true });
}
