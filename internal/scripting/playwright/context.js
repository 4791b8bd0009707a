// The browser context: the session's tabs and the cookies of its sites.
import { makeRequester } from './fetch.js';
import { kind, only } from './kinds.js';
import { preloadMethods } from './preloads.js';
import { routeMethods } from './routes.js';
import { ask, context, tabOf, tabs } from './tabs.js';
import { Address } from './url.js';
import { eventMethods } from './waits.js';

/** @typedef {import('./channel.js').Options} Options */

/** Each new tab, until its page has been announced. @type {Map<string, Promise<void>>} */
export const arrivals = new Map();

/** @returns {Promise<Options[]>} */
const allCookies = async () => (await ask(tabOf(context), 'cookies')) ?? [];

/** @param {unknown} wanted @param {string} actual */
const fits = (wanted, actual) => wanted === undefined || (wanted instanceof RegExp ? wanted.test(actual) : wanted === actual);

/** @param {Options} cookie @param {Address} to */
const isSentTo = ({ domain, path }, { hostname, pathname }) =>
  (hostname === domain || (domain.startsWith('.') && `.${hostname}`.endsWith(domain))) && pathname.startsWith(path);

/** @param {Options} given */
function cookieOf(given) {
  const { url, ...cookie } = only(given, 'name value url domain path expires httpOnly secure sameSite');
  if (!url) return cookie;
  const { hostname, pathname } = new Address(url);
  return { domain: hostname, path: pathname.replace(/[^/]*$/, ''), secure: url.startsWith('https:'), ...cookie };
}

/** @type {import('./kinds.js').Methods<import('./tabs.js').Scope>} */
const methods = {
  ...eventMethods,
  ...routeMethods,
  ...preloadMethods,
  pages: () => [...tabs.values()].map(tab => tab.object),
  browser: () => null,
  isClosed: () => false,
  async newPage(_, options) {
    only(options, 'background');
    const name = await ask(tabOf(context), 'newTab');
    const page = tabs.get(name)?.object;
    await arrivals.get(name);
    return page;
  },
  setOffline: (_, flag) => ask(tabOf(context), 'offline', { flag }),
  async cookies(_, urls) {
    const wanted = [urls ?? []].flat().map(url => new Address(url));
    return (await allCookies()).filter(cookie => !wanted.length || wanted.some(to => isSentTo(cookie, to)));
  },
  addCookies: async (_, cookies) => void (await ask(tabOf(context), 'addCookies', { cookies: cookies.map(cookieOf) })),
  async clearCookies(_, options) {
    const { name, domain, path } = only(options, 'name domain path');
    const cookies = (await allCookies()).filter(c => fits(name, c.name) && fits(domain, c.domain) && fits(path, c.path));
    await ask(tabOf(context), 'clearCookies', { cookies });
  },
};

context.object = kind('context', methods)(context, { request: makeRequester(context) });
