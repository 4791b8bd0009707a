// chrome.debugger for leased tabs: attaching, getting a lost tab back, commands and events.
import { bodyPiece } from './bodies.js';
import { expectDownload } from './downloads.js';
import { emptyForeignFrames, hushRefocus, refillForeignFrames } from './foreign.js';
import { emit } from './outbox.js';
import { redrawOverlay, updateOverlay, withoutOverlay } from './overlay.js';
import { checkCommand, forwardsEvent, isPrivileged, isWebPage } from './policy.js';
import { Refusal } from './protocol.js';
import { leases, saveLeases } from './state.js';
import { cutMessage } from './streams.js';
import { load, revive } from './tabs.js';

/** @typedef {import('./leases.js').Lease} Lease */

/** Attaches afresh, so that the relay starts from a known state. @param {Lease} lease */
export async function attach(lease) {
  await detach(lease);
  let note = '';
  const tab = await chrome.tabs.get(lease.tabId);
  if (!isWebPage(tab.url || tab.pendingUrl || 'about:blank'))
    throw new Refusal(
      'restricted',
      "The tab shows one of the browser's own pages, which agents may not use. Navigate it to a web page.",
    );
  if (tab.discarded || lease.crashed) {
    note = `The tab had ${lease.crashed ? 'crashed' : 'been discarded by the browser'} and was reloaded.`;
    await load(lease.tabId, () => chrome.tabs.reload(lease.tabId));
  }
  if (tab.discarded || !tab.width) await revive(lease.tabId);
  if (lease.dropped) await hushRefocus(lease.tabId);
  try {
    await chrome.debugger.attach({ tabId: lease.tabId }, '1.3');
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    if (!message.includes('chrome-extension://'))
      throw new Refusal('restricted', `The browser does not let agents use this page (${message}) Navigate the tab elsewhere.`);
    await attachPastForeignFrames(lease);
    note = "Another extension's frame, such as a password manager's menu, was in the way and was closed.";
  }
  // Stop or Pause may have come in the meantime.
  const session = leases.sessions.get(lease.session);
  if (leases.byTabId.get(lease.tabId) !== lease || !session || session.paused || lease.helping) {
    await letGo(lease);
    throw new Refusal('detached', 'The user took the tab back.');
  }
  const result = { note, private: lease.wasPrivate };
  Object.assign(lease, { crashed: false, wasPrivate: false, dropped: false });
  saveLeases();
  updateOverlay(lease);
  return result;
}

/** The browser refuses to attach while another extension has a frame in the tab. @param {Lease} lease */
async function attachPastForeignFrames(lease) {
  const { tabId } = lease;
  lease.emptiedFrames = true;
  // The browser learns of the change a moment after the script returns, and by then there may be another frame.
  for (let attempt = 1; ; attempt++) {
    try {
      await Promise.all([emptyForeignFrames(tabId, attempt % 4 === 0), hushRefocus(tabId)]);
      await detach(lease); // A frame that was still loading has blocked that too, without ending the attachment.
      return await chrome.debugger.attach({ tabId }, '1.3');
    } catch {
      if (attempt === 20)
        throw new Refusal('restricted', "Another extension's frame blocks this tab. Ask the user to close it, or navigate.");
      await new Promise(resolve => setTimeout(resolve, 5 * attempt));
    }
  }
}

/** @param {Lease} lease */
function detach(lease) {
  return chrome.debugger.detach({ tabId: lease.tabId }).catch(() => {}); // It was not attached.
}

/** Leaves a tab to the user, with their other extensions working in it. @param {Lease} lease */
export async function letGo(lease) {
  await detach(lease);
  if (lease.emptiedFrames) refillForeignFrames(lease.tabId);
  lease.emptiedFrames = false;
}

/** Takes the debugger, and so the browser's banner, off a tab that stays leased. @param {Lease} lease */
export function rest(lease) {
  emit(lease.session, { method: 'detached', tab: lease.id });
  return letGo(lease);
}

/** What became of a command, which chrome.debugger tells only in words. @param {string} message */
function fateOf(message) {
  if (message.startsWith('Detached while handling')) return 'taken';
  return /^(Debugger is not attached|Cannot access)/.test(message) ? 'unsent' : undefined;
}

/** @param {Lease} lease @param {string | undefined} sessionId @param {string} method @param {any} params */
export async function sendCommand(lease, sessionId, method, params) {
  checkCommand(method, params);
  const send = () => chrome.debugger.sendCommand({ tabId: lease.tabId, sessionId }, method, params);
  try {
    if (method === 'Network.getResponseBody' && 'pieceAt' in params) return await bodyPiece(lease, params, send);
    return await (method === 'Page.captureScreenshot' ? withoutOverlay(lease, send) : send());
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    // CDP's own errors arrive as JSON; anything else is chrome.debugger saying that it has lost the tab.
    if (message.startsWith('{')) throw new Refusal('browser', JSON.parse(message).message);
    throw new Refusal('detached', message, fateOf(message));
  }
}

/** @param {chrome.debugger.DebuggerSession} source @param {string} method @param {any} params */
export function forwardEvent({ tabId = -1, sessionId }, method, params) {
  const lease = leases.byTabId.get(tabId);
  if (!lease || !forwardsEvent(method)) return;
  if (method === 'Page.frameNavigated' && isPrivileged(params.frame.url)) {
    detach(lease); // The tab's history can lead there.
    return emit(lease.session, { method: 'detached', tab: lease.id });
  }
  if (method === 'Page.downloadWillBegin') expectDownload(lease, params);
  if (method === 'Page.frameNavigated' && !params.frame.parentId) redrawOverlay(lease);
  if (['Inspector.targetCrashed', 'Inspector.targetReloadedAfterCrash'].includes(method) && !sessionId) {
    lease.crashed = method === 'Inspector.targetCrashed';
    saveLeases();
  }
  cutMessage(method, params);
  emit(lease.session, { method, tab: lease.id, target: sessionId, params });
}
