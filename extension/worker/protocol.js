// The extension's half of the wire contract in docs/protocol.md.

export const VERSION = 1;
export const HOST_NAME = 'io.github.mcp_extension';

/**
 * @typedef {'version'|'not_leased'|'forbidden'|'stopped'|'paused'|'restricted'|'detached'|'browser'} Code
 * @typedef {'unsent'|'taken'} Fate Whether a command that a detach cut off had reached the browser.
 * @typedef {{id?: number, method?: string, session?: string, tab?: number, target?: string, params?: any,
 *   result?: any, error?: {code: Code, message: string, fate?: Fate}}} Message
 * @typedef {{id: string, port: number, secret: string}} Address
 */

/** A refusal with a stable code. */
export class Refusal extends Error {
  /** @param {Code} code @param {string} message @param {Fate} [fate] */
  constructor(code, message, fate) {
    super(message);
    this.code = code;
    this.fate = fate;
  }
}

/**
 * Shows knowledge of the secret without revealing it.
 * @param {string} secret @param {'relay'|'extension'} role @param {string} extensionNonce @param {string} relayNonce
 */
export async function prove(secret, role, extensionNonce, relayNonce) {
  const encoder = new TextEncoder();
  const algorithm = { name: 'HMAC', hash: 'SHA-256' };
  const key = await crypto.subtle.importKey('raw', encoder.encode(secret), algorithm, false, ['sign']);
  const mac = await crypto.subtle.sign('HMAC', key, encoder.encode(`${role}\n${extensionNonce}\n${relayNonce}`));
  return Array.from(new Uint8Array(mac), byte => byte.toString(16).padStart(2, '0')).join('');
}

/**
 * Reads the code that `mcp-extension pair` prints.
 * @param {string} code
 * @returns {Address}
 */
export function parsePairingCode(code) {
  const [, port, secret] =
    code
      .replace(/\s/g, '')
      .toUpperCase()
      .match(/^(\d{1,5})-([A-Z2-7]{26})$/) ?? [];
  if (!secret || Number(port) < 1 || Number(port) > 65535)
    throw new Error('That is not a pairing code. Run “mcp-extension pair” and paste the whole code.');
  return { id: `paired-${port}`, port: Number(port), secret };
}
