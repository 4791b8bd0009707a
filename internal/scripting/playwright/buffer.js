// Node's Buffer, as far as scripts use it for bodies, files and pictures.

/** @type {Record<string, string>} */
const ENCODINGS = { 'utf-8': 'utf8', binary: 'latin1', ascii: 'latin1' };

/** @param {string} given */
function encodingNamed(given) {
  const name = ENCODINGS[given.toLowerCase()] ?? given.toLowerCase();
  if (!['utf8', 'base64', 'base64url', 'hex', 'latin1'].includes(name)) throw new TypeError(`Unknown encoding: ${given}`);
  return name;
}

export class Bytes extends Uint8Array {
  toString(encoding = 'utf8', start = 0, end = this.length) {
    const [name, part] = [encodingNamed(encoding), this.subarray(start, end)];
    if (name === 'latin1') return Array.from(part, byte => String.fromCharCode(byte)).join('');
    if (name !== 'base64url') return native.encode(part, name);
    return native.encode(part, 'base64').replaceAll('+', '-').replaceAll('/', '_').replace(/=+$/, '');
  }
  toJSON() {
    return { type: 'Buffer', data: [...this] };
  }
  /** @param {Uint8Array} other */
  equals(other) {
    return native.encode(this, 'base64') === native.encode(other, 'base64');
  }
  readUInt32BE(at = 0) {
    return new DataView(this.buffer, this.byteOffset).getUint32(at);
  }
}

/** @param {any} value @param {string} [encoding] @returns {Bytes} */
export function bytesOf(value, encoding = 'utf8') {
  if (typeof value !== 'string') return new Bytes(value?.type === 'Buffer' ? value.data : value);
  const name = encodingNamed(encoding);
  if (name === 'latin1') return new Bytes(Array.from(value, letter => letter.charCodeAt(0)));
  return new Bytes(native.decode(value, name.replace('url', '')));
}

/** Bytes cross to the relay as base64. @param {string | null | undefined} text */
export const received = text => bytesOf(text ?? '', 'base64');

/** @param {string | Uint8Array} value */
export const sendable = value => native.encode(typeof value === 'string' ? bytesOf(value) : value, 'base64');

/** @param {Uint8Array[]} parts */
export function joined(parts) {
  const whole = new Bytes(parts.reduce((sum, part) => sum + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

export const Buffer = {
  from: bytesOf,
  concat: joined,
  alloc: (/** @type {number} */ size, fill = 0) => new Bytes(size).fill(fill),
  byteLength: (/** @type {unknown} */ value, encoding = 'utf8') => bytesOf(value, encoding).length,
  isBuffer: (/** @type {unknown} */ value) => value instanceof Bytes,
  [Symbol.hasInstance]: (/** @type {unknown} */ value) => value instanceof Bytes,
};
