// Keeps a page's large WebSocket frames and server-sent events off the connection to the relay.

/** It is over what a relay keeps, so that the relay sees the need to mark the cut. */
const LONGEST = 20_000;

/** Cuts the message of an event, if it has one, in place. @param {string} method @param {any} params */
export function cutMessage(method, params) {
  const isFrame = method === 'Network.webSocketFrameSent' || method === 'Network.webSocketFrameReceived';
  if (!isFrame && method !== 'Network.eventSourceMessageReceived') return;
  const [holder, key] = isFrame ? [params.response, 'payloadData'] : [params, 'data'];
  if (holder[key].length <= LONGEST) return;
  params.uncutLength = holder[key].replace(/==?$/, '').length;
  holder[key] = holder[key].slice(0, LONGEST).toWellFormed();
}
