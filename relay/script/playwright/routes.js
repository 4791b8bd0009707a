// page.route: matching requests and turning a handler's calls into a verdict.
import { ask } from './channel.js';
import { Address } from './globals.js';
import { checkNames } from './options.js';
import { strict } from './strict.js';

/**
 * @typedef {import('./channel.js').Options} Options
 * @typedef {string | RegExp | ((url: any) => boolean)} URLPattern
 */

/** @type {{pattern: URLPattern, matches: (url: string) => boolean, handler: Function, times: number}[]} */
let routes = [];

/** @param {URLPattern} pattern @returns {Promise<(url: string) => boolean>} */
export async function urlMatcher(pattern) {
  if (typeof pattern === 'function') return url => pattern(new Address(url));
  const regex = typeof pattern === 'string' ? new RegExp(await ask('glob', { text: pattern })) : pattern;
  return url => url === pattern || url.search(regex) >= 0;
}

/** @param {URLPattern} pattern @param {Function} handler @param {Options} [options] */
export async function addRoute(pattern, handler, options) {
  routes.unshift({ pattern, matches: await urlMatcher(pattern), handler, times: options?.times ?? Infinity });
  await ask('route');
}

/** @param {URLPattern} [pattern] @param {Function} [handler] */
export async function removeRoutes(pattern, handler) {
  routes = routes.filter(
    route => pattern !== undefined && (String(route.pattern) !== String(pattern) || (handler && route.handler !== handler)),
  );
}

/** @param {Options} paused */
export async function handleRequest({ url, method, type, headers, body }) {
  /** What fallback() has changed so far. @type {Options | undefined} */
  let changed;
  const postData = () => (changed?.text ?? body) || null;
  const request = strict('request', {
    url: () => url,
    method: () => changed?.method ?? method,
    resourceType: () => type,
    headers: () => changed?.headers ?? headers,
    postData,
    postDataJSON: () => JSON.parse(postData()),
  });
  for (const route of routes) {
    if (!route.matches(url) || route.times-- <= 0) continue;
    const { final, verdict } = await new Promise((resolve, reject) =>
      Promise.resolve(route.handler(routeOf(request, resolve), request)).catch(reject),
    );
    if (final && (verdict.abort || verdict.status)) return verdict;
    for (const [name, value] of Object.entries(verdict)) if (value !== undefined) changed = { ...changed, [name]: value };
    if (final) return changed ?? {};
  }
  return changed;
}

/** @param {Options} [options] */
const overrides = ({ headers, method, postData } = {}) => ({
  headers,
  method,
  text: typeof postData === 'object' ? JSON.stringify(postData) : postData,
});

/** @param {unknown} request @param {(decision: {final: boolean, verdict: Options}) => void} decide */
const routeOf = (request, decide) =>
  strict('route', {
    request: () => request,
    /** @param {string} [reason] */
    async abort(reason) {
      checkNames('route.abort', { errorCode: reason }, 'errorCode');
      decide({ final: true, verdict: { abort: true, reason } });
    },
    fallback: async (/** @type {Options} */ options) => decide({ final: false, verdict: overrides(options) }),
    continue: async (/** @type {Options} */ options) => decide({ final: true, verdict: overrides(options) }),
    /** @param {Options} [options] */
    async fulfill({ status = 200, headers, contentType, body, json } = {}) {
      const kind = contentType ?? (json === undefined ? undefined : 'application/json');
      const text = json === undefined ? body : JSON.stringify(json);
      decide({ final: true, verdict: { status, headers: { ...headers, ...(kind && { 'content-type': kind }) }, text } });
    },
  });
