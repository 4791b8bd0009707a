// The port to the native host, which announces relays and reads the state folder. It also keeps the worker alive.
import { followRelays } from './links.js';
import { HOST_NAME, VERSION } from './protocol.js';
import { profile } from './state.js';

const FIRST_RETRY_MS = 200;
const LAST_RETRY_MS = 3000;

/** @type {chrome.runtime.Port | undefined} */
let port;
let retryMs = FIRST_RETRY_MS;
let nextId = 1;
/** @type {Map<number, PromiseWithResolvers<any>>} */
const pending = new Map();

/** Why the host is not running, or nothing if it is. */
export let hostProblem = 'The native host has not answered yet.';

/** It is stored only so that open pages hear of a change. @param {string} problem */
function setProblem(problem) {
  hostProblem = problem;
  chrome.storage.session.set({ hostProblem });
}

export function connectHost() {
  if (port) return;
  setProblem(hostProblem);
  port = chrome.runtime.connectNative(HOST_NAME);
  port.onMessage.addListener(receive);
  port.onDisconnect.addListener(() => {
    setProblem(chrome.runtime.lastError?.message ?? 'The native host has exited.');
    port = undefined;
    for (const call of pending.values()) call.reject(new Error(hostProblem));
    pending.clear();
    setTimeout(connectHost, retryMs);
    retryMs = Math.min(retryMs * 2, LAST_RETRY_MS);
  });
  port.postMessage({ method: 'hello', params: { version: VERSION, profile } });
}

/** @param {string} method @param {unknown} [params] */
export function askHost(method, params) {
  if (!port) return Promise.reject(new Error(hostProblem));
  const call = Promise.withResolvers();
  pending.set(nextId, call);
  port.postMessage({ id: nextId++, method, params });
  return call.promise;
}

/** @param {import('./protocol.js').Message} message */
function receive({ id = 0, method, params, result, error }) {
  if (hostProblem) setProblem('');
  retryMs = FIRST_RETRY_MS;
  if (method === 'relays') {
    followRelays(params.relays);
    reloadIfUpgraded(params.build);
  } else if (error) pending.get(id)?.reject(new Error(error.message));
  else pending.get(id)?.resolve(result);
  pending.delete(id);
}

/** The browser keeps running the worker that it cached until the extension reloads. @param {string} build */
async function reloadIfUpgraded(build) {
  const { running } = await chrome.storage.local.get('running');
  if (!build || running === build) return;
  await chrome.storage.local.set({ running: build });
  if (running) chrome.runtime.reload();
}
