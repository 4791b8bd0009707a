// Questions to the user. A session has at most one open, in a window of its own; closing it is Deny.
import { isWebPage } from './policy.js';
import { Refusal } from './protocol.js';
import { admit, handOver, lendTab } from './sessions.js';
import { leases, saveLeases } from './state.js';
import { show } from './tabs.js';

/**
 * @typedef {import('./leases.js').Session} Session
 * @typedef {{kind: 'tab'|'site'|'clipboard'|'help', site?: string, tab?: number, message?: string, onceOnly?: boolean}} Question
 * @typedef {{decision: 'once'|'always'|'deny', scope?: string, readOnly?: boolean, tabId?: number, site?: string}} Choice
 * @typedef {{id: string, session: Session, question: Question, settle: (choice?: Choice) => void, tabId?: number}} Prompt
 */

const PAGE = chrome.runtime.getURL('extension/pages/approve.html');

/** @type {Set<Prompt>} */
const open = new Set();

/** @param {Session} session @param {Question} question */
export async function ask(session, question) {
  dismissQuestion(session);
  if (question.kind === 'help') return askForHelp(session, question);
  const { tabId, ...answer } = await prompt(session, question);
  if (question.kind !== 'tab' || answer.decision === 'deny') return answer;
  const tab = tabId ? await lendTab(session, tabId) : undefined;
  await admit(session);
  return { ...answer, tab };
}

/** @param {Session} session @param {Question} question */
async function askForHelp(session, question) {
  const lease = leases.held(session, question.tab);
  lease.helping = true;
  await handOver(lease);
  await show(lease);
  // If the prompt is lost the tab stays the user's, until the relay asks again and they answer.
  const { decision } = await prompt(session, question);
  lease.helping = false;
  await saveLeases();
  return { decision };
}

/** @param {Session} session @param {Question} question @returns {Promise<Choice>} */
async function prompt(session, question) {
  /** @type {PromiseWithResolvers<Choice | undefined>} */
  const { promise, resolve } = Promise.withResolvers();
  /** @type {Prompt} */
  const entry = { id: crypto.randomUUID(), session, question, settle: resolve };
  open.add(entry);
  try {
    const height = { tab: 720, site: 540, clipboard: 360, help: 360 }[question.kind];
    const window = await chrome.windows.create({ url: `${PAGE}#${entry.id}`, type: 'popup', width: 500, height });
    entry.tabId = window?.tabs?.[0].id;
    const choice = await promise;
    if (!choice) throw new Refusal('detached', 'The question was withdrawn.');
    return choice;
  } finally {
    open.delete(entry);
    if (entry.tabId) chrome.tabs.remove(entry.tabId).catch(() => {}); // The user closed it.
  }
}

/** @param {Session} session */
export function dismissQuestion(session) {
  for (const entry of open) if (entry.session === session) entry.settle();
}

/** @param {number} tabId */
export function promptClosed(tabId) {
  for (const entry of open) if (entry.tabId === tabId) entry.settle({ decision: 'deny' });
}

/** Closes prompts that an earlier worker left behind; their relays ask again. */
export async function closeOrphanedPrompts() {
  for (const tab of await chrome.tabs.query({ url: `${PAGE}*` })) await chrome.tabs.remove(tab.id ?? -1);
}

/** What the approval page shows. @param {{id: string}} request */
export async function readQuestion({ id }) {
  const entry = [...open].find(entry => entry.id === id);
  if (!entry) throw new Error('This question is no longer open.');
  const { session, question } = entry;
  const tabs = (question.kind === 'tab' ? await chrome.tabs.query({}) : [])
    .filter(tab => isWebPage(tab.url ?? '') && !tab.url?.startsWith('about:') && !leases.byTabId.has(tab.id ?? -1))
    .sort((a, b) => (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0))
    .map(({ id = -1, title = '', url = '' }) => ({ id, title, url }));
  const preselected = leases.past.get(question.tab ?? -1)?.tabId;
  return { ...question, client: session.client, workspace: session.workspace, reach: session.reach, tabs, preselected };
}

/** @param {{id: string, choice: Choice}} request */
export async function answerQuestion({ id, choice }) {
  if (choice.tabId && choice.decision !== 'deny') {
    const exists = await chrome.tabs.get(choice.tabId).catch(() => undefined);
    if (!exists || leases.byTabId.has(choice.tabId)) throw new Error('That tab is closed or in use. Pick another.');
  }
  for (const entry of open) if (entry.id === id) entry.settle(choice);
}
