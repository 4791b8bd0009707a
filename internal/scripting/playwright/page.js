// The page object.
import { ariaSnapshot, pdf, screenshot } from './capture.js';
import { failure } from './channel.js';
import { makeKeyboard, makeMouse, makeStorage, makeTouchscreen } from './devices.js';
import { makeRequester } from './fetch.js';
import { frameMethods, lent } from './frame.js';
import { makeMessage, pageErrorOf } from './happenings.js';
import { kind, only, stateOf } from './kinds.js';
import { targetOf } from './locator.js';
import { navigateTab } from './navigation.js';
import { enterRequest, loadBody } from './network.js';
import { pause } from './pausing.js';
import { preloadMethods } from './preloads.js';
import { routeMethods } from './routes.js';
import { act, ask, context } from './tabs.js';
import { addressOf } from './targets.js';
import { urlMatcher } from './url.js';
import { eventMethods, nextEvent } from './waits.js';

/**
 * @typedef {import('./channel.js').Options} Options
 * @typedef {import('./tabs.js').Tab} Tab
 */

/** How the relay runs this script. */
export const settings = { mayPause: false };

/** @param {Tab} tab @param {'request' | 'response'} event @param {any} pattern @param {Options} [options] */
async function nextTraffic(tab, event, pattern, options) {
  const matches = typeof pattern === 'function' ? undefined : urlMatcher(pattern);
  const isWanted = async (/** @type {any} */ value) => {
    if (matches?.(value.url()) === false) return false;
    await loadBody(stateOf(value));
    return matches || pattern(value);
  };
  return nextEvent(tab, event, isWanted, only(options));
}

/** @param {Tab} tab @param {boolean} uncaught @param {Options} [options] @returns {Promise<Options[]>} */
async function logged(tab, uncaught, options) {
  const all = await ask(tab, 'messages', { flag: only(options, 'filter').filter === 'all' });
  const since = tab.cleared[uncaught ? 'errors' : 'messages'];
  return all.filter((/** @type {Options} */ message) => message.Uncaught === uncaught && message.Number > since);
}

/** @param {Tab} tab @param {boolean} uncaught */
async function clearLogged(tab, uncaught) {
  const which = uncaught ? 'errors' : 'messages';
  tab.cleared[which] = Math.max(
    tab.cleared[which],
    ...(await logged(tab, uncaught, { filter: 'all' })).map(message => message.Number),
  );
}

/** @type {import('./kinds.js').Methods<Tab>} */
const methods = {
  ...lent(frameMethods, (/** @type {Tab} */ tab) => tab.main),
  ...eventMethods,
  ...routeMethods,
  ...preloadMethods,
  reload: (tab, options) => navigateTab(tab.main, 'reload', {}, options),
  goBack: (tab, options) => navigateTab(tab.main, 'traverse', { number: -1 }, options),
  goForward: (tab, options) => navigateTab(tab.main, 'traverse', { number: 1 }, options),
  waitForRequest: (tab, pattern, options) => nextTraffic(tab, 'request', pattern, options),
  waitForResponse: (tab, pattern, options) => nextTraffic(tab, 'response', pattern, options),

  context: () => context.object,
  opener: async ({ opener }) => (opener && !opener.closed ? opener.object : null),
  isClosed: tab => tab.closed,
  bringToFront: tab => ask(tab, 'showTab'),
  async close(tab, options) {
    only(options, 'reason');
    if (!tab.closed) await ask(tab, 'closeTab');
  },
  mainFrame: tab => tab.main.object,
  frames: tab => [...tab.frames.values()].map(frame => frame.object),
  frame(tab, wanted) {
    const { name, url } = typeof wanted === 'string' ? { name: wanted, url: undefined } : only(wanted, 'name url');
    if (name === undefined && !url) throw failure('one of name and url is needed');
    return [...tab.frames.values()].find(frame => (url ? urlMatcher(url)(frame.url) : frame.name === name))?.object ?? null;
  },
  getByRef: (tab, ref) => tab.object.locator(`aria-ref=${ref}`),

  screenshot: (tab, options) => screenshot(tab, undefined, options),
  ariaSnapshot: (tab, options) => ariaSnapshot(tab, undefined, options),
  pdf,
  hideHighlight: tab => ask(tab, 'unhighlight'),
  viewportSize: tab => tab.viewport && { ...tab.viewport },
  async setViewportSize(tab, size) {
    const { width, height } = only(size, 'width height');
    await act(tab, 'resize', { width, height });
    tab.viewport = { width, height };
  },
  emulateMedia: async (tab, media) =>
    act(tab, 'media', { media: only(media, 'colorScheme contrast forcedColors media reducedMotion') }),
  async selectWords(tab, text, options) {
    const { within, nth, caret: type } = only(options, 'within nth caret');
    await act(tab, 'selectWords', { text, number: nth, type, at: within && addressOf(targetOf(within)) });
  },

  consoleMessages: async (tab, options) => (await logged(tab, false, options)).map(message => makeMessage({ ...message, tab })),
  pageErrors: async (tab, options) => (await logged(tab, true, options)).map(pageErrorOf),
  clearConsoleMessages: tab => clearLogged(tab, false),
  clearPageErrors: tab => clearLogged(tab, true),
  requests: async tab => (await ask(tab, 'requests')).map((/** @type {Options} */ request) => enterRequest(tab, request).request),

  async addLocatorHandler(tab, locator, handle, options) {
    const { times = Infinity, noWaitAfter = false } = only(options, 'times noWaitAfter');
    tab.overlays = [...tab.overlays, { target: targetOf(locator), handle: () => handle(locator), times, noWaitAfter }];
  },
  async removeLocatorHandler(tab, locator) {
    tab.overlays = tab.overlays.filter(({ target }) => target.source !== targetOf(locator).source);
  },
  async pause() {
    if (!settings.mayPause) throw failure('nothing could resume it; that takes browser_resume, which comes with --caps=devtools');
    await pause(native.line());
  },
};

const makePage = kind('page', methods);

/** @param {Tab} tab */
export const pageOf = tab =>
  makePage(tab, {
    keyboard: makeKeyboard(tab),
    mouse: makeMouse(tab),
    touchscreen: makeTouchscreen(tab),
    request: makeRequester(tab),
    localStorage: makeStorage({ tab, area: 'localStorage' }),
    sessionStorage: makeStorage({ tab, area: 'sessionStorage' }),
  });

/** viewportSize() cannot wait, so the size is fetched beforehand. @param {Tab} tab */
export async function measure(tab) {
  const about = await ask(tab, 'about').catch(() => undefined); // Its site may not be seen.
  tab.viewport = about ? { width: about.width, height: about.height } : null;
}
