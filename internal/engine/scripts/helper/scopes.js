// Narrower views of a tree: what is in the viewport, the open dialog, the controls.
import { boxesOf, isFrame, Obstacle } from './dom.js';
import { WIDGET_ROLES } from './roles.js';

/** @typedef {import('./tree.js').Item} Item */

/** @param {Element} element */
function isInViewport(element) {
  const boxes = boxesOf(element.closest('select') ?? element);
  return boxes.some(box => box.bottom > 0 && box.right > 0 && box.top < innerHeight && box.left < innerWidth);
}

/** Loose text has no element, so it goes with its neighbours. @param {Item[]} items @returns {Item[]} */
export function inViewport(items, parentShows = true) {
  const nodes = items.map(item => {
    if (typeof item === 'string') return undefined;
    const shows = isInViewport(item.element);
    const children = inViewport(item.children, shows); // A fixed child may be in view though its parent is not.
    return shows || children.length ? { ...item, children } : undefined;
  });
  const allText = items.every(item => typeof item === 'string');
  return items.flatMap((item, at) =>
    typeof item !== 'string' ? (nodes[at] ?? []) : parentShows && (allText || nodes[at - 1] || nodes[at + 1]) ? item : [],
  );
}

/** @param {Item[]} items @returns {Item[]} */
const dialogsIn = items =>
  items.flatMap(item => (typeof item === 'string' ? [] : /^(alert)?dialog\b/.test(item.head) ? item : dialogsIn(item.children)));

/** @param {Item[]} tree */
export function openDialogs(tree) {
  const dialogs = dialogsIn(tree);
  if (!dialogs.length) throw new Obstacle('the page shows no dialog; take a snapshot of the page, or of the viewport');
  return dialogs;
}

/** With the headings, dialogs and frames that tell where each is. @param {Item[]} items @returns {Item[]} */
export const controlsIn = items =>
  items.flatMap(item => {
    if (typeof item === 'string') return [];
    const role = item.head.replace(/ .*/s, '');
    if (WIDGET_ROLES.has(role) || role === 'heading' || item.head.includes(' [clickable]') || isFrame(item.element)) return item;
    return /dialog$/.test(role) ? { ...item, children: controlsIn(item.children) } : controlsIn(item.children);
  });
