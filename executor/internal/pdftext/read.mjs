// Reads a request from standard input, and writes the text of its PDF to standard output. Both are JSON: see pdftext.go.
import { json } from 'node:stream/consumers';

const { files, pdf, maxPages } = await json(process.stdin);
const bytes = (base64) => new Uint8Array(Buffer.from(base64, 'base64'));
console.log = console.info = console.warn = () => {}; // pdf.js would write its warnings into the reply
globalThis.DOMMatrix ??= class {}; // pdf.js makes one as it loads, and uses it only to draw
const load = (name) => import(`data:text/javascript;base64,${files[name]}`);
globalThis.pdfjsWorker = await load('pdf.worker.min.mjs');
const { getDocument } = await load('pdf.min.mjs');

// pdf.js asks this class for character maps, and so reads neither the disk nor the network.
class BinaryDataFactory {
  async fetch({ filename }) {
    return bytes(files[`cmaps/${filename}`]);
  }
}

// Returns what was filled into a field or typed onto the page.
function valueOf(a) {
  if (a.subtype === 'FreeText') return a.contentsObj?.str;
  if (a.checkBox) return a.fieldValue === a.exportValue ? 'checked' : 'not checked';
  if (a.radioButton) return a.fieldValue === a.buttonValue ? 'checked' : 'not checked';
  if (a.password || !['Tx', 'Ch'].includes(a.fieldType)) return '';
  const shown = (value) => a.options?.find((option) => option.exportValue === value)?.displayValue ?? value;
  return [a.fieldValue ?? []].flat().map(shown).join(', ');
}

// Reports whether an item is a gap that is wider than the text before it is high, as that between two cells is.
function isWideGap(before, item, after) {
  return item.str === ' ' && before?.height > 0 && after?.transform[4] - before.transform[4] - before.width > before.height;
}

async function read(page) {
  const { items } = await page.getTextContent();
  const annotations = await page.getAnnotations();
  return {
    pieces: items.map((item, i) => ({
      text: isWideGap(items[i - 1], item, items[i + 1]) ? '\t' : item.str, x: item.transform[4], y: item.transform[5], endsLine: item.hasEOL,
    })),
    fields: annotations.filter((a) => !a.hidden && valueOf(a)).map((a) => ({
      name: a.alternativeText || a.fieldName, value: valueOf(a), left: a.rect[0], bottom: a.rect[1], top: a.rect[3],
    })),
  };
}

const reply = { pages: [] };
try {
  const file = await getDocument({ data: bytes(pdf), BinaryDataFactory, useWorkerFetch: false, useSystemFonts: true, verbosity: 0 }).promise;
  reply.partial = file.numPages > maxPages;
  for (let number = 1; number <= Math.min(file.numPages, maxPages); number++) reply.pages.push(await read(await file.getPage(number)));
} catch (error) {
  reply.locked = error.name === 'PasswordException';
  reply.failure = error.message || String(error);
}
process.stdout.write(JSON.stringify(reply), () => process.exit());
