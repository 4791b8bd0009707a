// The service worker: connects the browser's events to the modules that own them.
import { closeOffscreenPage } from './clipboard.js';
import { controls } from './controls.js';
import { forwardEvent } from './debugger.js';
import { reportDownloads } from './downloads.js';
import { connectHost } from './host.js';
import { followPairings } from './links.js';
import { clearStaleGroups, showBadge } from './marks.js';
import { emit } from './outbox.js';
import { updateOverlay } from './overlay.js';
import { closeOrphanedPrompts, promptClosed } from './prompts.js';
import { adoptPopup, stopSession, tabClosed } from './sessions.js';
import { lasting, leases, restored, saveLeases } from './state.js';
import { windowFocused } from './tabs.js';
import { paceWatchdog } from './watchdog.js';

const KEEP_ALIVE_MS = 20_000;

/**
 * Listeners must be added before the first await, but may run only once the state is back.
 * @template {unknown[]} Args
 * @param {(...args: Args) => unknown} handle
 * @returns {(...args: Args) => void}
 */
const whenRestored =
  handle =>
  (...args) => {
    restored.then(() => handle(...args));
  };

chrome.debugger.onEvent.addListener(whenRestored(forwardEvent));
chrome.debugger.onDetach.addListener(
  whenRestored(({ tabId = -1 }, reason) => {
    const lease = leases.byTabId.get(tabId);
    const session = lease && leases.sessions.get(lease.session);
    if (!session) return;
    lease.dropped = true;
    if (reason === 'canceled_by_user') stopSession(session);
    else emit(session.id, { method: 'detached', tab: lease.id });
  }),
);
chrome.tabs.onRemoved.addListener(
  whenRestored(tabId => {
    promptClosed(tabId);
    tabClosed(tabId);
  }),
);
chrome.tabs.onActivated.addListener(whenRestored(() => Promise.all([...leases.byTabId.values()].map(updateOverlay))));
chrome.tabs.onReplaced.addListener(
  whenRestored((newId, oldId) => {
    const lease = leases.byTabId.get(oldId);
    if (lease) emit(lease.session, { method: 'detached', tab: lease.id }); // The browser will say so under the old id.
    leases.replaced(oldId, newId);
    saveLeases();
  }),
);
chrome.webNavigation.onCreatedNavigationTarget.addListener(whenRestored(adoptPopup));
chrome.webNavigation.onCommitted.addListener(
  whenRestored(({ tabId, frameId, transitionType }) => {
    if (frameId !== 0) return;
    showBadge(tabId);
    if (leases.movedOn(tabId, /^(typed|auto_bookmark|generated|keyword)/.test(transitionType))) saveLeases();
  }),
);
chrome.downloads.onChanged.addListener(reportDownloads);
chrome.windows.onFocusChanged.addListener(windowFocused);

// These two exist to start the worker: with the browser, and after it was stopped or killed.
chrome.runtime.onStartup.addListener(() => {});
chrome.alarms.onAlarm.addListener(() => {});

chrome.runtime.onMessage.addListener(({ control, ...request }, sender, respond) => {
  if (sender.origin !== location.origin || !Object.hasOwn(controls, control)) return false;
  restored
    .then(() => controls[/** @type {keyof typeof controls} */ (control)](request))
    .then(
      result => respond({ result }),
      error => respond({ error: error.message }),
    );
  return true;
});

restored.then(async firstStart => {
  if (firstStart) clearStaleGroups();
  await closeOrphanedPrompts();
  connectHost();
  followPairings();
  closeOffscreenPage();
  chrome.action.setBadgeBackgroundColor({ color: '#1a63d8' });
  paceWatchdog();
  // With no native port, only calls to the browser keep the worker alive.
  setInterval(() => lasting.pairings.length && chrome.runtime.getPlatformInfo(), KEEP_ALIVE_MS);
});
