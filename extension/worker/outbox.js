// The open sockets, by relay. Everything that sends an event goes through here.
import { leases } from './state.js';

/** @type {Map<string, WebSocket>} */
export const sockets = new Map();

/**
 * Tells a session's relay. An event is dropped while the socket is down; "begin" makes up for that.
 * @param {string} sessionId @param {import('./protocol.js').Message} event
 */
export function emit(sessionId, event) {
  const socket = sockets.get(leases.sessions.get(sessionId)?.relay ?? '');
  socket?.send(JSON.stringify({ session: sessionId, ...event }));
}
