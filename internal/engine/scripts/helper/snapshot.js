// Snapshots of this frame: whole, in part, or as the change since the agent last looked.
import { lineage, Obstacle } from './dom.js';
import { contentOrigin } from './frames.js';
import { takeNotices } from './notices.js';
import { takePasswords } from './passwords.js';
import { enterSpace, handleFor, held, numbering, sweep } from './refs.js';
import { findNode, putFirst, writeChanges, writeItems } from './render.js';
import { buildTree, shownFrames } from './tree.js';

/** @typedef {import('./tree.js').Item} Item */

const MAX_ELEMENTS = 200_000;
/** Up to this size every look walks the whole page, and so sees changes that CSS alone made. */
const ALWAYS_WALKED = 4000;

/** What the agent has seen. @type {Item[] | undefined} */
let seen;

/** @param {string} space */
export function adoptNumbering(space) {
  if (enterSpace(space)) seen = undefined;
}

export const hasBeenSeen = () => seen !== undefined;

/**
 * @param {{mode: 'full' | 'diff' | 'peek', nextRef: number, root?: number, depth?: number, origin?: {x: number, y: number}}} request
 *   A peek leaves the baseline of the next diff as it was.
 */
export function snapshot({ mode, nextRef, root, depth, origin }) {
  const size = document.getElementsByTagName('*').length;
  if (size > MAX_ELEMENTS)
    throw new Obstacle(
      `the page has ${size} elements, over the limit of ${MAX_ELEMENTS} for a snapshot; ` +
        'use CSS selectors as targets, and browser_evaluate to read',
    );
  numbering.next = Math.max(numbering.next, nextRef);
  const baseline = mode === 'diff' ? seen : undefined;
  const tree = buildTree(baseline !== undefined && size > ALWAYS_WALKED);
  /** @type {import('./render.js').Sheet} */
  const sheet = { lines: [], frames: new Map(), depth: depth ?? Infinity, origin };
  if (baseline) writeChanges(baseline, tree, sheet, 0);
  else writeItems(root ? within(tree, held(root)) : tree, sheet, 0);
  if (mode !== 'peek') seen = tree;
  if (!root) putFirst(sheet, mode === 'peek' ? [] : takeNotices(!baseline));
  sweep();

  const frames = [...sheet.frames].map(([frame, line]) => ({ frame, line, unchanged: false }));
  // What is inside a frame may have changed although the frame has not.
  for (const frame of baseline ? shownFrames : []) {
    const node = sheet.frames.has(frame) ? undefined : findNode(tree, frame);
    if (!node) continue;
    frames.push({ frame, line: sheet.lines.length, unchanged: true });
    writeItems([node], sheet, 0);
  }
  return {
    text: sheet.lines.join('\n'),
    diff: baseline !== undefined,
    nextRef: numbering.next,
    passwords: takePasswords(),
    frames: frames.map(({ frame, ...place }) => ({
      ...place,
      handle: handleFor(frame),
      origin: origin && contentOrigin(frame, origin),
    })),
  };
}

/** The topmost nodes at or below an element. @param {Item[]} tree @param {Element} element @returns {Item[]} */
function within(tree, element) {
  const ancestors = new Set(lineage(element).slice(1));
  /** @param {Item[]} items @returns {Item[]} */
  const pick = items =>
    items.flatMap(item => {
      if (typeof item === 'string') return [];
      if (ancestors.has(item.element)) return pick(item.children);
      return lineage(item.element).includes(element) ? [item] : [];
    });
  const node = findNode(tree, element);
  if (node) return [node];
  const nodes = pick(tree);
  const text = element instanceof HTMLElement && element.checkVisibility() ? element.innerText.trim() : '';
  if (!nodes.length) return text ? [text] : [];
  return withLooseText(tree, nodes, text);
}

/**
 * A plain container has no node, so its loose text lies among its parent's children.
 * @param {Item[]} items @param {Item[]} nodes @param {string} text @returns {Item[]}
 */
function withLooseText(items, nodes, text) {
  const [first, last] = [items.indexOf(nodes[0]), items.indexOf(nodes[nodes.length - 1])];
  if (first < 0) return items.flatMap(item => (typeof item === 'string' ? [] : withLooseText(item.children, nodes, text)));
  const flat = text.replace(/\s+/g, ' ');
  /** @param {Item | undefined} item */
  const belongs = item => typeof item === 'string' && flat.includes(item);
  let [from, to] = [first, Math.max(first, last)];
  while (belongs(items[from - 1])) from--;
  while (belongs(items[to + 1])) to++;
  return items.slice(from, to + 1);
}
