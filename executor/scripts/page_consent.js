// Declines the consent managers whose markup is known. It never accepts.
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

const declineConsent = () => {
  const hosts = [...document.querySelectorAll('body > *, body > * > *')].map((el) => el.shadowRoot).filter(Boolean);
  const button = [document, ...hosts].flatMap((root) => [...root.querySelectorAll(DECLINE)]).find((el) => el.checkVisibility());
  if (!button) return false;
  beginEpoch();
  button.click();
  return true;
};

// refreshesIn returns the milliseconds until a meta redirect, or -1.
const refreshesIn = () => {
  const found = /^\s*([\d.]+)\s*[;,]\s*\S/.exec(document.querySelector('meta[http-equiv=refresh i]')?.content || '');
  return found ? found[1] * 1000 : -1;
};

// mayFillIn reports whether the page has little text, and a script that could add more.
const mayFillIn = (thin) => document.scripts.length > 0 && (document.body?.innerText.length || 0) < thin;

Object.assign(api, { declineConsent, refreshesIn, mayFillIn });
