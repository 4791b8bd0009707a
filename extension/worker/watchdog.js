// The alarm that starts the worker again after it was stopped, or its process was killed.
import { sockets } from './outbox.js';

const IN_USE_SECONDS = 1;
const IDLE_SECONDS = 30;

/** While a relay is connected, the worker is back before a call gives up. The browser slows a packed extension's alarm to 30 s. */
export function paceWatchdog() {
  chrome.alarms.create({ periodInMinutes: (sockets.size ? IN_USE_SECONDS : IDLE_SECONDS) / 60 });
}
