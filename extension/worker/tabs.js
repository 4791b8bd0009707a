// Tab and window operations that CDP lacks here. None takes the user's focus unless that is its job.
import { BLANK_PAGE, isWebPage } from './policy.js';
import { Refusal } from './protocol.js';
import { leases } from './state.js';

/** @typedef {import('./leases.js').Lease} Lease */

const LOAD_MS = 3000;

/** The two windows that had the focus last, newest first. @type {number[]} */
let focusedWindows = [];

/** @param {number} windowId */
export function windowFocused(windowId) {
  if (windowId !== chrome.windows.WINDOW_ID_NONE && windowId !== focusedWindows[0])
    focusedWindows = [windowId, focusedWindows[0]];
}

/** @param {Lease} lease */
export async function describe({ id, tabId, lent, opener }) {
  const tab = await chrome.tabs.get(tabId);
  const visible = tab.active && (await chrome.windows.get(tab.windowId)).state !== 'minimized';
  return { id, lent, opener, visible, url: tab.url || tab.pendingUrl || 'about:blank', title: tab.title };
}

/** @param {boolean} active @param {number} [besideTabId] */
export async function createBlank(active, besideTabId) {
  const url = 'about:blank';
  const windows = await chrome.windows.getAll({ windowTypes: ['normal'] });
  const beside = besideTabId ? (await chrome.tabs.get(besideTabId)).windowId : focusedWindows[0];
  const windowId = (windows.find(({ id }) => id === beside) ?? windows[0])?.id;
  const tab = windowId
    ? await chrome.tabs.create({ url, active, windowId })
    : (await chrome.windows.create({ url, focused: active }))?.tabs?.[0];
  if (!tab?.id) throw new Refusal('browser', 'The browser did not open a tab.');
  return tab.id;
}

/** Waits for a web page to commit, for a while. @param {number} tabId @param {() => Promise<unknown>} start */
export async function load(tabId, start) {
  /** @type {PromiseWithResolvers<void>} */
  const { promise, resolve } = Promise.withResolvers();
  /** @param {{tabId: number, frameId: number, url: string}} event */
  const listener = event => event.tabId === tabId && event.frameId === 0 && isWebPage(event.url) && resolve();
  chrome.webNavigation.onCommitted.addListener(listener);
  setTimeout(resolve, LOAD_MS);
  await start()
    .then(() => promise)
    .finally(() => chrome.webNavigation.onCommitted.removeListener(listener));
}

/**
 * A tab that was discarded has no size and draws nothing until it has been in front, so it goes there for an instant.
 * @param {number} tabId
 */
export async function revive(tabId) {
  const { windowId } = await chrome.tabs.get(tabId);
  const [front] = await chrome.tabs.query({ windowId, active: true });
  await Promise.all([tabId, front.id].map(id => chrome.tabs.update(id, { active: true })));
}

/** Sent straight to about:blank, the tab would get the extension's own origin. @param {Lease} lease */
export const blank = ({ tabId }) => load(tabId, () => chrome.tabs.update(tabId, { url: BLANK_PAGE }));

/** @param {{tabId: number}} lease */
export async function show({ tabId }) {
  const tab = await chrome.tabs.update(tabId, { active: true });
  if (tab) await chrome.windows.update(tab.windowId, { focused: true });
}

/** Brings one of the user's tabs to the front, or minimises a window that holds none. @param {Lease} lease */
export async function hide(lease) {
  const { active, windowId } = await chrome.tabs.get(lease.tabId);
  if (!active) return;
  const others = (await chrome.tabs.query({ windowId }))
    .filter(tab => leases.byTabId.get(tab.id ?? -1)?.session !== lease.session)
    .sort((a, b) => (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0));
  if (others[0]?.id) await chrome.tabs.update(others[0].id, { active: true });
  else await chrome.windows.update(windowId, { state: 'minimized' });
}

/** A popup of a hidden tab takes the foreground; this undoes that. @param {number} popupId @param {number} sourceId */
export async function giveFocusBack(popupId, sourceId) {
  const [popup, source] = await Promise.all([chrome.tabs.get(popupId), chrome.tabs.get(sourceId)]);
  if (popup.windowId !== source.windowId) {
    const previous = focusedWindows.find(id => id !== popup.windowId);
    if (!source.active && previous) await chrome.windows.update(previous, { focused: true });
  } else if (popup.active && popup.openerTabId && popup.openerTabId !== sourceId) {
    // The browser names the tab that was in front as the opener.
    await chrome.tabs.update(popup.openerTabId, { active: true });
  }
}
