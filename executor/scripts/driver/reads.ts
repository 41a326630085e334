// Follows the requests by which a page fetches its data, since a list can be believed only if they have succeeded.
import type { APIResponse, CDPSession, Page, Request, Response } from 'playwright-core';
import type { FailedRead } from '../shared/protocol';
import { session } from './config';
import { ignore, sleep, within } from './waiting';

/** The longest that one read waits for a site that says to come back later, in ms, and the most times that it comes back. */
const LONGEST_PATIENCE = 30_000;
const MOST_RETRIES = 5;
const MOST_KEPT = 200;
/** An answer that holds only errors is short, so a longer one is not opened. */
const LONGEST_ERROR = 20_000;

/** Patience counts how long one read has waited for a site that is overloaded or limits its rate. */
export class Patience {
  private waited = 0;
  private retries = 0;

  /** Returns how many ms to wait before the read is sent again, or undefined if it is not to be. */
  delayAfter(status: number | undefined, retryAfter: string | undefined): number | undefined {
    if ((status !== 429 && status !== 503) || !retryAfter) return undefined;
    const delay = /^\s*\d+(\.\d+)?\s*$/.test(retryAfter) ? Number(retryAfter) * 1000 : Math.max(0, Date.parse(retryAfter) - Date.now());
    if (!(this.waited + delay <= LONGEST_PATIENCE) || ++this.retries > MOST_RETRIES) return undefined;
    this.waited += delay;
    return delay;
  }
}

interface Sent {
  url: string;
  method: string;
  headers: Record<string, string>;
  postData?: string;
}

/** Reads keeps the requests for data that the current document of one tab has made. */
export class Reads {
  private open = new Set<Request>();
  private ended = new Map<string, { request: Request; response?: Response }>();
  private served = new Set<string>();
  private answers = 0;
  private scriptErrors = 0;
  private waiter?: CDPSession;
  /** When the last request that is being waited out will have been sent again. */
  private resumesAt = 0;

  constructor(private page: Page) {
    page.on('request', (request) => this.isRead(request) && this.open.add(request));
    page.on('response', (response) => {
      const request = response.request();
      if (request.isNavigationRequest() && request.frame() === page.mainFrame()) [this.open, this.ended, this.served].forEach((all) => all.clear());
      this.end(request, response);
    });
    page.on('pageerror', () => this.scriptErrors++);
    page.on('requestfailed', (request) => {
      const wasCalledOff = /ERR_ABORTED|ERR_BLOCKED_BY_CLIENT/.test(request.failure()?.errorText ?? '');
      if (wasCalledOff) this.open.delete(request);
      else if (this.isRead(request)) this.keep(request);
    });
  }

  /** Analytics post to other hosts, so there only a GET or a query counts. */
  private isRead(request: Request): boolean {
    if (!/^(fetch|xhr)$/.test(request.resourceType())) return false;
    return request.method() === 'GET' || request.url().split('/')[2] === this.page.url().split('/')[2] || isQuery(request);
  }

  private end(request: Request, response: Response): void {
    if (!this.open.has(request)) return;
    this.answers++;
    if (response.ok()) this.served.add(pathOf(request));
    this.keep(request, response);
  }

  private keep(request: Request, response?: Response): void {
    this.open.delete(request);
    const key = `${request.method()} ${request.url()} ${request.postData()?.slice(0, 2000)}`;
    this.ended.delete(key);
    this.ended.set(key, { request, response });
    if (this.ended.size > MOST_KEPT) this.ended.delete([...this.ended.keys()][0]);
  }

  /** Returns the paths whose latest answer was HTTP 401. A page that has renewed its token and asked again has none. */
  turnedAway(): string[] {
    const latest = new Map([...this.ended.values()].map(({ request, response }) => [pathOf(request), response?.status()]));
    return [...latest].filter(([, status]) => status === 401).map(([path]) => path);
  }

