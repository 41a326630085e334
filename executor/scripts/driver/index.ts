// The driver lives in the Playwright MCP server, and gets only data from Go. It works in tabs of its own:
// the server's current tab stays blank, so that a dialog or a hanging request never holds up the server's replies.
import type { Page } from 'playwright-core';
import type { Config, Reply } from '../shared/protocol';
import { removeUnguardedTransports } from '../shared/queues';
import { configure, registry, session } from './config';
import { heldIn } from './credentials';
import { intercept, interceptTab } from './intercept';
import { checkEveryCertificate } from './internals';
import { record, takeExchanges } from './recording';
import { watchRequests } from './requests';
import { run } from './run';
import { runScreen } from './screen';
import { watchSignals } from './signals';
import { watchConnections } from './stillness';
import { contextOptions, prepareStandIn } from './standin';
import { restoreStorage } from './storage';
import { answerAtOnce, onNewTab, openTab, select } from './tabs';
import { watchWorkers } from './worker_sockets';

export async function start(blank: Page, config: Config): Promise<boolean> {
  const own = config.nested ? await blank.context().browser()?.newContext(contextOptions(config)) : undefined;
  configure(config, blank, own ?? blank.context());
  const [emptyCertificate] = config.options.clientCertificates ?? [];
  if (emptyCertificate) checkEveryCertificate(session.context, emptyCertificate.origin);
  if (config.standIn) await prepareStandIn(config.standIn);
  if (!config.guest) {
    answerAtOnce(blank);
    await session.context.addInitScript(session.pageScript);
    if (config.readOnly) await session.context.addInitScript(removeUnguardedTransports);
  }
  for (const origin of config.localNetwork ?? []) await session.context.grantPermissions(['local-network-access'], { origin });
  onNewTab(watchSignals);
  onNewTab(watchRequests);
  onNewTab(watchConnections);
  onNewTab(interceptTab);
  if (config.records) record();
  const [tab] = await Promise.all([openTab(), intercept()]);
  select(tab);
  if (!config.guest) watchWorkers();
  await restoreStorage(tab);
  registry().drivers[config.id] = Object.assign(answer, { screen: runScreen });
  return true;
}

/** A page that has a request held may answer nothing, so it is left alone. */
async function answer(order: Parameters<typeof run>[0]): Promise<Reply> {
  const reply = await run(order);
  return 'status' in reply ? { ...reply, credentials: await heldIn(reply), exchanges: takeExchanges() } : reply;
}
