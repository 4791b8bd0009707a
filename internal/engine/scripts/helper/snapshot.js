// Snapshots of this frame: whole, in part, or as the change since the agent last looked.
import { brief } from './brief.js';
import { lineage, Obstacle } from './dom.js';
import { unfold } from './folds.js';
import { contentOrigin } from './frames.js';
import { takeNotices } from './notices.js';
import { takePasswords } from './passwords.js';
import { enterSpace, handleFor, held, numbering, sweep } from './refs.js';
import { findNode, putFirst, writeChanges, writeItems } from './render.js';
import { controlsIn, inViewport, openDialogs } from './scopes.js';
import { veilOn } from './sight.js';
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
 * @typedef {object} Request
 * @property {'full' | 'diff' | 'peek'} mode A peek leaves the baseline of the next diff as it was.
 * @property {number} nextRef
 * @property {number} [root] The handle of the element to show, or
 * @property {number} [fold] the ref of the fold to open.
 * @property {'viewport' | 'dialog'} [scope]
 * @property {boolean} [controlsOnly]
 * @property {number} [budget] The bytes above which a new page is folded.
 * @property {number} [depth]
 * @property {{x: number, y: number}} [origin]
 */

/** @param {Item[]} tree @param {Request} request */
function partWanted(tree, { root, fold, scope, controlsOnly, budget }) {
  let items = fold ? unfold(tree, fold) : root ? within(tree, held(root)) : tree;
  if (scope) items = scope === 'dialog' ? openDialogs(items) : inViewport(items);
  if (controlsOnly) items = controlsIn(items);
  return budget ? brief(items, budget) : items;
}

/**
 * An application that draws its next page in the same document has changed most of it.
 * @param {string[]} lines
 * @param {Item[]} tree
 * @param {number} budget
 */
function isNewPage(lines, tree, budget) {
  if (lines.join('').length <= budget) return false;
  /** @type {import('./render.js').Sheet} */
  const whole = { lines: [], frames: new Map(), depth: Infinity };
  writeItems(tree, whole, 0);
  return lines.length > whole.lines.length / 2;
}

/** @param {Request} request */
export function snapshot(request) {
  const { mode, nextRef, root, budget, depth, origin } = request;
  const size = document.getElementsByTagName('*').length;
  if (size > MAX_ELEMENTS)
    throw new Obstacle(
      `the page has ${size} elements, over the limit of ${MAX_ELEMENTS} for a snapshot; ` +
        'use CSS selectors as targets, and browser_evaluate to read',
    );
  numbering.next = Math.max(numbering.next, nextRef);
  let baseline = mode === 'diff' ? seen : undefined;
  const tree = buildTree(baseline !== undefined && size > ALWAYS_WALKED);
  /** @type {import('./render.js').Sheet} */
  const sheet = { lines: [], frames: new Map(), depth: Infinity, origin };
  if (baseline) writeChanges(baseline, tree, sheet, 0);
  if (baseline && budget && isNewPage(sheet.lines, tree, budget))
    [baseline, sheet.lines, sheet.frames] = [undefined, [], new Map()];
  if (!baseline) {
    const items = partWanted(tree, request);
    // Depth counts from below the top, which is the only item, or else the unnamed box around them all.
    if (depth) sheet.depth = items.length === 1 ? depth + 1 : depth;
    writeItems(items, sheet, 0);
  }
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
  const text = element instanceof HTMLElement && element.checkVisibility() && !veilOn(element) ? element.innerText.trim() : '';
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
