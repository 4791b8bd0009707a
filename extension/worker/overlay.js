// The band of colour over a controlled tab. The inspector draws it, so it is in no DOM, takes no
// input, and goes with the debugger however the session ends.
import { leases } from './state.js';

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

/** @param {Lease} lease */
export function drawOverlay(lease) {
  const [r, g, b] = colors[leases.sessions.get(lease.session)?.color ?? ''] ?? colors.blue;
  send(lease, 'DOM.enable');
  send(lease, 'Overlay.enable');
  send(lease, 'Overlay.highlightRect', { x: 0, y: 0, width: 16384, height: 5, color: { r, g, b, a: 0.7 } });
}

/** @template T @param {Lease} lease @param {() => Promise<T>} capture */
export async function withoutOverlay(lease, capture) {
  await send(lease, 'Overlay.hideHighlight');
  return capture().finally(() => drawOverlay(lease));
}
