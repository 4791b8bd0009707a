// Every request that a relay can make. Each one passes the lease check here.
import { readClipboard, writeClipboard } from './clipboard.js';
import { attach, rest, sendCommand } from './debugger.js';
import { readDownload } from './downloads.js';
import { probe } from './probe.js';
import { ask, dismissQuestion } from './prompts.js';
import { Refusal } from './protocol.js';
import { beginSession, closeTab, endSession, openTab, releaseTab, resumeSession } from './sessions.js';
import { leases } from './state.js';
import { blank, describe, hide, show } from './tabs.js';

/**
 * @typedef {import('./leases.js').Session} Session
 * @typedef {import('./leases.js').Lease} Lease
 * @typedef {import('./protocol.js').Message} Message
 * @typedef {(session: Session, request: Message) => unknown} Operation
 */

/** @param {(session: Session, params: any) => unknown} run @returns {Operation} */
const admitted =
  run =>
  (session, { params }) => {
    if (!session.admitted) throw new Refusal('not_leased', 'The user has not approved this session.');
    if (session.paused)
      throw new Refusal('paused', "The user paused this session. Ask them to press Resume in the extension's popup.");
    return run(session, params);
  };

/** @param {(lease: Lease, params: any) => unknown} run @returns {Operation} */
const onTab =
  run =>
  (session, { tab, params }) =>
    run(leases.usable(session, tab), params);

/** @type {Map<string, Operation>} */
const operations = new Map(
  Object.entries({
    end: endSession,
    ask: /** @type {Operation} */ (session, { params }) => ask(session, params),
    dismiss: dismissQuestion,
    probe,
    resume: /** @type {Operation} */ (session, { params }) => resumeSession(session, params),
    release: /** @type {Operation} */ (session, { tab }) => releaseTab(leases.held(session, tab)),
    open: admitted((session, { foreground }) => openTab(session, foreground)),
    readClipboard: admitted(async () => ({ text: await readClipboard() })),
    writeClipboard: admitted((_, { text }) => writeClipboard(text)),
    readDownload: admitted(readDownload),
    attach: onTab(attach),
    detach: onTab(rest),
    info: onTab(describe),
    show: onTab(show),
    hide: onTab(hide),
    close: onTab(closeTab),
    blank: onTab(blank),
  }),
);

/**
 * Runs a request. Nothing is awaited before a CDP command is sent, so pipelined commands keep their order.
 * @param {string} relay @param {string} address @param {Message} request
 * @returns {Promise<Message>}
 */
export async function perform(relay, address, request) {
  try {
    return { result: (await dispatch(relay, address, request)) ?? {} };
  } catch (error) {
    const code = error instanceof Refusal ? error.code : 'browser';
    const { message, fate } = /** @type {Refusal} */ (error);
    return { error: { code, message, ...(fate && { fate }) } };
  }
}

/** @param {string} relay @param {string} address @param {Message} request */
function dispatch(relay, address, request) {
  const { method = '', tab, target, params } = request;
  if (method === 'begin') return beginSession(relay, address, request.session ?? '', params);
  const session = leases.session(relay, request.session);
  const operation = operations.get(method);
  return operation ? operation(session, request) : sendCommand(leases.usable(session, tab), target, method, params);
}
