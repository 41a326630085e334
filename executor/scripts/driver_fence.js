// The fence stops each request for a document on another host. It listens to the
// browser as a whole, since a page's own session hears of a popup too late.
const allowed = new RegExp(config.fence);
const isAllowed = (address) => {
  const url = new URL(address);
  return !/^https?:$/.test(url.protocol) || allowed.test(`${url.hostname}:${url.port || (url.protocol === 'https:' ? 443 : 80)}`);
};

let fence = null;
let contextId;
const ownFrames = new Map(); // from the browser's ID of a frame to its tab

const fenceTab = async (tab, session) => {
  const { targetInfo } = await session.send('Target.getTargetInfo');
  contextId = targetInfo.browserContextId;
  ownFrames.set(targetInfo.targetId, tab);
  session.on('Page.frameAttached', ({ frameId }) => ownFrames.set(frameId, tab));
  if (config.guest) await session.send('Page.enable');
};

const targetOf = (targetId) => fence.send('Target.getTargetInfo', { targetId }).then(({ targetInfo }) => targetInfo, ignore);

// In someone else's browser, ours are our tabs, their frames and what those open.
const isOurs = async (id, target) => {
  if (!config.guest) return !target || target.browserContextId === contextId;
  if (ownFrames.has(id)) return true;
  const from = target?.openerId || target?.parentFrameId;
  return !!from && isOurs(from, await targetOf(from));
};

const putUpFence = async () => {
  fence = await context.browser().newBrowserCDPSession();
  fence.on('Fetch.requestPaused', async ({ requestId, request, frameId }) => {
    const target = !isAllowed(request.url) && await targetOf(frameId);
    if (target === false || !await isOurs(frameId, target)) return fence.send('Fetch.continueRequest', { requestId }).catch(ignore);
    const tab = ownFrames.get(frameId);
    if (target?.type !== 'page') emit('fencedFrame', request.url);
    else if (tab?.reading) tab.fenced = request.url;
    else emit('fenced', request.url);
    // An aborted navigation leaves the page as it was; a popup that never had one is closed.
    await fence.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' }).catch(ignore);
    if (target?.type === 'page' && !tab && !/^http/.test(target.url)) await fence.send('Target.closeTarget', { targetId: frameId }).catch(ignore);
  });
  await fence.send('Fetch.enable', { patterns: [{ resourceType: 'Document' }] });
};
