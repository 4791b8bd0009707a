// For `mcp-extension doctor`: whether the debugger works in this profile.
import { Refusal } from './protocol.js';
import { createBlank } from './tabs.js';

/** It needs no approval: the tab is blank, is never leased, and is closed before the answer. */
export async function probe() {
  const tabId = await createBlank(false);
  try {
    await chrome.debugger.attach({ tabId }, '1.3');
    await chrome.debugger.sendCommand({ tabId }, 'Runtime.evaluate', { expression: '0' });
  } catch (error) {
    throw new Refusal('restricted', /** @type {Error} */ (error).message);
  } finally {
    await chrome.tabs.remove(tabId);
  }
}
