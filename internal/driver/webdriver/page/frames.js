// Numbers a document's frames, and undoes what entering one does: WebKit gives the focus to each frame that the session enters.

const HUSH_MS = 1000;

/** @typedef {HTMLIFrameElement} Owner */

/** @type {Map<number, {owner: Owner, view: Window, loads: number}>} */
const known = new Map();
let lastNumber = 0;
let hushedUntil = 0;

/** Returns 0 for an element that holds no frame. @param {Element} element */
export function frameNumber(element) {
  const owner = /** @type {Owner} */ (element);
  const view = owner.contentWindow;
  if (!view) return 0;
  for (const [number, frame] of known) if (frame.view === view) return number;
  const frame = { owner, view, loads: 0 };
  owner.addEventListener('load', () => frame.loads++);
  known.set(++lastNumber, frame);
  return lastNumber;
}

/** @param {number} number */
export const frameElement = number => known.get(number)?.owner;

/** Those in shadow roots are listed once the helper has come across them. */
export function listFrames() {
  if (window.length) document.querySelectorAll('iframe, frame, object').forEach(frameNumber);
  for (const [number, { owner, view }] of known) if (owner.contentWindow !== view) known.delete(number);
  return [...known].map(([number, { owner, loads }]) => ({ number, name: owner.name, loads }));
}

/** The indexes that lead from the top window to a frame's. @param {Window} view @returns {number[]} */
function wayTo(view) {
  if (view === view.parent) return [];
  let index = view.parent.length - 1;
  while (index >= 0 && view.parent[index] !== view) index--;
  return [...wayTo(view.parent), index];
}

/** The way to the window that has the focus, as far as this one can see, or null if that is outside it. */
export function wayToFocus() {
  if (window !== top && !document.hasFocus()) return null;
  let [view, focused] = [/** @type {Window} */ (window), document.activeElement];
  while (focused) {
    const { contentWindow, contentDocument, shadowRoot } = /** @type {Owner} */ (focused);
    view = contentWindow ?? view;
    focused = (contentDocument ?? shadowRoot)?.activeElement ?? null;
  }
  if (view === window) hushedUntil = performance.now() + HUSH_MS;
  return wayTo(view);
}

export function endHush() {
  hushedUntil = 0;
}

/** For a frame that the session has just entered. @param {number[]} way */
export function returnFocus(way) {
  const holder = way.reduce((view, index) => view?.[index] ?? null, /** @type {Window | null} */ (top));
  if (holder && holder !== window) holder.focus();
}

/** Keeps the focus's short absence from the page, whose menus would close. @param {Event} event */
export function hush(event) {
  if (performance.now() > hushedUntil) return;
  event.stopImmediatePropagation();
  if (event.type === 'focus') setTimeout(endHush);
}