  /** Says how the reads stand. It opens their answers, since one with the status 200 may hold only errors. */
  async state() {
    const failed = await Promise.all([...this.ended.values()].map(async ({ request, response }): Promise<FailedRead[]> => {
      const failure = failureOf(request, response) ?? (response && await errorIn(response));
      return failure ? [{ text: `${request.method()} ${pathOf(request)} ${failure}`, continues: this.served.has(pathOf(request)) }] : [];
    }));
    const resumesIn = Math.max(0, this.resumesAt - Date.now());
    return { failedReads: failed.flat(), unanswered: this.open.size > 0, resumesIn, answers: this.answers, scriptErrors: this.scriptErrors };
  }

  /**
   * Waits out each 429 or 503 that the page's scripts get, until it is called with false. The driver sends the
   * request again and hands the page that answer, so the page sees only a slow request and its pager keeps its place.
   */
  async waitOut(wanted: boolean): Promise<void> {
    await this.waiter?.detach().catch(ignore);
    this.waiter = undefined;
    if (!wanted) return;
    const cdp = await session.context.newCDPSession(this.page);
    this.waiter = cdp;
    cdp.on('Fetch.requestPaused', async ({ requestId, request, responseStatusCode, responseHeaders = [] }) => {
      const retryAfter = responseHeaders.find(({ name }) => /^retry-after$/i.test(name))?.value;
      const answer = await this.sendAgain(request, responseStatusCode, retryAfter).catch(ignore);
      await (answer ? cdp.send('Fetch.fulfillRequest', { requestId, ...answer }) : cdp.send('Fetch.continueRequest', { requestId })).catch(ignore);
    });
    await cdp.send('Fetch.enable', { patterns: (['XHR', 'Fetch'] as const).map((resourceType) => ({ resourceType, requestStage: 'Response' as const })) });
  }

  /** Returns the site's last answer to a request, or undefined if its first answer did not ask for another try. */
  private async sendAgain({ url, method, headers, postData }: Sent, status: number | undefined, retryAfter: string | undefined) {
    const patience = new Patience();
    let answer: APIResponse | undefined;
    for (let delay = patience.delayAfter(status, retryAfter); delay !== undefined;) {
      this.resumesAt = Math.max(this.resumesAt, Date.now() + delay);
      await sleep(delay);
      answer = await session.context.request.fetch(url, { method, headers, data: postData, maxRedirects: 0 });
      delay = patience.delayAfter(answer.status(), answer.headers()['retry-after']);
    }
    if (!answer) return undefined;
    const body = (await answer.body()).toString('base64');
    const responseHeaders = answer.headersArray().filter(({ name }) => !/^(content-(encoding|length)|transfer-encoding)$/i.test(name));
    await answer.dispose();
    return { responseCode: answer.status(), responseHeaders, body };
  }
}

function pathOf(request: Request): string {
  return request.url().split(/[?#]/)[0].slice(0, 200);
}

function isQuery(request: Request): boolean {
  return /"(query|operationName)"\s*:/.test(request.postData() ?? '');
}

function failureOf(request: Request, response?: Response): string | undefined {
  if (!response) return `failed: ${request.failure()?.errorText}`;
  if (response.status() >= 400) return `got HTTP ${response.status()}`;
  const ledToSignIn = !!request.redirectedFrom() && /\b(log|sign)[-_]?(in|on)\b/i.test(pathOf(request));
  return ledToSignIn ? 'asks for a sign-in' : undefined;
}

/** GraphQL, JSON-RPC and many plain APIs report an error within an answer whose status is 200. */
async function errorIn(response: Response): Promise<string | undefined> {
  const headers = response.headers();
  if (!headers['content-type']?.includes('json') || Number(headers['content-length']) > LONGEST_ERROR) return undefined;
  const body = await within(1000, response.json().catch(ignore));
  const hasError = body?.errors?.length > 0 || !!body?.error || body?.success === false || body?.ok === false;
  return hasError ? 'was answered with an error' : undefined;
}
