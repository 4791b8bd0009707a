// Routes: matching requests, and turning a handler's calls into a verdict.
import { sendable } from './buffer.js';
import { failure } from './channel.js';
import { bodyOf, lowerCased, send } from './fetch.js';
import { readFile } from './files.js';
import { kind, makeDisposable, only, WAITING } from './kinds.js';
import { newExchange } from './network.js';
import { ask, context, tabOf, tabs } from './tabs.js';
import { urlMatcher } from './url.js';

/**
 * @typedef {import('./channel.js').Options} Options
 * @typedef {import('./tabs.js').Scope} Scope
 * @typedef {{pattern: unknown, matches: (url: string) => boolean, handle: Function, times: number, running: Set<Promise<unknown>>,
 *   quiet?: boolean}} Handler
 * @typedef {{id: number, exchange: import('./network.js').Exchange, changes: Options, decide?: (verdict?: Options) => void}} Route
 *   No verdict passes the request on to the next handler.
 */

/** @param {Route} route @param {Options} [verdict] */
function decide(route, verdict) {
  if (!route.decide) throw failure('Route is already handled!');
  route.decide(verdict);
  route.decide = undefined;
}

/** @param {Route} route @param {Options} [options] */
function change({ exchange, changes }, options) {
  const { url, method, headers, postData } = only(options, 'headers method postData url');
  if (url) changes.url = exchange.logged.URL = String(url);
  if (method) changes.method = exchange.logged.Method = method;
  if (headers) changes.headers = exchange.logged.RequestHeaders = lowerCased(headers);
  if (postData === undefined) return;
  exchange.body = bodyOf(postData);
  changes.body = sendable(exchange.body);
}

/** @param {Route} route @param {Options} [given] */
async function answerOf({ exchange }, given) {
  const { response, status, contentType, body, json, path, ...options } = only(
    given,
    'body contentType headers json path response status',
  );
  const file = path && (await readFile(exchange.tab, path));
  const headers = lowerCased(options.headers ?? response?.headers());
  const type = contentType ?? (json === undefined ? file?.type : 'application/json');
  const { origin } = exchange.logged.RequestHeaders ?? {};
  if (type) headers['content-type'] = type;
  if (origin && !headers['access-control-allow-origin'])
    Object.assign(headers, { 'access-control-allow-origin': origin, 'access-control-allow-credentials': 'true' });
  if (response) for (const stale of ['content-encoding', 'content-length']) delete headers[stale];
  const content = json === undefined ? (body ?? file?.content ?? (await response?.body()) ?? '') : JSON.stringify(json);
  return { status: status ?? response?.status() ?? 200, headers, body: sendable(content) };
}

const makeRoute = kind(
  'route',
  /** @type {import('./kinds.js').Methods<Route>} */ ({
    request: ({ exchange }) => exchange.request,
    abort: async (route, errorCode = 'failed') =>
      decide(route, { abort: true, reason: only({ errorCode }, 'errorCode').errorCode }),
    fulfill: async (route, options) => decide(route, await answerOf(route, options)),
    async continue(route, options) {
      change(route, options);
      decide(route, route.changes);
    },
    async fallback(route, options) {
      change(route, options);
      decide(route);
    },
    async fetch({ id, exchange: { tab, logged, body }, changes }, given) {
      const { url = logged.URL, postData, ...options } = only(given, `${WAITING} headers maxRedirects method postData url`);
      const data = postData ?? (changes.body || url !== logged.URL ? body : undefined);
      return send(tab, url, { method: logged.Method, headers: logged.RequestHeaders, ...options, data }, id);
    },
  }),
);

/** @param {Options} paused As routes.go has it. @returns {Promise<Options | undefined>} */
export async function judge({ ID: id, ...paused }) {
  const tab = tabs.get(paused.Tab);
  if (!tab) return;
  const exchange = newExchange(tab, paused);
  /** @type {Options} */
  const changes = {};
  const extra = { ...context.headers, ...tab.headers };
  if (Object.keys(extra).length) change({ id, exchange, changes }, { headers: { ...paused.RequestHeaders, ...extra } });
  for (const handler of [...tab.routes, ...context.routes]) {
    if (!handler.matches(exchange.logged.URL) || handler.times-- <= 0) continue;
    const verdict = await new Promise((decide, reject) => {
      const running = (async () => handler.handle(makeRoute({ id, exchange, changes, decide }), exchange.request))()
        .catch(error => (handler.quiet ? decide(undefined) : reject(error)))
        .finally(() => handler.running.delete(running));
      handler.running.add(running);
    });
    if (verdict) return verdict;
  }
  return Object.keys(changes).length ? changes : undefined;
}

/** @type {import('./kinds.js').Methods<Scope>} */
export const routeMethods = {
  async route(scope, pattern, handle, options) {
    const handler = {
      pattern,
      matches: urlMatcher(pattern),
      handle,
      times: only(options, 'times').times ?? Infinity,
      running: new Set(),
    };
    scope.routes = [handler, ...scope.routes];
    await ask(tabOf(scope), 'route');
    return makeDisposable(() => (scope.routes = scope.routes.filter(other => other !== handler)));
  },
  async unroute(scope, pattern, handle) {
    scope.routes = scope.routes.filter(route => String(route.pattern) !== String(pattern) || (handle && route.handle !== handle));
  },
  async unrouteAll(scope, options) {
    const [{ behavior }, { routes }] = [only(options, 'behavior'), scope];
    scope.routes = [];
    for (const route of routes) route.quiet = behavior === 'ignoreErrors';
    if (behavior === 'wait') await Promise.all(routes.flatMap(({ running }) => [...running]));
  },
  async setExtraHTTPHeaders(scope, headers) {
    scope.headers = lowerCased(headers);
    await ask(tabOf(scope), 'route');
  },
};
