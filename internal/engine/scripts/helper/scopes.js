// Narrower views of a tree: what is in the viewport, the open dialog, the controls.
import { onlyText } from './describe.js';
import { boxesOf, isFrame, Obstacle } from './dom.js';
import { WIDGET_ROLES } from './roles.js';

/** @typedef {import('./tree.js').Item} Item */

const MAX_LABEL = 100;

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

/** @param {Item | undefined} item @returns {boolean} */
const startsWithUnnamedField = item =>
  typeof item === 'object' &&
  (/^(textbox|searchbox|combobox|listbox|spinbutton|slider)( \[|$)/.test(item.head) ||
    (/^(cell|definition)$/.test(item.head) && startsWithUnnamedField(item.children[0])));

/** Many forms tell what a field is for only by the words before it. @param {Item} item @param {Item | undefined} next */
export function labelsNext(item, next) {
  if (!startsWithUnnamedField(next)) return false;
  const words = typeof item === 'string' ? item : onlyText(item.children) && item.head + item.children.join('');
  return words !== false && words.length <= MAX_LABEL;
}

/** With the headings, labels, dialogs and frames that tell where each is. @param {Item[]} items @returns {Item[]} */
export const controlsIn = items =>
  items.flatMap((item, at) => {
    if (labelsNext(item, items[at + 1])) return item;
    if (typeof item === 'string') return [];
    const role = item.head.replace(/ .*/s, '');
    if (WIDGET_ROLES.has(role) || role === 'heading' || item.head.includes(' [clickable]') || isFrame(item.element)) return item;
    return /dialog$/.test(role) ? { ...item, children: controlsIn(item.children) } : controlsIn(item.children);
  });
