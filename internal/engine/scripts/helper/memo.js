// Answers that are costly to find, and that hold for as long as the page cannot run.

/**
 * Remembers what `compute` gives for each key until the running call returns.
 * @template Key, Value
 * @param {(key: Key) => Value} compute
 * @returns {(key: Key) => Value}
 */
export function perCall(compute) {
  /** @type {Map<Key, Value>} */
  const known = new Map();
  return key => {
    if (!known.size) queueMicrotask(() => known.clear());
    const value = known.get(key) ?? compute(key);
    known.set(key, value);
    return value;
  };
}
