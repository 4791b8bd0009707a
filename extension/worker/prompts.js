// Questions to the user. A session has at most one open, in a window of its own; closing it is Deny.
import { isRuledOut } from './never.js';
import { isWebPage } from './policy.js';
import { Refusal } from './protocol.js';
import { admit, handOver, lendTab } from './sessions.js';
import { leases, saveLeases } from './state.js';
import { show } from './tabs.js';

/**
 * @typedef {import('./leases.js').Session} Session
 * @typedef {{name: string, element?: string, details?: string, picture?: string, outline?: number[]}} Action
 * @typedef {{kind: 'tab'|'site'|'clipboard'|'action'|'help'|'marks', site?: string, tab?: number, message?: string, onceOnly?: boolean,
 *   shared?: boolean, terms?: boolean, current?: boolean, never?: string, action?: Action, picture?: string}} Question
 * @typedef {{decision: 'once'|'hour'|'day'|'always'|'deny'|'never', scope?: string, readOnly?: boolean, askEach?: boolean,
 *   tabId?: number, site?: string, marks?: string}} Choice
 * @typedef {{id: string, session: Session, question: Question, settle: (choice?: Choice) => void, tabId?: number,
 *   front?: number}} Prompt
 */

const PAGE = chrome.runtime.getURL('extension/pages/approve.html');
const MARKS_PAGE = chrome.runtime.getURL('extension/pages/annotate.html');

/** @type {Set<Prompt>} */
const open = new Set();

/** @param {Pick<Choice, 'decision'>} choice */
const allows = ({ decision }) => decision !== 'deny' && decision !== 'never';

/** @param {Session} session @param {Question} question */
export async function ask(session, question) {
  dismissQuestion(session);
  if (question.kind === 'help') return askForHelp(session, question);
  const { tabId, ...answer } = await prompt(session, question);
  if (question.kind !== 'tab' || !allows(answer)) return answer;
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
    if (question.kind === 'tab') entry.front = await frontTab();
    const height = { tab: 800, site: 560, clipboard: 360, action: 620, help: 360, marks: 720 }[question.kind];
    const [page, width] = question.kind === 'marks' ? [MARKS_PAGE, 1200] : [PAGE, 560];
    const window = await chrome.windows.create({ url: `${page}#${entry.id}`, type: 'popup', width, height });
    entry.tabId = window?.tabs?.[0].id;
    const choice = await promise;
    if (!choice) throw new Refusal('detached', 'The question was withdrawn.');
    return choice;
  } finally {
    open.delete(entry);
    if (entry.tabId) chrome.tabs.remove(entry.tabId).catch(() => {}); // The user closed it.
  }
}

/** The tab that the user was on, even if another prompt has the focus. */
async function frontTab() {
  const window = await chrome.windows.getLastFocused({ windowTypes: ['normal'], populate: true }).catch(() => {}); // There is none.
  return window?.tabs?.find(tab => tab.active)?.id;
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
  for (const tab of await chrome.tabs.query({ url: [`${PAGE}*`, `${MARKS_PAGE}*`] })) await chrome.tabs.remove(tab.id ?? -1);
}

/** What the approval page shows. @param {{id: string}} request */
export async function readQuestion({ id }) {
  const entry = [...open].find(entry => entry.id === id);
  if (!entry) throw new Error('This question is no longer open.');
  const { session, question, front } = entry;
  const tabs = (question.kind === 'tab' ? await chrome.tabs.query({}) : [])
    .filter(tab => isWebPage(tab.url ?? '') && !tab.url?.startsWith('about:') && !leases.byTabId.has(tab.id ?? -1))
    .sort((a, b) => (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0))
    .map(({ id = -1, title = '', url = '' }) => ({ id, title, url, ruledOut: isRuledOut(url, question.never) }));
  const likeliest = [question.current && front, leases.past.get(question.tab ?? -1)?.tabId];
  const preselected = likeliest.map(id => tabs.find(tab => tab.id === id && !tab.ruledOut)).find(Boolean)?.id;
  const tabId = leases.of(session).find(lease => lease.id === question.tab)?.tabId;
  return {
    ...question,
    client: session.client,
    workspace: session.workspace,
    reach: session.reach,
    tabs,
    preselected,
    front,
    tabId,
  };
}

/** @param {{id: string, choice: Choice}} request */
export async function answerQuestion({ id, choice }) {
  if (choice.tabId && allows(choice)) {
    const exists = await chrome.tabs.get(choice.tabId).catch(() => undefined);
    if (!exists || leases.byTabId.has(choice.tabId)) throw new Error('That tab is closed or in use. Pick another.');
  }
  for (const entry of open) if (entry.id === id) entry.settle(choice);
}
