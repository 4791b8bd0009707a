// page.route: matching requests and turning a handler's calls into a verdict.
import { ask, strict } from './channel.js';
import { Address } from './globals.js';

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

/** @param {URLPattern} [pattern] */
export async function removeRoutes(pattern) {
  routes = routes.filter(route => pattern !== undefined && String(route.pattern) !== String(pattern));
}

/** @param {Options} paused */
export async function handleRequest({ url, method, type, headers, body }) {
  const request = strict('request', {
    url: () => url,
    method: () => method,
    resourceType: () => type,
    headers: () => headers,
    postData: () => body || null,
    postDataJSON: () => (body ? JSON.parse(body) : null),
  });
  for (const route of routes) {
    if (!route.matches(url) || route.times-- <= 0) continue;
    const verdict = await new Promise((resolve, reject) =>
      Promise.resolve(route.handler(routeOf(request, resolve), request)).catch(reject),
    );
    if (verdict) return verdict;
  }
}

/** @param {unknown} request @param {(verdict?: Options) => void} decide */
const routeOf = (request, decide) =>
  strict('route', {
    request: () => request,
    abort: async () => decide({ abort: true }),
    fallback: async () => decide(),
    /** @param {Options} [options] */
    async continue({ headers, method, postData, url } = {}) {
      if (url) throw new Error('route.continue({ url }) is not supported by mcp-extension');
      decide({ headers, method, text: typeof postData === 'object' ? JSON.stringify(postData) : postData });
    },
    /** @param {Options} [options] */
    async fulfill({ status = 200, headers, contentType, body, json, path, response } = {}) {
      if (path || response)
        throw new Error('route.fulfill({ path, response }) is not supported by mcp-extension; pass body or json');
      const kind = contentType ?? (json === undefined ? undefined : 'application/json');
      decide({
        status,
        headers: { ...headers, ...(kind && { 'content-type': kind }) },
        text: json === undefined ? body : JSON.stringify(json),
      });
    },
  });
