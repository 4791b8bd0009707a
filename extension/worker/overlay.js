// The band of colour over a controlled tab. The inspector draws it, so it is in no DOM, takes no
// input, and goes with the debugger however the session ends. It also makes the browser repaint
// the whole tab for every frame, so it is there only while somebody can see it.
import { leases, saveLeases } from './state.js';

/** @typedef {import('./leases.js').Lease} Lease */

/** @type {Record<string, number[]>} */
const colors = {
  blue: [26, 115, 232],
  red: [217, 48, 37],
  yellow: [249, 171, 0],
  green: [24, 128, 56],
  pink: [208, 24, 132],
  purple: [161, 66, 244],
  cyan: [0, 123, 131],
  orange: [250, 144, 62],
};

/** @param {Lease} lease @param {string} method @param {Record<string, unknown>} [params] */
const send = (lease, method, params) => chrome.debugger.sendCommand({ tabId: lease.tabId }, method, params).catch(() => {});

const headless = navigator.userAgent.includes('Headless');
/** @type {Set<Lease>} */
const beingCaptured = new Set();

/** Draws the band if the tab is on show, and takes it away if not. @param {Lease} lease */
export async function updateOverlay(lease) {
  const tab = await chrome.tabs.get(lease.tabId).catch(() => {});
  if (lease.onShow && !tab?.active) send(lease, 'Overlay.disable');
  lease.onShow = tab?.active && !headless;
  saveLeases();
  redrawOverlay(lease);
}

/** @param {Lease} lease */
export function redrawOverlay(lease) {
  if (!lease.onShow || beingCaptured.has(lease)) return;
  const [r, g, b] = colors[leases.sessions.get(lease.session)?.color ?? ''] ?? colors.blue;
  send(lease, 'DOM.enable');
  send(lease, 'Overlay.enable');
  send(lease, 'Overlay.highlightRect', { x: 0, y: 0, width: 16384, height: 5, color: { r, g, b, a: 0.7 } });
}

/** @template T @param {Lease} lease @param {() => Promise<T>} capture */
export async function withoutOverlay(lease, capture) {
  beingCaptured.add(lease);
  if (lease.onShow) await send(lease, 'Overlay.hideHighlight');
  return capture().finally(() => {
    beingCaptured.delete(lease);
    redrawOverlay(lease);
  });
}
