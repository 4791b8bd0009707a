// CDP knows a download's tab but not its path; chrome.downloads knows its path but not its tab. This joins them.
import { emit } from './outbox.js';
import { Refusal } from './protocol.js';
import { leases } from './state.js';

/**
 * @typedef {{guid: string, url: string, session: string, tab: number, since: number, item?: number, ended?: boolean, file?: Blob}}
 * Expected
 */

const KEPT = 100;
const CHUNK_BYTES = 2 << 20;
/** The browser cuts long data: URLs short in one of the two reports. */
const COMPARED_CHARS = 1000;
/** How much earlier than its CDP event a download may have started. */
const SLACK_MS = 2000;

/** @type {Expected[]} */
const expected = [];

/** @param {import('./leases.js').Lease} lease @param {{guid: string, url: string}} event */
export function expectDownload(lease, { guid, url }) {
  expected.push({ guid, url: url.slice(0, COMPARED_CHARS), session: lease.session, tab: lease.id, since: Date.now() - SLACK_MS });
  expected.splice(0, expected.length - KEPT);
  reportDownloads();
}

/** Reports each expected download that has ended. Downloads of other tabs are never looked at further. */
export async function reportDownloads() {
  for (const download of expected.filter(({ ended }) => !ended)) {
    const items = await chrome.downloads.search({ startedAfter: new Date(download.since).toISOString(), orderBy: ['startTime'] });
    download.item ??= items.find(
      ({ id, url, finalUrl }) =>
        [url, finalUrl].some(address => address.slice(0, COMPARED_CHARS) === download.url) &&
        !expected.some(({ item }) => item === id),
    )?.id;
    const item = items.find(({ id }) => id === download.item);
    if (!item || item.state === 'in_progress' || download.ended) continue;
    download.ended = true;
    const params = { guid: download.guid, path: item.filename, size: item.fileSize, error: item.error };
    if (leases.sessions.has(download.session)) emit(download.session, { method: 'download', tab: download.tab, params });
  }
}

/**
 * Reads part of a finished download for a relay that shares no files with the browser.
 * @param {import('./leases.js').Session} session @param {{guid: string, offset: number}} range
 */
export async function readDownload(session, { guid, offset }) {
  const download = expected.find(one => one.guid === guid && one.session === session.id && one.ended);
  if (!download) throw new Refusal('not_leased', 'The session has no such download.');
  if (!(await chrome.extension.isAllowedFileSchemeAccess()))
    throw new Refusal(
      'forbidden',
      'Ask the user to turn on “Allow access to file URLs” in the details of the extension, then download it again.',
    );
  const [{ filename }] = await chrome.downloads.search({ id: download.item });
  const path = filename.replaceAll('\\', '/').replace(/[%?#]/g, encodeURIComponent);
  download.file ??= await (await fetch(new URL(path.replace(/^\/?/, '/'), 'file://'))).blob();
  const bytes = await download.file.slice(offset, offset + CHUNK_BYTES).bytes();
  if (!bytes.length) download.file = undefined;
  return { data: bytes.toBase64() };
}
