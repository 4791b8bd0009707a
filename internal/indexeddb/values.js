// Writes the values that JSON cannot carry as Playwright's storage state has them.

const CONSTANTS = { undefined, null: null, NaN, Infinity, '-Infinity': -Infinity, '-0': -0 };

const ARRAYS = {
  i8: Int8Array,
  ui8: Uint8Array,
  ui8c: Uint8ClampedArray,
  i16: Int16Array,
  ui16: Uint16Array,
  i32: Int32Array,
  ui32: Uint32Array,
  f32: Float32Array,
  f64: Float64Array,
  bi64: BigInt64Array,
  bui64: BigUint64Array,
};

/** @param {Uint8Array} bytes */
const toBase64 = bytes => btoa(Array.from(bytes, byte => String.fromCharCode(byte)).join(''));

/** @param {string} text */
const fromBase64 = text => Uint8Array.from(atob(text), letter => letter.charCodeAt(0)).buffer;

/** @param {any} value */
const isRecord = value => Object.getPrototypeOf(value) === Object.prototype;

/** Whether a value comes back from JSON as it was. @param {any} value @param {Set<object>} [seen] @returns {boolean} */
export function isPlain(value, seen = new Set()) {
  if (typeof value === 'number') return Number.isFinite(value) && !Object.is(value, -0);
  if (value === null || typeof value !== 'object') return value !== undefined && typeof value !== 'bigint';
  if (seen.has(value) || !(Array.isArray(value) || isRecord(value))) return false;
  seen.add(value);
  return (Array.isArray(value) ? [...value] : Object.values(value)).every(inner => isPlain(inner, seen));
}

/** Throws for what the format has no place for, such as a Blob. @param {any} value @param {Map<object, number>} [ids] @returns {any} */
export function encode(value, ids = new Map()) {
  for (const [v, constant] of Object.entries(CONSTANTS)) if (Object.is(value, constant)) return { v };
  if (typeof value === 'bigint') return { bi: String(value) };
  if (typeof value !== 'object') return value;
  if (value instanceof Date) return { d: value.toJSON() };
  if (value instanceof RegExp) return { r: { p: value.source, f: value.flags } };
  if (value instanceof Error) return { e: { n: value.name, m: value.message, s: value.stack } };
  if (value instanceof ArrayBuffer) return { ab: { b: toBase64(new Uint8Array(value)) } };
  for (const [k, kind] of Object.entries(ARRAYS))
    if (value instanceof kind)
      return { ta: { b: toBase64(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)), k } };
  if (ids.has(value)) return { ref: ids.get(value) };
  const id = ids.set(value, ids.size + 1).size;
  /** @param {unknown} part */
  const inner = part => encode(part, ids);
  if (Array.isArray(value)) return { a: Array.from(value, inner), id };
  if (value instanceof Set) return { s: Array.from(value, inner), id };
  if (value instanceof Map) return { m: Array.from(value, ([k, v]) => ({ k: inner(k), v: inner(v) })), id };
  if (isRecord(value)) return { o: Object.entries(value).map(([k, v]) => ({ k, v: inner(v) })), id };
  throw new Error(`it holds a ${value.constructor.name}, which the format has no place for`);
}

/** Playwright 1.66 writes a container as a list that starts with its kind. @param {any[]} list @param {number} id */
function spelledOut([kind, ...items], id) {
  const pairs = items.flatMap((k, index) => (index % 2 ? [] : [{ k, v: items[index + 1] }]));
  return { [kind]: kind === 'o' || kind === 'm' ? pairs : items, id };
}

/** @param {any} code @param {Map<number, any>} [made] @returns {any} */
export function decode(code, made = new Map()) {
  if (code === null || typeof code !== 'object') return code;
  if (Array.isArray(code)) return decode(spelledOut(code, made.size + 1), made);
  if ('ref' in code) return made.get(code.ref);
  if ('v' in code) return CONSTANTS[/** @type {keyof typeof CONSTANTS} */ (code.v)];
  if ('bi' in code) return BigInt(code.bi);
  if ('d' in code) return new Date(code.d ?? NaN);
  if ('r' in code) return new RegExp(code.r.p, code.r.f);
  if ('e' in code) return Object.assign(new Error(code.e.m), { name: code.e.n, stack: code.e.s });
  if ('ab' in code) return fromBase64(code.ab.b);
  if ('ta' in code) return new ARRAYS[/** @type {keyof typeof ARRAYS} */ (code.ta.k)](fromBase64(code.ta.b));
  if (!(code.a ?? code.s ?? code.m ?? code.o)) throw new Error('a value in the file is of an unknown form');
  /** @type {any} */
  const value = code.a ? [] : code.s ? new Set() : code.m ? new Map() : {};
  made.set(code.id, value);
  for (const item of code.a ?? []) value.push(decode(item, made));
  for (const item of code.s ?? []) value.add(decode(item, made));
  for (const { k, v } of code.m ?? []) value.set(decode(k, made), decode(v, made));
  for (const { k, v } of code.o ?? [])
    Object.defineProperty(value, k, { value: decode(v, made), enumerable: true, writable: true, configurable: true });
  return value;
}
