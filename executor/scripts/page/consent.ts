// Gets a page ready to be read: declines the consent managers whose markup is known, and sees redirects coming.
import { beginEpoch } from './work';

const DECLINE = [
  '#onetrust-reject-all-handler', '.ot-pc-refuse-all-handler', // OneTrust
  '#CybotCookiebotDialogBodyButtonDecline', '#CybotCookiebotDialogBodyLevelButtonLevelOptinDeclineAll', // Cookiebot
  'button.sp_choice_type_REJECT_ALL', 'button.sp_choice_type_13', // Sourcepoint
  '#didomi-notice-disagree-button', '.didomi-continue-without-agreeing', // Didomi
  '#qc-cmp2-ui #disagree-btn', '.qc-cmp2-summary-buttons > button[mode=secondary]:nth-of-type(2)', // Quantcast, whose first button only shows more options
  '#bnp_btn_reject', // Bing
  '.fc-cta-do-not-consent', // Google
  '#truste-consent-required', // TrustArc
  '[data-testid=uc-deny-all-button]', ':host(#usercentrics-cmp-ui) [data-action-type=deny]', '#uc-btn-deny-banner', // Usercentrics
  '.klaro .cn-decline', '.osano-cm-denyAll', 'button[data-cookiefirst-action=reject]', '.cmplz-deny', '.cky-btn-reject', '.iubenda-cs-reject-btn',
].join(', ');

/** Reports whether it found a notice to decline. It never accepts one. */
export function declineConsent(): boolean {
  const shadowRoots = [...document.querySelectorAll('body > *, body > * > *')].flatMap((el) => el.shadowRoot ?? []);
  const buttons = [document, ...shadowRoots].flatMap((root) => [...root.querySelectorAll<HTMLElement>(DECLINE)]);
  const button = buttons.find((el) => el.checkVisibility());
  if (!button) return false;
  beginEpoch();
  button.click();
  return true;
}

/** Returns the milliseconds until a meta redirect, or -1. */
export function refreshesIn(): number {
  const content = document.querySelector<HTMLMetaElement>('meta[http-equiv=refresh i]')?.content ?? '';
  const found = /^\s*([\d.]+)\s*[;,]\s*\S/.exec(content);
  return found ? Number(found[1]) * 1000 : -1;
}

/** Reports whether the page has little text, and a script that could add more. */
export function mayFillIn(thin: number): boolean {
  return document.scripts.length > 0 && (document.body?.innerText.length ?? 0) < thin;
}
