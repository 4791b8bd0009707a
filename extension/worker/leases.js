// Which session holds which tab. Pure bookkeeping, so that it can be tested without a browser.
import { Refusal } from './protocol.js';

/**
 * @typedef {{client: string, workspace: string, reach?: string, label: string, color: string, group: boolean}} Identity
 * @typedef {Identity & {id: string, relay: string, address: string, admitted: boolean, paused: boolean}} Session
 * @typedef {object} Lease
 * @property {number} id The tab's first id, by which the relay knows it.
 * @property {number} tabId The browser's present id; it changes when the tab is discarded.
 * @property {string} session
 * @property {boolean} lent The user's own tab, which is never closed in passing.
 * @property {number} [opener]
 * @property {{url: string, at: number}} [opening] What a popup was opened for.
 * @property {number} [groupId] The group that the extension put it in.
 * @property {boolean} [helping] The user has it until they press Done.
 * @property {boolean} [wasPrivate] The user had it since the last attach.
 * @property {boolean} [crashed]
 * @property {boolean} [dropped] The browser has taken the debugger away since the last attach.
 * @property {boolean} [emptiedFrames] Other extensions' frames were emptied, and are to be given back.
 * @property {boolean} [onShow] It is the active tab of a window that can be seen.
 * @typedef {{client: string, tabId: number, lent: boolean, wasPrivate?: boolean}} Past
 */

export class Leases {
  /** @param {{sessions?: Session[], leases?: Lease[], past?: [number, Past][]}} [saved] */
  constructor(saved = {}) {
    this.sessions = new Map(saved.sessions?.map(session => [session.id, session]));
    this.byTabId = new Map(saved.leases?.map(lease => [lease.tabId, lease]));
    /** The last holder of each released tab: only that client may come back to it unasked. */
    this.past = new Map(saved.past);
  }

  toJSON() {
    return { sessions: [...this.sessions.values()], leases: [...this.byTabId.values()], past: [...this.past] };
  }

  /** @param {string} relay @param {string | undefined} id */
  session(relay, id) {
    const session = this.sessions.get(id ?? '');
    if (session?.relay !== relay) throw new Refusal('not_leased', 'The browser does not know this session.');
    return session;
  }

  /** @param {Session} session */
  of(session) {
    return [...this.byTabId.values()].filter(lease => lease.session === session.id);
  }

  /** @param {Session} session @param {number | undefined} id */
  held(session, id) {
    const lease = this.of(session).find(lease => lease.id === id);
    if (!lease) throw new Refusal('not_leased', 'The tab was closed or taken back.');
    return lease;
  }

  /** The lease, provided that the user does not have the tab. @param {Session} session @param {number | undefined} id */
  usable(session, id) {
    const lease = this.held(session, id);
    if (session.paused)
      throw new Refusal('paused', "The user paused this session. Ask them to press Resume in the extension's popup.");
    if (lease.helping) throw new Refusal('paused', 'The user has this tab until they press Done.');
    return lease;
  }

  /** @param {Session} session @param {number} tabId @param {{lent: boolean, opener?: number, id?: number, wasPrivate?: boolean}} how */
  add(session, tabId, how) {
    if (this.byTabId.has(tabId)) throw new Refusal('not_leased', 'Another session is working in that tab.');
    this.#forgetPast(tabId);
    /** @type {Lease} */
    const lease = { id: tabId, tabId, session: session.id, ...how };
    this.byTabId.set(tabId, lease);
    return lease;
  }

  /** Leases a tab again to the client that last held it, if it is free. @param {Session} session @param {number} id */
  resume(session, id) {
    const past = this.past.get(id);
    if (past?.client !== session.client) return undefined;
    return this.add(session, past.tabId, { id, lent: past.lent, wasPrivate: past.wasPrivate });
  }

  /** @param {Lease} lease */
  release(lease) {
    const client = this.sessions.get(lease.session)?.client;
    if (this.byTabId.delete(lease.tabId) && client !== undefined)
      this.past.set(lease.id, { client, tabId: lease.tabId, lent: lease.lent, wasPrivate: lease.wasPrivate });
  }

  /**
   * A tab that moves on while no session holds it is the user's: no agent closes it, or comes back to it if they chose the address.
   * @param {number} tabId @param {boolean} addressed
   */
  movedOn(tabId, addressed) {
    const known = [...this.past.values()].filter(past => past.tabId === tabId);
    for (const past of known) past.lent = true;
    if (addressed) this.#forgetPast(tabId);
    return known.length > 0;
  }

  /** @param {number} tabId */
  closed(tabId) {
    this.byTabId.delete(tabId);
    this.#forgetPast(tabId);
  }

  /** @param {number} oldId @param {number} newId */
  replaced(oldId, newId) {
    const lease = this.byTabId.get(oldId);
    if (lease && this.byTabId.delete(oldId)) this.byTabId.set(newId, Object.assign(lease, { tabId: newId }));
    for (const past of this.past.values()) if (past.tabId === oldId) past.tabId = newId;
  }

  /** @param {number} tabId */
  #forgetPast(tabId) {
    for (const [id, past] of this.past) if (past.tabId === tabId) this.past.delete(id);
  }
}
