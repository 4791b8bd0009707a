// page.request and route.fetch(): requests of the script's own, which the browser makes with the user's cookies.
import { bytesOf, joined, received, sendable } from './buffer.js';
import { failure } from './channel.js';
import { kind, only, WAITING } from './kinds.js';
import { headerList } from './network.js';
import { ask, context, tabOf } from './tabs.js';
import { Address, SearchParams } from './url.js';

/**
 * @typedef {import('./channel.js').Options} Options
 * @typedef {import('./tabs.js').Scope} Scope
 */

/** @param {Options | undefined} headers @returns {Record<string, string>} */
export const lowerCased = headers =>
  Object.fromEntries(
    Object.entries(headers ?? {})
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => [name.toLowerCase(), String(value)]),
  );

/** @param {any} data */
export const bodyOf = data =>
  typeof data === 'string' || data instanceof Uint8Array ? bytesOf(data) : bytesOf(JSON.stringify(data));

/** @param {any} fields */
const formOf = fields => (fields instanceof SearchParams ? fields : new SearchParams(fields));

/** @param {Options} fields */
function multipartOf(fields) {
  const boundary = `----${Math.random().toString(36).slice(2)}${Date.now().toString(36)}`;
  const quoted = (/** @type {string} */ text) => `"${text.replace(/["\r\n]/g, encodeURIComponent)}"`;
  const parts = Object.entries(fields).flatMap(([name, value]) => {
    const type = String(value?.mimeType ?? 'application/octet-stream').replace(/[\r\n]/g, '');
    const file = value?.buffer ? `; filename=${quoted(value.name)}\r\nContent-Type: ${type}` : '';
    return [
      `--${boundary}\r\nContent-Disposition: form-data; name=${quoted(name)}${file}\r\n\r\n`,
      value?.buffer ?? String(value),
      '\r\n',
    ];
  });
  return {
    body: joined([...parts, `--${boundary}--\r\n`].map(part => bytesOf(part))),
    type: `multipart/form-data; boundary=${boundary}`,
  };
}

/** @param {Options} options @returns {{body?: Uint8Array, type?: string}} */
function payloadOf({ data, form, multipart }) {
  if (multipart) return multipartOf(multipart);
  if (form) return { body: bytesOf(String(formOf(form))), type: 'application/x-www-form-urlencoded' };
  if (data === undefined) return {};
  return {
    body: bodyOf(data),
    type: typeof data === 'string' || data instanceof Uint8Array ? 'application/octet-stream' : 'application/json',
  };
}

const makeAnswer = kind(
  'apiResponse',
  /** @type {import('./kinds.js').Methods<Options>} */ ({
    url: ({ url }) => url,
    status: ({ status }) => status,
    statusText: ({ statusText }) => statusText,
    ok: ({ status }) => status >= 200 && status < 300,
    headers: ({ headers }) => ({ ...headers }),
    headersArray: ({ headers }) => headerList(headers),
    body: async ({ body }) => received(body),
    text: async ({ body }) => received(body).toString(),
    json: async ({ body }) => JSON.parse(received(body).toString()),
    dispose: async answer => void delete answer.body,
  }),
);

/** @param {Scope} scope @param {string} url @param {Options} options @param {number} [routed] The id of a request that it repeats. */
export async function send(scope, url, options, routed) {
  const { method = 'GET', params, failOnStatusCode, maxRedirects = 20, timeout = 30_000, signal } = options;
  if (maxRedirects < 1) throw failure('maxRedirects: 0 is not supported by mcp-extension, since the browser hides a redirect');
  const tab = tabOf(scope);
  const address = new Address(url, tab.main.url);
  for (const [name, value] of formOf(params).pairs) address.searchParams.append(name, value);
  const { body, type } = payloadOf(options);
  const headers = { ...(type && { 'content-type': type }), ...context.headers, ...scope.headers, ...lowerCased(options.headers) };
  const request = { method: method.toUpperCase(), headers, body: body && sendable(body) };
  const answer = await ask(tab, 'fetch', {
    text: address.href,
    request,
    number: routed,
    steps: maxRedirects,
    limit: timeout,
    signal,
  });
  if (failOnStatusCode && answer.status >= 400) throw failure(`${answer.status} ${answer.statusText}`);
  return makeAnswer(answer);
}

const SENDING = `${WAITING} data failOnStatusCode form headers maxRedirects multipart params`;

/** @type {(scope: Scope) => any} */
export const makeRequester = kind('request', {
  fetch: async (scope, url, options) => send(scope, url, only(options, `${SENDING} method`)),
  ...Object.fromEntries(
    ['delete', 'get', 'head', 'patch', 'post', 'put'].map(method => [
      method,
      async (/** @type {Scope} */ scope, /** @type {string} */ url, /** @type {Options} */ options) =>
        send(scope, url, { ...only(options, SENDING), method }),
    ]),
  ),
});
