// A session's life in the browser: how it gains tabs, and how it loses them.
import { letGo, rest } from './debugger.js';
import { bequeathDownloads } from './downloads.js';
import { leaveGroup, mark, unmark } from './marks.js';
import { emit } from './outbox.js';
import { dismissQuestion } from './prompts.js';
import { Refusal } from './protocol.js';
import { lasting, leases, profile, saveLasting, saveLeases } from './state.js';
import { createBlank, describe, giveFocusBack } from './tabs.js';

/**
 * @typedef {import('./leases.js').Session} Session
 * @typedef {import('./leases.js').Lease} Lease
 */

const CLOSING_MS = 2000;

/**
 * Registers a session, or finds it again after a dropped socket.
 * @param {string} relay @param {string} address @param {string} id @param {import('./leases.js').Identity} identity
 */
export async function beginSession(relay, address, id, identity) {
  if (!leases.sessions.has(id)) leases.sessions.set(id, { ...identity, id, relay, address, admitted: false, paused: false });
  const session = leases.session(relay, id);
  session.address = address; // A relay that is both paired and local may come back by its other way.
  saveLeases();
  return { tabs: await Promise.all(leases.of(session).map(describe)), stopped: lasting.stopped.includes(session.client) };
}

/** @param {Session} session */
export async function endSession(session) {
  dismissQuestion(session);
  if (session.paused) barClient(session);
  const releases = leases.of(session).map(releaseTab);
  leases.sessions.delete(session.id);
  await Promise.all([...releases, saveLeases()]);
}

/** Lets a session in because the user just said so. @param {Session} session */
export function admit(session) {
  session.admitted = true;
  lasting.stopped = lasting.stopped.filter(client => client !== session.client);
  return Promise.all([saveLasting(), saveLeases()]);
}

/** Lets a session in on a stored grant. @param {Session} session @param {{tab?: number, run?: string}} remembered */
export async function resumeSession(session, { tab, run }) {
  if (lasting.stopped.includes(session.client)) throw new Refusal('stopped', 'The user stopped this client.');
  session.admitted = true;
  const lease = tab && run === profile.run ? leases.resume(session, tab) : undefined;
  saveLeases();
  return { tab: lease && (await present(session, lease)) };
}

/** @param {Session} session @param {boolean} foreground */
export async function openTab(session, foreground) {
  const tabId = await createBlank(foreground, leases.of(session)[0]?.tabId);
  return present(session, leases.add(session, tabId, { lent: false }));
}

/** @param {Session} session @param {number} tabId */
export function lendTab(session, tabId) {
  return present(session, leases.add(session, tabId, { lent: true }));
}

/** Leases a tab that a leased tab opened. @param {{sourceTabId: number, tabId: number, url: string}} opening */
export async function adoptPopup({ sourceTabId, tabId, url }) {
  const source = leases.byTabId.get(sourceTabId);
  const session = source && leases.sessions.get(source.session);
  if (!session || session.paused || source.helping || leases.byTabId.has(tabId)) return;
  const lease = leases.add(session, tabId, { lent: false, opener: source.id });
  lease.opening = { url, at: Date.now() };
  emit(session.id, { method: 'tabAdded', params: await present(session, lease) });
  await giveFocusBack(tabId, sourceTabId);
}

/** @param {Session} session @param {Lease} lease */
function present(session, lease) {
  saveLeases();
  mark(session, lease);
  return describe(lease);
}

/** @param {Lease} lease */
export async function releaseTab(lease) {
  const session = leases.sessions.get(lease.session);
  // Otherwise an agent could take a tab from the user by letting go of it and resuming.
  if (session && (session.paused || lease.helping)) barClient(session);
  leases.release(lease);
  await Promise.all([letGo(lease), unmark(lease), saveLeases()]);
}

/** The browser keeps a group whose tabs were closed among the saved ones, so the tab leaves its group first. @param {Lease} lease */
export async function closeTab(lease) {
  await leaveGroup(lease);
  // A page that asks before leaving may stay open, and the browser then never answers.
  setTimeout(() => {
    const session = leases.byTabId.get(lease.tabId) === lease && leases.sessions.get(lease.session);
    if (session) mark(session, lease);
  }, CLOSING_MS);
  await chrome.tabs.remove(lease.tabId);
}

/** @param {number} tabId */
export function tabClosed(tabId) {
  const lease = leases.byTabId.get(tabId);
  if (lease) emit(lease.session, { method: 'tabRemoved', tab: lease.id });
  if (lease) bequeathDownloads(lease);
  if (!lease && !leases.past.size) return;
  leases.closed(tabId);
  saveLeases();
}

/** Keeps a client out until the user approves it again, whatever grants it has. @param {Session} session */
function barClient({ client }) {
  if (!lasting.stopped.includes(client)) lasting.stopped.push(client);
  return saveLasting();
}

/** @param {Session} session */
export async function stopSession(session) {
  Object.assign(session, { admitted: false, paused: false });
  emit(session.id, { method: 'stopped' });
  dismissQuestion(session);
  await Promise.all([barClient(session), saveLeases(), ...leases.of(session).map(releaseTab)]);
}

/** @param {Session} session @param {boolean} paused */
export async function pauseSession(session, paused) {
  session.paused = paused;
  for (const lease of leases.of(session)) {
    if (paused) await handOver(lease);
    mark(session, lease);
  }
  await saveLeases();
}

/** Gives the user a tab for a while, with nobody watching. @param {Lease} lease */
export async function handOver(lease) {
  lease.wasPrivate = true;
  await Promise.all([rest(lease), saveLeases()]);
}
