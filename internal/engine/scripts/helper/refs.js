// Refs, which the agent holds, and handles, which the relay holds. Neither keeps an element alive.
import { Obstacle } from './dom.js';
import { nameOf } from './names.js';
import { roleOf } from './roles.js';
import { isStandIn } from './standins.js';

/** @typedef {{ref: number, role: string, name: string, text: string}} Identity */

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
 * The field that keys last went into, unless the last was an Enter, after which a page may reuse it for the next question.
 * @type {unknown}
 */
let typedInto;

/** @param {Event} event */
function noteTyping(event) {
  const [field] = event.composedPath();
  const sends = event instanceof KeyboardEvent && event.key === 'Enter' && !(field instanceof HTMLTextAreaElement);
  if (event.isTrusted) typedInto = sends || event.type === 'pointerdown' ? undefined : field;
}
for (const type of ['keydown', 'beforeinput', 'pointerdown'])
  addEventListener(type, noteTyping, { capture: true, passive: true });

/**
 * A field's label may follow what is typed, or the caret; any other new name makes it another thing.
 * @param {Element} element
 * @param {string} role
 * @param {string} name
 */
function recognise(element, role, name) {
  const known = identities.get(element);
  if (known?.role !== role || known.text !== textOfCell(element, role)) return undefined;
  if (known.name !== name && /box$/.test(role) && role !== 'checkbox' && (element === typedInto || isStandIn(element)))
    known.name = name;
  return known.name === name ? known : undefined;
}

/** An element keeps its ref for as long as it keeps its role and name. @param {Element} element */
export function refFor(element, role = roleOf(element), name = identifyingName(element, role)) {
  const known = recognise(element, role, name);
  if (known) return known.ref;
  byRef.delete(identities.get(element)?.ref ?? 0);
  const ref = numbering.next++;
  identities.set(element, { ref, role, name, text: textOfCell(element, role) });
  byRef.set(ref, new WeakRef(element));
  return ref;
}

export const refForFold = () => numbering.next++;

/** @param {number} ref */
export function elementByRef(ref) {
  const element = byRef.get(ref)?.deref();
  if (!element?.isConnected) return undefined;
  const role = roleOf(element);
  return recognise(element, role, identifyingName(element, role)) && element;
}

/** A calendar reuses its cells for the next month. @param {Element} element @param {string} role */
const textOfCell = (element, role) =>
  role === 'cell' && !(/** @type {HTMLElement} */ (element).isContentEditable) ? element.textContent : '';

/** The text of a row or a cell is shown as its content, not as its name. @param {Element} element @param {string} role */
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
