// One WebSocket per relay: dialling, the handshake, and redialling until the relay is known to be gone.
import { perform } from './operations.js';
import { sockets } from './outbox.js';
import { dismissQuestion } from './prompts.js';
import { prove, Refusal, VERSION } from './protocol.js';
import { endSession } from './sessions.js';
import { lasting, leases, profile } from './state.js';
import { paceWatchdog } from './watchdog.js';

/** @typedef {import('./protocol.js').Address} Address */

const HANDSHAKE_MS = 5000;
const PAIRED_POLL_MS = 1000;
const PAIRED_GRACE_MS = 3000;

/** The addresses being served, each with its socket once it has one. @type {Map<string, WebSocket | undefined>} */
const served = new Map();
/** Why the last handshake failed, for the popup. */
export let lastRefusal = '';

/** Follows the native host's list of live relays. @param {Address[]} relays */
export function followRelays(relays) {
  for (const address of relays) if (!served.has(address.id)) serveLocal(address);
  const known = new Set([...relays, ...lasting.pairings].map(address => address.id));
  endSessions(session => !known.has(session.address) && !served.has(session.address));
}

export function followPairings() {
  for (const address of lasting.pairings) if (!served.has(address.id)) servePaired(address.id);
  for (const [id, socket] of served)
    if (id.startsWith('paired-') && !lasting.pairings.some(address => address.id === id)) socket?.close();
}

/** A local relay listens for as long as it has sessions, so one failed dial means that it is gone. @param {Address} address */
async function serveLocal(address) {
  while ((await converse(address)) && (await isListening(address.port)));
  served.delete(address.id);
  await endSessions(session => session.address === address.id);
}

/** A paired relay cannot announce itself, and its tunnel may blink. @param {string} id */
async function servePaired(id) {
  const current = () => lasting.pairings.find(address => address.id === id);
  served.set(id, undefined);
  let lastSeen = Date.now();
  for (let address = current(); address; address = current()) {
    if ((await isListening(address.port)) && (await converse(address))) lastSeen = Date.now();
    else await new Promise(resolve => setTimeout(resolve, PAIRED_POLL_MS));
    if (Date.now() - lastSeen > PAIRED_GRACE_MS) await endSessions(session => session.address === id);
  }
  served.delete(id);
  await endSessions(session => session.address === id);
}

/**
 * After a failed dial the browser slows WebSockets down, and puts an error on the extension's card. A failed fetch does neither.
 * @param {number} port
 */
function isListening(port) {
  return fetch(`http://127.0.0.1:${port}/`, { signal: AbortSignal.timeout(HANDSHAKE_MS) }).then(
    () => true,
    () => false,
  );
}

/** @param {(session: import('./leases.js').Session) => boolean} matches */
function endSessions(matches) {
  return Promise.all([...leases.sessions.values()].filter(matches).map(endSession));
}

/** Serves one socket until it closes, and says whether the relay proved itself. @param {Address} address */
async function converse(address) {
  const socket = new WebSocket(`ws://127.0.0.1:${address.port}/`);
  served.set(address.id, socket);
  const closed = closing(socket);
  const handshake = await shakeHands(socket, address.secret).catch(error => {
    if (error instanceof Refusal) lastRefusal = error.message;
  });
  if (!handshake) {
    socket.close();
    return false;
  }
  lastRefusal = '';
  const { relay, proof } = handshake;
  const rival = sockets.get(relay);
  if (rival) {
    // One relay can be both paired and local. It keeps only the newest socket, so the two would oust each other for ever.
    socket.close();
    await closing(rival);
    return true;
  }
  socket.send(JSON.stringify({ proof, profile }));
  sockets.set(relay, socket);
  paceWatchdog();
  socket.onmessage = async ({ data }) => {
    const request = JSON.parse(data);
    socket.send(JSON.stringify({ id: request.id, ...(await perform(relay, address.id, request)) }));
  };
  endSessions(session => session.address === address.id && session.relay !== relay);
  await closed;
  sockets.delete(relay);
  paceWatchdog();
  for (const session of leases.sessions.values()) if (session.relay === relay) dismissQuestion(session);
  return true;
}

/** @param {WebSocket} socket */
const closing = socket => new Promise(resolve => socket.addEventListener('close', resolve));

/**
 * Has the relay prove itself.
 * @param {WebSocket} socket @param {string} secret
 * @returns {Promise<{relay: string, proof: string}>} the relay's id, and the proof that completes the handshake
 */
async function shakeHands(socket, secret) {
  const nonce = crypto.randomUUID();
  const challenge = await new Promise((resolve, reject) => {
    socket.onopen = () => socket.send(JSON.stringify({ version: VERSION, nonce }));
    socket.onmessage = ({ data }) => resolve(data);
    socket.onclose = reject;
    setTimeout(reject, HANDSHAKE_MS);
  }).then(JSON.parse);
  if (challenge.error) throw new Refusal('version', String(challenge.error.message));
  if (challenge.proof !== (await prove(secret, 'relay', nonce, challenge.nonce)))
    throw new Refusal('forbidden', 'A relay did not know the secret. If it is paired, pair it again.');
  return { relay: challenge.relay, proof: await prove(secret, 'extension', nonce, challenge.nonce) };
}
