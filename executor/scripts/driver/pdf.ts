// Gets the bytes of a PDF that the browser shows or would download.

import { session } from './config';
import { recordFile } from './recording';
import { type Tab, tabs } from './tabs';
import { ignore, NAVIGATION_TIMEOUT } from './waiting';

const LARGEST_PDF = 20 << 20;

let last: { key: string; pdf: string } | undefined;

/** Returns the PDF that a tab shows, in base64. */
export async function pdfOf(tab: Tab): Promise<string> {
  const url = tab.page.url();
  const key = `${tab.id} ${tab.navigations} ${url}`;
  if (last?.key !== key) last = { key, pdf: url.startsWith('blob:') ? await readBlob(url) : (await fetchPDF(url)).pdf };
  return last.pdf;
}

/** Only a page of the origin that made a blob can read it. */
async function readBlob(url: string): Promise<string> {
  for (const { page } of tabs) {
    const pdf = await page.evaluate(async (address) => {
      const reader = new FileReader();
      reader.readAsDataURL(await (await fetch(address)).blob());
      await new Promise((resolve) => reader.addEventListener('loadend', resolve));
      return String(reader.result).split(',')[1];
    }, url).catch(ignore);
    if (pdf) return pdf;
  }
  throw new Error('the page that made this PDF has let go of it');
}

/** The address is the one that the browser ended at, so the fence has passed it. */
export async function fetchPDF(url: string) {
  const response = await session.context.request.get(url, { timeout: NAVIGATION_TIMEOUT, maxRedirects: 0 });
  const tooLarge = Number(response.headers()['content-length']) > LARGEST_PDF;
  const body = tooLarge ? undefined : await response.body();
  await response.dispose();
  if (!body || body.length > LARGEST_PDF) throw new Error(`the file is over the limit of ${LARGEST_PDF >> 20} MB`);
  if (!body.subarray(0, 1024).includes('%PDF')) throw new Error('it is a file to download, neither a page nor a PDF');
  recordFile(url, response, body);
  return { url: response.url(), status: response.status(), pdf: body.toString('base64') };
}
