// What a step is aimed at: a locator from a frame, an element that is held, or a locator from such an element.
import { fail, failure } from './channel.js';
import { act, ask } from './tabs.js';
import { sleep } from './timers.js';
import { until } from './waits.js';

/**
 * @typedef {import('./channel.js').Options} Options
 * @typedef {import('./tabs.js').Tab} Tab
 * @typedef {{tab: Tab, frame: string, document: number, id: string, preview: string, element?: number, disposed?: boolean}} Held
 * @typedef {{tab: Tab, frame: string, source: string, root?: Held, description?: string}} Target
 *   Its source is a locator's own text, which the relay parses just as it does a tool's target.
 * @typedef {{target: Target, handle: () => unknown, times: number, noWaitAfter: boolean}} Overlay
 */

const OVERLAY_POLL_MS = 100;

/** @param {Target} target */
export const addressOf = ({ frame, source }) => ({ frame, locator: source });

/** @param {Held} held @param {string} locator */
export async function adopt({ tab, document, id, element, disposed }, locator) {
  if (disposed) throw failure('the handle is disposed');
  const found = await ask(tab, 'adopt', { code: { document, options: { id } } });
  if (!found.attached) throw failure('Element is not attached to the DOM', 'Detached');
  return { document, element: element ?? found.element, locator };
}

/** A step that only looks. @param {Target} target @param {string} name @param {Options} [value] */
export async function look(target, name, value) {
  return ask(target.tab, name, { ...value, at: target.root ? await adopt(target.root, target.source) : addressOf(target) });
}

/** One of the helper's properties.js, of the target's only element. @param {Target} target @param {string} name @param {Options} [more] */
export const propertyOf = async (target, name, more) => (await look(target, 'property', { ...more, name }))[0];

/** @param {Target} target @returns {Promise<{count: number, visible: boolean}>} */
export const countOf = target => look(target, 'count', { again: true });

/** Runs the handlers of page.addLocatorHandler whose locators are on show. @param {Tab} tab */
export async function clearOverlays(tab) {
  if (tab.clearingOverlays) return;
  tab.clearingOverlays = true;
  try {
    for (const overlay of tab.overlays) {
      if (overlay.times <= 0 || !(await countOf(overlay.target)).visible) continue;
      overlay.times--;
      await overlay.handle();
      const isGone = async () => !(await countOf(overlay.target)).visible;
      if (!overlay.noWaitAfter) await until(tab, `${overlay.target.source} to be hidden`, {}, isGone);
    }
  } finally {
    tab.clearingOverlays = false;
  }
}

/** A step that acts. @param {Target} target @param {string} name @param {Options} value */
export async function actOn(target, name, value) {
  const { tab, root, source } = target;
  let watching = tab.overlays.length > 0 && !tab.clearingOverlays;
  if (watching) await clearOverlays(tab);
  (async () => {
    while (watching) {
      await sleep(OVERLAY_POLL_MS);
      if (watching) await clearOverlays(tab);
    }
  })().catch(fail);
  try {
    return await act(tab, name, { ...value, at: root ? await adopt(root, source) : addressOf(target) });
  } finally {
    watching = false;
  }
}
