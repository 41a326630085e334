// Node.js runs this before Playwright MCP. The driver's pages reach Playwright through a pipe, although both are in this
// process. This gives the driver the objects at the pipe's other end: see executor/scripts/driver/internals.ts.
const { createRequire } = require('node:module');

// Buffer is one of the few objects that the server shares with the code that it is sent.
Buffer[Symbol.for('graphrun.browsers')] = () => {
  const { chromium } = createRequire(process.argv[1])('playwright-core');
  return chromium._connection.toImpl(chromium).attribution.playwright.allBrowsers();
};
