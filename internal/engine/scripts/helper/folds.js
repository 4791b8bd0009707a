// A fold is one line that stands for a run of items. Its ref opens it, and names no element.
import { Obstacle, shorten } from './dom.js';
import { refForFold } from './refs.js';
import { findNode } from './render.js';

/** @typedef {import('./tree.js').Item} Item */

const MAX_FOLDS = 2000;
const LANDMARKS = /^(banner|navigation|complementary|contentinfo|main|region|form|table|grid|(alert)?dialog|iframe)\b/;
const UNCOUNTED = /^(\/|cell|gridcell|generic|list$|group)/;

/** Each fold's parent, and what tells its items when the page has changed. @type {Map<number, {parent?: Element, keys: Set<unknown>}>} */
const folds = new Map();

/** @param {Item} item */
const keyOf = item => (typeof item === 'string' ? item : item.element);

/** @param {Item[]} items @param {Map<string, number>} counts */
function countRoles(items, counts) {
  for (const item of items) {
    const role = typeof item === 'string' ? 'text' : item.head.replace(/ .*/s, '');
    if (!UNCOUNTED.test(role) && !LANDMARKS.test(role)) counts.set(role, (counts.get(role) ?? 0) + 1);
    if (typeof item !== 'string' && (item.children.length > 1 || role === 'generic' || typeof item.children[0] === 'object'))
      countRoles(item.children, counts);
  }
  return counts;
}

/** @param {Item[]} items @returns {string} */
function firstWords(items) {
  for (const item of items.slice(0, 5)) {
    const words = typeof item === 'string' ? item : (item.head.match(/"(.*)"/)?.[1] ?? firstWords(item.children));
    if (/\p{L}/u.test(words)) return words;
  }
  return '';
}

/** @param {Item[]} items @param {Element | undefined} parent @returns {Item} */
export function fold(items, parent) {
  const places = new Set(items.flatMap(item => (typeof item === 'string' ? [] : (item.head.match(LANDMARKS)?.[0] ?? []))));
  const counts = [...countRoles(items, new Map())].sort((a, b) => b[1] - a[1]).slice(0, 3);
  const holds = counts.map(([role, count]) => `${count} ${role}${count === 1 ? '' : role.endsWith('x') ? 'es' : 's'}`);
  const start = firstWords(items);
  const ref = refForFold();
  folds.set(ref, { parent, keys: new Set(items.map(keyOf)) });
  if (folds.size > MAX_FOLDS) folds.delete(folds.keys().next().value ?? 0);
  const value = [...places, ...holds].join(', ') + (start && `, from ${shorten(start, 24)}`);
  return { element: parent ?? document.documentElement, head: 'folded', ref, value, children: [] };
}

/** @param {number} ref */
export const isFold = ref => folds.has(ref);

/** What a fold holds now: from its first item to its last, with any that came between them. @param {Item[]} tree @param {number} ref */
export function unfold(tree, ref) {
  const { parent, keys } = folds.get(ref) ?? { keys: new Set() };
  const siblings = parent ? (findNode(tree, parent)?.children ?? []) : tree;
  /** A short text, such as a comma, may be among the other siblings too. @param {Item} item */
  const belongs = item => keys.has(keyOf(item));
  const anchors = (/** @type {Item} */ item) => typeof item !== 'string' && belongs(item);
  const test = siblings.some(anchors) ? anchors : belongs;
  let [from, to] = [siblings.findIndex(test), siblings.findLastIndex(test)];
  if (from < 0) throw new Obstacle('what was folded there is gone from the page; take a new snapshot');
  while (from > 0 && belongs(siblings[from - 1])) from--;
  while (to + 1 < siblings.length && belongs(siblings[to + 1])) to++;
  return siblings.slice(from, to + 1);
}
