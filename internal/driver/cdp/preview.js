// Runs in the page's own world: shows logged objects in short, without calling their getters.

/** @param {unknown[]} objects */
export function previewObjects(...objects) {
  const SHOWN = 10;
  /** @param {unknown} value @param {number} depth @returns {string} */
  function show(value, depth) {
    if (typeof value === 'function') return 'function';
    if (typeof value !== 'object' || value === null) return String(value).slice(0, 200);
    const list = Array.isArray(value);
    if (depth > 1) return list ? `Array(${value.length})` : 'Object';
    const keys = Object.keys(value);
    const parts = keys
      .slice(0, SHOWN)
      .map(key => (list ? '' : `${key}: `) + show(Object.getOwnPropertyDescriptor(value, key)?.value, depth + 1));
    if (keys.length > SHOWN) parts.push('…');
    return list ? `[${parts.join(', ')}]` : `{${parts.join(', ')}}`;
  }
  return objects.map(object => show(object, 0));
}
