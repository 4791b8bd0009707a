// What expect() can say of a plain value.

const FITS = Symbol('fits');

/** @param {unknown} value */
export function shown(value) {
  const plain = value instanceof RegExp || value instanceof Error || !['object', 'string'].includes(typeof value);
  return (plain ? String(value) : JSON.stringify(value)).slice(0, 500);
}

/** With `partly`, an object may have more than is expected. @param {any} actual @param {any} expected @returns {boolean} */
export function isEqual(actual, expected, partly = false) {
  if (expected?.[FITS]) return expected[FITS](actual);
  if (Object(actual) !== actual || Object(expected) !== expected) return Object.is(actual, expected);
  if (expected instanceof Date) return actual instanceof Date && actual.getTime() === expected.getTime();
  if (expected instanceof RegExp) return String(actual) === String(expected);
  if (expected instanceof Map) return actual instanceof Map && isEqual([...actual], [...expected]);
  if (expected instanceof Set) return actual instanceof Set && isEqual([...actual], [...expected]);
  if (Array.isArray(actual) !== Array.isArray(expected) || (Array.isArray(actual) && actual.length !== expected.length))
    return false;
  return Object.keys(partly ? expected : { ...actual, ...expected }).every(key => isEqual(actual[key], expected[key], partly));
}

/** @param {string} text @param {string | RegExp} wanted */
const matches = (text, wanted) => (wanted instanceof RegExp ? text.search(wanted) >= 0 : text.includes(wanted));

/** @type {Record<string, (actual: any, wanted: any) => boolean>} */
const LIKE = {
  anything: actual => actual !== null && actual !== undefined,
  any: (actual, type) => LIKE.anything(actual, type) && Object(actual) instanceof type,
  arrayContaining: (actual, items) => Array.isArray(actual) && [...items].every(item => actual.some(one => isEqual(one, item))),
  objectContaining: (actual, part) => Object.keys(part).every(key => isEqual(actual?.[key], part[key])),
  stringContaining: (actual, part) => typeof actual === 'string' && actual.includes(part),
  stringMatching: (actual, pattern) => typeof actual === 'string' && actual.search(pattern) >= 0,
};

/** expect.any() and its kin. */
export const likenesses = Object.fromEntries(
  Object.entries(LIKE).map(([name, fits]) => [
    name,
    (/** @type {unknown} */ wanted) => ({ [name]: wanted, [FITS]: (/** @type {unknown} */ actual) => fits(actual, wanted) }),
  ]),
);

/** @type {Record<string, (actual: any, ...expected: any[]) => unknown>} */
export const valueMatchers = {
  toBe: Object.is,
  toEqual: (actual, expected) => isEqual(actual, expected),
  toMatchObject: (actual, expected) => isEqual(actual, expected, true),
  toBeTruthy: actual => actual,
  toBeFalsy: actual => !actual,
  toBeNull: actual => actual === null,
  toBeNaN: Number.isNaN,
  toBeDefined: actual => actual !== undefined,
  toBeUndefined: actual => actual === undefined,
  toBeInstanceOf: (actual, type) => actual instanceof type,
  toBeGreaterThan: (actual, other) => actual > other,
  toBeGreaterThanOrEqual: (actual, other) => actual >= other,
  toBeLessThan: (actual, other) => actual < other,
  toBeLessThanOrEqual: (actual, other) => actual <= other,
  toBeCloseTo: (actual, other, digits = 2) => Math.abs(actual - other) < 10 ** -digits / 2,
  toContain: (actual, item) => (typeof actual === 'string' ? actual : [...actual]).includes(item),
  toContainEqual: (actual, item) => [...actual].some(one => isEqual(one, item)),
  toHaveLength: (actual, length) => actual.length === length,
  toMatch: matches,
  toHaveProperty(actual, path, ...expected) {
    const keys = Array.isArray(path) ? path : path.split(/[.[\]]+/).filter(Boolean);
    const value = keys.reduce((/** @type {any} */ inner, /** @type {string} */ key) => inner?.[key], actual);
    return expected.length ? isEqual(value, expected[0]) : value !== undefined;
  },
  toThrow(run, wanted = '') {
    try {
      run();
      return false;
    } catch (error) {
      return typeof wanted === 'function' ? error instanceof wanted : matches(String(error), wanted);
    }
  },
};
