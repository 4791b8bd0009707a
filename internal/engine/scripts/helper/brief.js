// A brief keeps what an agent most likely wants of a long page, and folds the rest.
import { fold } from './folds.js';
import { ownLength } from './render.js';
import { labelsNext } from './scopes.js';

/**
 * @typedef {import('./tree.js').Item} Item
 * @typedef {object} Part An item in its place.
 * @property {Item} item
 * @property {string} role
 * @property {Part | undefined} parent
 * @property {Part | undefined} previous
 * @property {Part[]} children
 * @property {number} own Bytes of its line.
 * @property {number} size Bytes with all below it.
 * @property {boolean} repeats It is, or is in, one of a long run of like rows, past the first few.
 * @property {boolean} labels It tells what the field after it is for.
 * @property {'' | 'line' | 'whole'} kept
 */

/** A part this small is kept whole or not at all. */
const UNIT_BYTES = 400;
const FOLD_BYTES = 60;
const ROWS_SHOWN = 5;
const LONG_RUN = 12;
const ROWS = /^(row|listitem|article|option|treeitem|link)$/;
const FIELDS = /^(searchbox|textbox|combobox|spinbutton|checkbox|radio|switch|slider|tab|iframe)$/;
const AROUND = /^(banner|navigation|complementary|contentinfo|search)$/;

/** @param {Item[]} items @param {Part | undefined} parent @param {number} level @param {Part[]} all In the order of the page. */
function measure(items, parent, level, all) {
  const roles = items.map(item => (typeof item === 'string' ? 'text' : item.head.replace(/ .*/s, '')));
  const runs = Map.groupBy(roles.keys(), at => roles[at]);
  /** @type {Part[]} */
  const parts = [];
  const isProse = runs.has('text');
  for (const [at, item] of items.entries()) {
    const [role, own] = [roles[at], 2 * level + ownLength(item)];
    const run = runs.get(role) ?? [];
    const repeats = Boolean(parent?.repeats) || (ROWS.test(role) && run.length >= LONG_RUN && !isProse && at >= run[ROWS_SHOWN]);
    const labels = labelsNext(item, items[at + 1]);
    /** @type {Part} */
    const part = { item, role, parent, previous: parts.at(-1), children: [], own, size: own, repeats, labels, kept: '' };
    all.push(part);
    if (typeof item !== 'string' && (item.value || item.children.length > 1 || typeof item.children[0] === 'object'))
      part.children = measure(item.children, part, level + 1, all);
    for (const child of part.children) part.size += child.size;
    parts.push(part);
  }
  return parts;
}

/** @param {Part | undefined} part @param {(part: Part) => boolean} test @returns {boolean} */
const within = (part, test) => part !== undefined && (test(part) || within(part.parent, test));

/** @param {Part} part */
const isSmall = part => part.size <= UNIT_BYTES || !part.children.length;

/** @param {Part} part @returns {number} */
const costOfLine = part =>
  part.kept ? 0 : part.own + (part.previous?.kept ? 0 : FOLD_BYTES) + (part.parent ? costOfLine(part.parent) : 0);

/** Keeps parts, in order, while they fit. Returns what that cost. @param {Part[]} parts @param {number} room */
function keep(parts, room) {
  let [spent, misses] = [0, 0];
  for (const part of parts) {
    if (within(part, around => around.kept === 'whole')) continue;
    const cost = costOfLine(part) + (isSmall(part) ? part.size - part.own : 0);
    if (spent + cost > room) {
      if (++misses > 1 || cost <= 2 * UNIT_BYTES) break; // One long text need not end the rest.
      continue;
    }
    spent += cost;
    part.kept = isSmall(part) ? 'whole' : 'line';
    for (let around = part.parent; around; around = around.parent) around.kept = 'line';
  }
  return spent;
}

/** The first rows of a long table show what its columns are. @param {Part} part */
const startsLongTable = part => within(part, ({ role, parent }) => role === 'row' && Boolean(parent?.children.at(-1)?.repeats));

/** @param {Part[]} all @param {number} budget */
function choose(all, budget) {
  const likely = all.filter(part => !part.repeats);
  const heads = (/** @type {Part} */ part) => (typeof part.item === 'string' ? '' : part.item.head);
  const main = all.find(part => part.role === 'main');
  const inMain = likely.filter(
    part => (!main || within(part, around => around === main)) && !within(part, ({ role }) => AROUND.test(role)),
  );
  const title = inMain.findIndex(part => /^heading.*\[level=1\]/.test(heads(part)));
  const content = inMain.slice(main ? 0 : Math.max(title, 0));
  const fields = likely.filter(part => part.labels || FIELDS.test(part.role));
  const forms = new Set(fields.map(part => (typeof part.item === 'string' ? null : part.item.element.closest('form'))));
  const buttons = likely.filter(part => part.role === 'button');
  const submits = buttons.filter(
    ({ item }) => typeof item !== 'string' && item.element.closest('form') && forms.has(item.element.closest('form')),
  );
  const headings = likely.filter(part => part.role === 'heading');
  const level = (/** @type {Part} */ part) => Number(heads(part).match(/\[level=(\d)/)?.[1]);

  let room = budget;
  for (const [parts, share] of /** @type {[Part[], number][]} */ ([
    [all.filter(part => within(part, ({ role }) => /^(alert)?dialog$|^alert$/.test(role))), 0.6],
    [fields.filter(part => part.role === 'searchbox'), 0.1],
    [content, 0.25],
    [fields, 0.25],
    [submits, 0.1],
    [inMain.filter(startsLongTable), 0.25],
    [all.filter(part => /^(link|button) "(next|older|(load|show) more)\b/i.test(heads(part))).slice(0, 2), 0.05],
    [headings.sort((a, b) => level(a) - level(b)), 0.5],
    [likely.filter(part => part.role === 'link' && within(part, ({ role }) => role === 'navigation')), 0.1],
    [buttons, 0.1],
    [fields, 1],
    [content, 0.15],
  ]))
    room -= keep(parts, Math.min(room, share * budget));
}

/** @param {Part[]} parts @param {Element | undefined} parent @returns {Item[]} */
function folded(parts, parent) {
  /** @type {Item[]} */
  const items = [];
  /** @type {Part[]} */
  let run = [];
  const endRun = () => {
    const [hidden, size] = [run.map(part => part.item), run.reduce((sum, part) => sum + part.size, 0)];
    items.push(...(size > 1.5 * FOLD_BYTES ? [fold(hidden, parent)] : hidden));
    run = [];
  };
  for (const part of parts) {
    const { item, kept, children } = part;
    if (!kept) {
      run.push(part);
      continue;
    }
    endRun();
    items.push(kept === 'whole' || typeof item === 'string' ? item : { ...item, children: folded(children, item.element) });
  }
  endRun();
  return items;
}

/** The tree itself if it fits in so many bytes, and else a brief of it. @param {Item[]} tree @param {number} budget */
export function brief(tree, budget) {
  for (let aim = 0.85 * budget; ; aim *= 0.8) {
    /** @type {Part[]} */
    const all = [];
    const top = measure(tree, undefined, 0, all);
    if (top.reduce((sum, part) => sum + part.size, 0) <= budget) return tree;
    choose(all, aim);
    const items = folded(top, undefined);
    if (aim < FOLD_BYTES || measure(items, undefined, 0, []).reduce((sum, part) => sum + part.size, 0) <= budget) return items;
  }
}
