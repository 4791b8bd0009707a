// What the extension's own pages can ask of the worker.
import { askHost, hostProblem } from './host.js';
import { followPairings, lastRefusal } from './links.js';
import { emit } from './outbox.js';
import { isWebPage } from './policy.js';
import { answerQuestion, readQuestion } from './prompts.js';
import { parsePairingCode } from './protocol.js';
import { admit, lendTab, pauseSession, stopSession } from './sessions.js';
import { lasting, leases, saveLasting } from './state.js';
import { describe, show } from './tabs.js';

/** @param {string} id */
function sessionById(id) {
  const session = leases.sessions.get(id);
  if (!session) throw new Error('That session has ended.');
  return session;
}

export const controls = {
  question: readQuestion,
  answer: answerQuestion,
  show,

  async status() {
    const [front] = await chrome.tabs.query({ active: true, lastFocusedWindow: true });
    const shareable = front?.id && isWebPage(front.url ?? '') && !leases.byTabId.has(front.id);
    const sessions = [...leases.sessions.values()]
      .filter(session => session.admitted)
      .map(async session => ({
        ...session,
        tabs: await Promise.all(leases.of(session).map(async lease => ({ ...(await describe(lease)), tabId: lease.tabId }))),
      }));
    return {
      sessions: await Promise.all(sessions),
      front: shareable ? { tabId: front.id ?? -1, url: front.url ?? '' } : undefined,
      pairings: lasting.pairings.map(({ id, port }) => ({ id, port })),
      hostProblem,
      lastRefusal,
    };
  },

  /** @param {{session: string, tabId: number, site: string}} request */
  async share({ session: id, tabId, site }) {
    const session = sessionById(id);
    const tab = await lendTab(session, tabId);
    await admit(session);
    emit(id, { method: 'tabAdded', params: { ...tab, shared: site } });
  },

  /** @param {{session: string, paused: boolean}} request */
  pause: ({ session, paused }) => pauseSession(sessionById(session), paused),
  /** @param {{session: string}} request */
  stop: ({ session }) => stopSession(sessionById(session)),

  grants: () => askHost('grants'),
  /** @param {{id: string}} request */
  revoke: ({ id }) => askHost('revoke', { text: id }),
  /** @param {{id: string, level: string}} request */
  level: ({ id, level }) => askHost('level', { id, level }),
  /** @param {{site: string, listed: boolean}} request */
  never: ({ site, listed }) => askHost('never', { site, listed }),

  /** @param {{before?: string}} request */
  activity: ({ before }) => askHost('activity', { before }),
  /** @param {{read?: string, keep?: boolean, clear?: boolean}} request */
  pictures: ({ read, keep, clear }) => askHost('pictures', { read, keep, clear }),

  /** @param {{code: string}} request */
  async pair({ code }) {
    const address = parsePairingCode(code);
    lasting.pairings = [...lasting.pairings.filter(({ id }) => id !== address.id), address];
    await saveLasting();
    followPairings();
  },

  /** @param {{id: string}} request */
  async unpair({ id }) {
    lasting.pairings = lasting.pairings.filter(address => address.id !== id);
    await saveLasting();
    followPairings();
  },
};
