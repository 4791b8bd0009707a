// The tab group and the toolbar badge that show a tab as controlled.
import { lasting, leases, saveLasting, saveLeases } from './state.js';

/**
 * @typedef {import('./leases.js').Session} Session
 * @typedef {import('./leases.js').Lease} Lease
 */

let queue = Promise.resolve();

/** Marks change in order, and a tab that closed meanwhile needs none. @param {() => Promise<void>} change */
function inTurn(change) {
  queue = queue.then(change).catch(() => {});
  return queue;
}

/** @param {Session} session @param {Lease} lease */
export function mark(session, lease) {
  return inTurn(async () => {
    await showBadge(lease.tabId);
    if (session.group) await group(session, lease);
  });
}

/** The browser clears a tab's badge on every navigation. @param {number} tabId */
export async function showBadge(tabId) {
  const session = leases.sessions.get(leases.byTabId.get(tabId)?.session ?? '');
  if (session) await chrome.action.setBadgeText({ tabId, text: session.paused ? 'II' : 'AI' });
}

/** @param {Session} session @param {Lease} lease */
async function group(session, lease) {
  const tab = await chrome.tabs.get(lease.tabId);
  const groups = await chrome.tabGroups.query({ windowId: tab.windowId });
  const ours = groups.find(({ id }) => leases.of(session).some(other => other.groupId === id))?.id;
  // Grouping would unpin a tab, or take it out of a group that the user made.
  if (tab.pinned || (tab.groupId !== chrome.tabGroups.TAB_GROUP_ID_NONE && tab.groupId !== ours)) return;
  const title = `✦ ${session.label}`;
  if (!lasting.groups.includes(title)) lasting.groups.push(title);
  const place = ours ? { groupId: ours } : { createProperties: { windowId: tab.windowId } };
  lease.groupId = await chrome.tabs.group({ tabIds: lease.tabId, ...place });
  const color = /** @type {chrome.tabGroups.Color} */ (session.color);
  await Promise.all([chrome.tabGroups.update(lease.groupId, { title, color }), saveLasting(), saveLeases()]);
}

/** @param {Lease} lease */
export function unmark(lease) {
  inTurn(() => chrome.action.setBadgeText({ tabId: lease.tabId, text: '' }));
  return leaveGroup(lease);
}

/** @param {Lease} lease */
export function leaveGroup(lease) {
  return inTurn(async () => {
    const { groupId } = await chrome.tabs.get(lease.tabId);
    if (groupId === lease.groupId) await chrome.tabs.ungroup(lease.tabId);
  });
}

/** Dissolves the groups of sessions that ended with the browser or the extension. */
export function clearStaleGroups() {
  return inTurn(async () => {
    for (const { id, title } of await chrome.tabGroups.query({}))
      if (lasting.groups.includes(title ?? ''))
        for (const tab of await chrome.tabs.query({ groupId: id })) await chrome.tabs.ungroup(tab.id ?? -1);
    lasting.groups = [];
    await saveLasting();
  });
}
