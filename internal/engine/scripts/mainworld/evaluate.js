// Runs in the page's own world: calls the agent's function and turns its result into JSON.

/**
 * @param {unknown} code What the agent's source evaluated to: a function, or already the result.
 * @param {unknown[]} args
 */
export async function evaluateToJSON(code, args) {
  const result = await (typeof code === 'function' ? code(...args) : code);
  /** @type {unknown[]} */
  const ancestors = [];
  /** @this {unknown} @param {string} _ @param {unknown} value */
  function plain(_, value) {
    if (typeof value === 'bigint' || (typeof value === 'number' && !Number.isFinite(value))) return String(value);
    if (typeof value !== 'object' || value === null) return value;
    if (value instanceof Node) return `<${value.nodeName.toLowerCase()}>`;
    if (value instanceof Error || value instanceof RegExp) return String(value);
    if (value === window) return '<window>';
    while (ancestors.length && ancestors[ancestors.length - 1] !== this) ancestors.pop();
    if (ancestors.includes(value)) return '[Circular]';
    const shown = value instanceof Map || value instanceof Set || value instanceof NodeList ? [...value] : value;
    ancestors.push(shown);
    return shown;
  }
  // A page may have replaced JSON; then the browser serialises the value instead.
  if (typeof JSON.stringify !== 'function' || !`${JSON.stringify}`.includes('[native code]')) return { value: result };
  return { json: JSON.stringify(result, plain) };
}
