// CDP knows a download's tab but not its path; chrome.downloads knows its path but not its tab. This joins them.
import { emit } from './outbox.js';
import { Refusal } from './protocol.js';
import { leases } from './state.js';

/**
 * @typedef {import('./leases.js').Lease} Lease
 * @typedef {object} Expected
 * @property {string} guid
 * @property {string} url
 * @property {string} session
 * @property {number} tab
 * @property {number} since
 * @property {number} [until] The latest that it can have started, where it is only guessed at.
 * @property {boolean} [unannounced] The relay has not heard of it from this tab.
 * @property {number} [item]
 * @property {boolean} [ended]
 * @property {Blob} [file]
 */

const KEPT = 100;
const CHUNK_BYTES = 2 << 20;
/** The browser cuts long data: URLs short in one of the two reports. */
const COMPARED_CHARS = 1000;
/** How much earlier than its CDP event a download may have started. */
const SLACK_MS = 2000;

/** @type {Expected[]} */
const expected = [];

/** @param {Lease} lease @param {{guid: string, url: string}} event @param {Partial<Expected>} [more] */
export function expectDownload(lease, { guid, url }, more) {
  const since = Date.now() - SLACK_MS;
  expected.push({ guid, url: url.slice(0, COMPARED_CHARS), session: lease.session, tab: lease.id, since, ...more });
  expected.splice(0, expected.length - KEPT);
  reportDownloads();
}

/**
 * Gives a closed popup's downloads to its opener. One that was opened for a file closes at once, often before CDP has said a word.
 * @param {Lease} popup
 */
export function bequeathDownloads({ id, session, opener, opening }) {
  const heir = [...leases.byTabId.values()].find(lease => lease.id === opener && lease.session === session);
  if (!heir) return;
  const known = expected.filter(download => download.tab === id);
  for (const download of known) Object.assign(download, { tab: heir.id, unannounced: true, ended: false });
  if (known.length || !opening) return reportDownloads();
  const guess = { since: opening.at - SLACK_MS, until: Date.now() + SLACK_MS, unannounced: true };
  expectDownload(heir, { guid: crypto.randomUUID(), url: opening.url }, guess);
}

/** @param {Expected} download @param {chrome.downloads.DownloadItem} item */
function announce(download, { finalUrl, filename }) {
  download.unannounced = false;
  const params = { guid: download.guid, url: finalUrl, suggestedFilename: filename.replace(/.*[/\\]/, '') };
  emit(download.session, { method: 'Page.downloadWillBegin', tab: download.tab, params });
}

/** Reports each expected download that has ended. Downloads of other tabs are never looked at further. */
export async function reportDownloads() {
  for (const download of expected.filter(({ ended }) => !ended)) {
    const [startedAfter, startedBefore] = [download.since, download.until].map(at =>
      at ? new Date(at).toISOString() : undefined,
    );
    const items = await chrome.downloads.search({ startedAfter, startedBefore, orderBy: ['startTime'] });
    download.item ??= items.find(
      ({ id, url, finalUrl }) =>
        [url, finalUrl].some(address => address.slice(0, COMPARED_CHARS) === download.url) &&
        !expected.some(({ item }) => item === id),
    )?.id;
    const item = items.find(({ id }) => id === download.item);
    if (item && download.unannounced && (item.filename || item.state !== 'in_progress')) announce(download, item);
    if (!item) download.ended ||= Date.now() > (download.until ?? Infinity); // The popup closed for another reason.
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
  const download = expected.find(one => one.guid === guid && one.session === session.id && one.ended && one.item);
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
