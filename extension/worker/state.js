// What outlives the worker. Session storage is emptied exactly when tab ids may be reused or leases are void.
import { Leases } from './leases.js';

export let leases = new Leases();
export const profile = { id: '', run: '', browser: brand(), release: chrome.runtime.getManifest().version };

/** Kept until the extension is removed. */
export const lasting = {
  /** Clients that the user stopped and has not approved since. @type {string[]} */
  stopped: [],
  /** @type {import('./protocol.js').Address[]} */
  pairings: [],
  /** Titles of the tab groups in use, to clear them away after a reload or a crash. @type {string[]} */
  groups: [],
};

/** Resolves to whether this is the worker's first start since the browser or the extension started. */
export const restored = (async () => {
  /** @type {Record<string, any>[]} */
  const [local, session] = await Promise.all([chrome.storage.local.get(), chrome.storage.session.get()]);
  Object.assign(lasting, local.lasting);
  leases = new Leases(session.leases);
  Object.assign(profile, { id: local.profile ?? crypto.randomUUID(), run: session.run ?? crypto.randomUUID() });
  await Promise.all([chrome.storage.local.set({ profile: profile.id }), chrome.storage.session.set({ run: profile.run })]);
  return !session.run;
})();

export const saveLeases = () => chrome.storage.session.set({ leases: leases.toJSON() });
export const saveLasting = () => chrome.storage.local.set({ lasting });

function brand() {
  /** @type {{brand: string}[]} */
  const brands = /** @type {any} */ (navigator).userAgentData.brands;
  const known = { 'Microsoft Edge': 'msedge', Brave: 'brave', 'Google Chrome': 'chrome' };
  return Object.entries(known).find(([name]) => brands.some(({ brand }) => brand === name))?.[1] ?? 'chromium';
}
