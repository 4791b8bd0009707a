// Requests and responses.
import { received } from './buffer.js';
import { failure } from './channel.js';
import { kind } from './kinds.js';
import { ask, poll } from './tabs.js';
import { SearchParams } from './url.js';
import { until } from './waits.js';

/**
 * @typedef {import('./channel.js').Options} Options
 * @typedef {import('./tabs.js').Tab} Tab
 * @typedef {{tab: Tab, logged: Options, body?: import('./buffer.js').Bytes, told: Set<string>, request: any, response?: any,
 *   next?: Exchange, since: number}} Exchange
 *   What is logged is as news.go has it. One that a route holds has no index, and stands for the first like it from since on.
 */

const MAX_KEPT = 2000;

/** @param {Tab} tab */
const lastIndex = tab => [...tab.requests.values()].findLast(({ logged }) => logged.Ended)?.logged.Index ?? 0;

/** @param {Tab} tab @param {Options} logged @returns {Exchange} */
export function newExchange(tab, logged) {
  /** @type {Exchange} */
  const exchange = { tab, logged, told: new Set(), request: null, since: logged.Index ?? lastIndex(tab) };
  exchange.request = makeRequest(exchange);
  if (logged.Body) exchange.body = received(logged.Body);
  return exchange;
}

/** Enters or renews what is known of a request. @param {Tab} tab @param {Options} logged */
export function enterRequest(tab, logged) {
  const exchange = tab.requests.get(logged.Index) ?? newExchange(tab, logged);
  const previous = tab.requests.get(logged.RedirectedFrom);
  if (previous) previous.next = exchange;
  if (logged.Body) exchange.body = received(logged.Body);
  if (logged.Status) exchange.response ??= makeResponse(exchange);
  exchange.logged = logged;
  tab.requests.set(logged.Index, exchange);
  if (tab.requests.size > MAX_KEPT) tab.requests.delete(tab.requests.keys().next().value ?? 0);
  return exchange;
}

/** Fetches a body that went by while nobody listened, since postData() cannot wait. @param {Exchange} exchange */
export async function loadBody(exchange) {
  const { tab, logged, body } = exchange;
  if (logged.HasBody && !body)
    exchange.body = await ask(tab, 'requestBody', { number: logged.Index }).then(received, () => undefined);
}

/** @param {Exchange} exchange */
function asLogged(exchange) {
  const { tab, logged, since } = exchange;
  const isSame = (/** @type {Exchange} */ other) => other.since > since && other.logged.URL === logged.URL;
  return logged.Index ? exchange : [...tab.requests.values()].find(isSame);
}

/** @param {Exchange} exchange @param {string} what @param {(now: Exchange) => unknown} holds @returns {Promise<Exchange>} */
const untilRequest = (exchange, what, holds) =>
  until(exchange.tab, what, { timeout: 0 }, async () => {
    const now = asLogged(exchange);
    return now && holds(now) ? now : void (await poll(exchange.tab));
  });

/** The values of a repeated header are on lines of their own. @param {Record<string, string> | null} headers */
export const headerList = headers =>
  Object.entries(headers ?? {}).flatMap(([name, lines]) => lines.split('\n').map(value => ({ name, value })));

/** @param {string} field @returns {import('./kinds.js').Methods<Exchange>} */
function headerMethods(field) {
  /** @param {Exchange} exchange @returns {Record<string, string>} */
  const headers = ({ logged }) =>
    Object.fromEntries(Object.entries(logged[field] ?? {}).map(([name, lines]) => [name, lines.replaceAll('\n', ', ')]));
  return {
    headers,
    allHeaders: async exchange => headers(exchange),
    headersArray: async ({ logged }) => headerList(logged[field]),
    headerValue: async (exchange, name) => headers(exchange)[name.toLowerCase()] ?? null,
    frame: ({ tab, logged }) => (tab.frames.get(logged.Frame) ?? tab.main).object,
    url: ({ logged }) => logged.URL,
  };
}

/** @param {Exchange} exchange */
const postData = ({ body }) => (body?.length ? body.toString() : null);

