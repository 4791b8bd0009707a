// Fetches files with the user's cookies, and hands each over in pieces. It follows no redirect: the relay clears each one first.
import { Obstacle } from './dom.js';

const PIECE_BYTES = 1 << 19;
const WAIT_MS = 500;
const PATIENCE_MS = 30;

/** @typedef {{done?: boolean, failed?: boolean, waiting?: boolean, [more: string]: unknown}} Step */

/** @type {Map<number, {running: AbortController, steps: AsyncGenerator<Step, Step>, pending?: Promise<IteratorResult<Step, Step>>}>} */
const transfers = new Map();
let lastTransfer = 0;

/** @param {Uint8Array<ArrayBuffer>[]} parts @returns {Promise<string>} */
const base64 = parts =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(',')[1] ?? '');
    reader.onerror = reject;
    reader.readAsDataURL(new Blob(parts));
  });

/** Yields the head, then the pieces. @param {string} url @param {RequestInit} options @returns {AsyncGenerator<Step, Step>} */
async function* transfer(url, options) {
  try {
    const { type, status, statusText, headers, body } = await fetch(url, {
      ...options,
      credentials: 'include',
      redirect: 'manual',
    });
    yield {
      redirected: type === 'opaqueredirect',
      status,
      statusText,
      headers: Object.fromEntries(headers),
      type: headers.get('content-type') ?? '',
      disposition: headers.get('content-disposition') ?? '',
      size: Math.min(Number(headers.get('content-length')) || 0, Number.MAX_SAFE_INTEGER),
    };
    const reader = body?.getReader();
    for (let ended = !reader; reader && !ended; ) {
      const parts = [];
      const until = performance.now() + WAIT_MS;
      for (let size = 0; !ended && size < PIECE_BYTES && performance.now() < until; ) {
        const { done, value } = await reader.read();
        ended = done;
        if (value) parts.push(value);
        size += value?.length ?? 0;
      }
      yield { data: await base64(parts) };
    }
    return { done: true };
  } catch {
    return { failed: true }; // The browser gives a script no cause.
  }
}

/**
 * @param {string} url
 * @param {{method?: string, headers?: Record<string, string>, body?: string, cache?: RequestCache} | null} [request] The body is base64.
 */
export function openFile(url, request) {
  const running = new AbortController();
  const body = request?.body ? Uint8Array.from(atob(request.body), letter => letter.charCodeAt(0)) : undefined;
  transfers.set(++lastTransfer, {
    running,
    steps: transfer(url, { cache: 'no-cache', ...request, body, signal: running.signal }),
  });
  return lastTransfer;
}

/** The document's own file, from the cache if it is there. */
export const openOwnFile = () => openFile(location.href, { cache: 'force-cache' });

/** Answers soon whatever the server does, so that a slow one holds up no other step. @param {number} id @returns {Promise<Step>} */
export async function nextOfFile(id) {
  const open = transfers.get(id);
  if (!open) return { failed: true };
  open.pending ??= open.steps.next();
  const next = await Promise.race([open.pending, new Promise(resolve => setTimeout(resolve, PATIENCE_MS))]);
  if (!next) return { waiting: true };
  open.pending = undefined;
  return next.value;
}

/** @param {number} id */
export function closeFile(id) {
  transfers.get(id)?.running.abort();
  transfers.delete(id);
}

export const ownFile = () => ({ url: location.href, type: document.contentType });

/** The address that a link leads to, or that an image or an embedded file came from. @param {Element} element */
export function addressOf(element) {
  const written =
    element.closest('a[href], area[href]')?.getAttribute('href') ??
    (('currentSrc' in element && String(element.currentSrc)) || (element.getAttribute('src') ?? element.getAttribute('data')));
  if (!written || !URL.canParse(written, element.baseURI))
    throw new Obstacle('it has no address; if a click on it starts a download, click it');
  return new URL(written, element.baseURI).href;
}
