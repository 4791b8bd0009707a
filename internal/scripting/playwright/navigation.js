// Going somewhere, and waiting until a frame has got there.
import { failure, kindOfError } from './channel.js';
import { forgetRecent } from './emitter.js';
import { evaluate } from './evaluate.js';
import { only, WAITING } from './kinds.js';
import { act, ask, context, poll } from './tabs.js';
import { Address, urlMatcher } from './url.js';
import { limitOf, nextEvent, until } from './waits.js';

/**
 * @typedef {import('./channel.js').Options} Options
 * @typedef {import('./tabs.js').FrameState} FrameState
 */

/** @param {FrameState} frame @param {Options} [given] @returns {Options} */
function loading({ tab }, given, more = '') {
  const options = only(given, `${WAITING} waitUntil${more}`);
  return { ...options, timeout: options.timeout ?? tab.navigationTimeout ?? context.navigationTimeout };
}

/** @param {FrameState} frame @param {string} what @param {Options} options @param {() => unknown} holds */
const untilFrame = (frame, what, options, holds) =>
  until(frame.tab, what, options, async () => {
    await poll(frame.tab);
    if (frame.detached) throw failure('the frame was detached');
    return holds();
  });

/** @param {FrameState} frame @param {Options} options */
async function reachState(frame, { waitUntil, ...options }) {
  if (!waitUntil || waitUntil === 'commit') return;
  const isReached = () => !frame.pending && (frame.loaded || (waitUntil === 'domcontentloaded' && frame.parsed));
  await untilFrame(frame, `the state "${waitUntil}"`, options, isReached);
  if (waitUntil === 'networkidle') await ask(frame.tab, 'idle', { timeout: limitOf(frame.tab, options), signal: options.signal });
}

/** @param {FrameState} frame */
const lastDocumentRequest = ({ tab, id }) =>
  [...tab.requests.values()].findLast(({ logged }) => logged.Type === 'Document' && logged.Frame === id);

/** @param {FrameState} frame @param {Options} options @param {() => Promise<unknown>} go */
async function navigate(frame, options, go) {
  const before = lastDocumentRequest(frame);
  await go();
  await reachState(frame, options);
  forgetRecent(({ event }) => /^(framenavigated|domcontentloaded|load|pageload)$/.test(event));
  const now = lastDocumentRequest(frame);
  return (now !== before && now?.response) || null;
}

/** A step that has waited for its document already. @param {FrameState} frame @param {string} name @param {Options} value */
export async function navigateTab(frame, name, value, given = {}) {
  const options = loading(frame, given);
  const go = () => act(frame.tab, name, { ...value, limit: options.timeout, signal: options.signal });
  return navigate(frame, options, go).catch(error => (kindOfError(error) === 'NoHistory' ? null : Promise.reject(error)));
}

/** Runs in the page. @param {string} html */
function writeDocument(html) {
  document.open();
  document.write(html);
  document.close();
}

/** @type {import('./kinds.js').Methods<FrameState>} */
export const navigationMethods = {
  async goto(frame, url, given) {
    if (!frame.id) return navigateTab(frame, 'goto', { text: String(url) }, given);
    const [options, { tab, id, moves }] = [{ waitUntil: 'load', ...loading(frame, given) }, frame];
    return navigate(frame, options, async () => {
      await evaluate({ tab, frame: id }, 'url => void setTimeout(() => location.assign(url))', new Address(url).href, {
        own: true,
      });
      await untilFrame(frame, `the frame to open ${url}`, options, () => frame.moves !== moves);
    });
  },
  async setContent(frame, html, given) {
    const options = { waitUntil: 'load', ...loading(frame, given) };
    const where = { tab: frame.tab, frame: frame.id };
    await evaluate(where, writeDocument, html, { own: true });
    const wanted = { commit: /./, domcontentloaded: /interactive|complete/ }[options.waitUntil] ?? /complete/;
    const isReached = async () => wanted.test(await evaluate(where, 'document.readyState', undefined, { again: true }));
    await until(frame.tab, 'the content to load', options, isReached);
    if (options.waitUntil === 'networkidle') await reachState(frame, options);
  },
  waitForLoadState: async (frame, waitUntil = 'load', options) => reachState(frame, loading(frame, { ...options, waitUntil })),
  async waitForNavigation(frame, given) {
    const options = loading(frame, given, ' url');
    const matches = urlMatcher(options.url ?? /(?:)/);
    await nextEvent(frame.tab, 'framenavigated', moved => moved === frame.object && matches(frame.url), options);
    await reachState(frame, { waitUntil: 'domcontentloaded', ...options });
    const last = lastDocumentRequest(frame);
    return (last?.logged.URL === frame.url.replace(/#.*/s, '') && last.response) || null;
  },
  async waitForURL(frame, pattern, given) {
    const [options, matches] = [loading(frame, given), urlMatcher(pattern)];
    await untilFrame(frame, `the URL ${pattern}`, options, () => matches(frame.url));
    await reachState(frame, options);
  },
};