/** @param {Record<string, string> | null} headers */
const sizeOf = headers => headerList(headers).reduce((sum, { name, value }) => sum + name.length + value.length + 4, 0);

/** @type {(exchange: Exchange) => any} */
const makeRequest = kind(
  'request',
  /** @type {import('./kinds.js').Methods<Exchange>} */ ({
    ...headerMethods('RequestHeaders'),
    method: ({ logged }) => logged.Method,
    resourceType: ({ logged }) => logged.Type.toLowerCase(),
    isNavigationRequest: ({ logged }) => logged.Type.toLowerCase() === 'document',
    failure: ({ logged }) => (logged.Failure ? { errorText: logged.Failure } : null),
    postData,
    postDataBuffer: ({ body }) => (body?.length ? body : null),
    postDataJSON(exchange) {
      const text = postData(exchange);
      const isForm = exchange.logged.RequestHeaders?.['content-type']?.includes('application/x-www-form-urlencoded');
      return text && (isForm ? Object.fromEntries(new SearchParams(text).pairs) : JSON.parse(text));
    },
    redirectedFrom: ({ tab, logged }) => tab.requests.get(logged.RedirectedFrom)?.request ?? null,
    redirectedTo: ({ next }) => next?.request ?? null,
    serviceWorker: () => null,
    existingResponse: exchange => asLogged(exchange)?.response ?? null,
    response: async exchange =>
      (await untilRequest(exchange, 'the response', now => now.response || now.logged.Ended)).response ?? null,
    /** The phases between are not kept, and -1 is Playwright's word for that. */
    timing({ logged }) {
      const phases = 'domainLookupStart domainLookupEnd connectStart secureConnectionStart connectEnd requestStart responseStart';
      const unknown = Object.fromEntries(phases.split(' ').map(phase => [phase, -1]));
      return { startTime: logged.Began ?? -1, ...unknown, responseEnd: logged.Ended ? logged.Took : -1 };
    },
    async sizes(exchange) {
      const ended = await untilRequest(exchange, 'the response', now => now.logged.Ended);
      if (!ended.response) throw failure('the request got no response');
      await loadBody(ended);
      const { RequestHeaders, ResponseHeaders } = ended.logged;
      return {
        requestBodySize: ended.body?.length ?? 0,
        requestHeadersSize: sizeOf(RequestHeaders),
        responseBodySize: Number(ResponseHeaders?.['content-length'] ?? (await bodyOf(ended)).length),
        responseHeadersSize: sizeOf(ResponseHeaders),
      };
    },
  }),
);

/** @param {Exchange} exchange */
const bodyOf = async ({ tab, logged }) => received(await ask(tab, 'responseBody', { number: logged.Index }));

/** @type {(exchange: Exchange) => any} */
const makeResponse = kind(
  'response',
  /** @type {import('./kinds.js').Methods<Exchange>} */ ({
    ...headerMethods('ResponseHeaders'),
    headerValues: async ({ logged }, name) => logged.ResponseHeaders?.[name.toLowerCase()]?.split('\n') ?? [],
    status: ({ logged }) => logged.Status,
    statusText: ({ logged }) => logged.StatusText,
    ok: ({ logged }) => logged.Status >= 200 && logged.Status < 300,
    request: ({ request }) => request,
    body: bodyOf,
    text: async exchange => (await bodyOf(exchange)).toString(),
    json: async exchange => JSON.parse((await bodyOf(exchange)).toString()),
    async finished(exchange) {
      const { Failure } = (await untilRequest(exchange, 'the end of the response', now => now.logged.Ended)).logged;
      return Failure ? new Error(Failure) : null;
    },
    fromServiceWorker: ({ logged }) => logged.Transport.ServiceWorker,
    httpVersion: async ({ logged }) => logged.Transport.Protocol.replace(/^h(\d)$/, 'http/$1.0').toUpperCase(),
    securityDetails: async ({ logged }) => logged.Transport.Certificate,
    serverAddr: async ({ logged: { Transport } }) =>
      Transport.Address ? { ipAddress: Transport.Address, port: Transport.Port } : null,
  }),
);
