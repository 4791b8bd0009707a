// Values on their way between a script and a page. What JSON can carry stays as it is; the rest is tagged.

/** @param {unknown[]} parts */
export const tag = (...parts) => ({ $mcp: parts });

/** It holds for another frame's objects too. @param {object} value */
const classOf = value => Object.prototype.toString.call(value).slice(8, -1);

/** @param {any} value */
function packWhole(value) {
  const name = classOf(value);
  if (name === 'Date') return tag('date', String(value.getTime()));
  if (name === 'RegExp') return tag('regexp', value.source, value.flags);
  if (value instanceof URL) return tag('url', value.href);
  if (name === 'Error' || value instanceof Error) return tag('error', value.name, value.message, value.stack);
  if (ArrayBuffer.isView(value) && name !== 'DataView') return tag('typed', name, Array.from(/** @type {any} */ (value), String));
}

/**
 * @param {unknown} root
 * @param {(value: any) => unknown} special Packs an object that only its own side knows, or else gives undefined.
 */
export function pack(root, special) {
  /** @type {Map<object, number>} */
  const seen = new Map();
  /** @param {any} value @returns {unknown} */
  function visit(value) {
    const type = typeof value;
    if (type === 'bigint') return tag(type, String(value));
    if (Object.is(value, -0)) return tag(type, '-0');
    if (type === 'number') return Number.isFinite(value) ? value : tag(type, String(value));
    if (value === null || type === 'string' || type === 'boolean') return value;
    if (type !== 'object') return tag('undefined');
    const whole = special(value) ?? packWhole(value);
    if (whole !== undefined) return whole;
    if (seen.has(value)) return tag('seen', seen.get(value));
    const listed = ['Array', 'Map', 'Set', 'NodeList'].includes(classOf(value));
    const replaced = !listed && typeof value.toJSON === 'function' ? value.toJSON() : value;
    if (replaced !== value) return visit(replaced);
    seen.set(value, seen.size);
    if (listed) return Array.from(value, visit);
    const entries = Object.keys(value).map(key => [key, visit(value[key])]);
    return Object.hasOwn(value, '$mcp') ? tag('object', entries) : Object.fromEntries(entries);
  }
  return visit(root);
}

/** @type {Record<string, (...parts: any[]) => unknown>} */
const revivers = {
  undefined: () => undefined,
  number: Number,
  bigint: BigInt,
  date: time => new Date(Number(time)),
  regexp: (source, flags) => new RegExp(source, flags),
  url: href => new URL(href),
  error: (name, message, stack) => Object.assign(new Error(message), { name, stack }),
  typed(name, items) {
    if (!/^(Big)?(Int|Uint|Float)\d+(Clamped)?Array$/.test(name)) return items;
    return Reflect.get(globalThis, name).from(items, name.startsWith('Big') ? BigInt : Number);
  },
};

/** @param {unknown} root @param {(id: string) => unknown} [held] Gives the value behind a handle. @returns {any} */
export function unpack(root, held) {
  /** @type {object[]} */
  const seen = [];
  /** @param {object} into @param {[string, unknown][]} entries */
  function fill(into, entries) {
    seen.push(into);
    for (const [key, value] of entries)
      Object.defineProperty(into, key, { value: visit(value), enumerable: true, writable: true, configurable: true });
    return into;
  }
  /** @param {any} value @returns {unknown} */
  function visit(value) {
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) {
      seen.push(value);
      for (let i = 0; i < value.length; i++) value[i] = visit(value[i]);
      return value;
    }
    if (!Object.hasOwn(value, '$mcp')) return fill({}, Object.entries(value));
    const [type, ...parts] = value.$mcp;
    if (type === 'seen') return seen[parts[0]];
    if (type === 'handle') return held?.(parts[0]);
    if (type === 'object') return fill({}, parts[0]);
    return Object.hasOwn(revivers, type) ? revivers[type](...parts) : undefined;
  }
  return visit(root);
}
