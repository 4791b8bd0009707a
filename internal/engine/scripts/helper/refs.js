// Refs, which the agent holds, and handles, which the relay holds. Neither keeps an element alive.
import { Obstacle } from './dom.js';
import { nameOf } from './names.js';
import { roleOf } from './roles.js';

/** @typedef {{ref: number, role: string, name: string}} Identity */

/** The relay owns the numbering, so that no number is used twice in any tab or frame. */
export const numbering = { space: '', next: 0 };
/** @type {WeakMap<Element, Identity>} */
let identities = new WeakMap();
/** @type {Map<number, WeakRef<Element>>} */
const byRef = new Map();
/** @type {WeakMap<Element, number>} */
const handles = new WeakMap();
/** @type {Map<number, WeakRef<Element>>} */
const byHandle = new Map();
let lastHandle = 0;
let sweepAt = 1000;

/** Starts over if another client's numbers were in use here, and says so. @param {string} space */
export function enterSpace(space) {
  if (space === numbering.space) return false;
  numbering.space = space;
  identities = new WeakMap();
  byRef.clear();
  return true;
}

/**
 * An element keeps its ref for as long as it keeps its role and name.
 * @param {Element} element
 * @param {string} role
 * @param {string} name
 */
export function refFor(element, role, name) {
  const known = identities.get(element);
  if (known?.role === role && known.name === name) return known.ref;
  if (known) byRef.delete(known.ref);
  const ref = numbering.next++;
  identities.set(element, { ref, role, name });
  byRef.set(ref, new WeakRef(element));
  return ref;
}

/** @param {number} ref */
export function elementByRef(ref) {
  const element = byRef.get(ref)?.deref();
  const known = element?.isConnected && identities.get(element);
  if (!known) return undefined;
  const role = roleOf(element);
  return role === known.role && identifyingName(element, role) === known.name ? element : undefined;
}

/** The text of a row or a cell is its content, not its identity. @param {Element} element @param {string} role */
export const identifyingName = (element, role) => nameOf(element, role === 'row' || role === 'cell' ? '' : role);

/** @param {Element} element */
export function handleFor(element) {
  const handle = handles.get(element) ?? ++lastHandle;
  handles.set(element, handle);
  byHandle.set(handle, new WeakRef(element));
  return handle;
}

/** @param {number} handle */
export function held(handle) {
  const element = byHandle.get(handle)?.deref();
  if (!element?.isConnected) throw new Obstacle('it was removed from the page', true);
  return element;
}

/** Drops the entries of collected elements, rarely enough to cost a constant amount for each. */
export function sweep() {
  if (byRef.size + byHandle.size < sweepAt) return;
  for (const table of [byRef, byHandle]) for (const [key, weak] of table) if (!weak.deref()) table.delete(key);
  sweepAt = 1000 + 2 * (byRef.size + byHandle.size);
}
