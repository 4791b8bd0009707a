// Writes a tree, or the difference between two, as YAML lines. Nothing from the page can leave its line.
import { isFrame, shorten } from './dom.js';

/**
 * @typedef {import('./tree.js').Item} Item
 * @typedef {import('./tree.js').TreeNode} TreeNode
 * @typedef {{lines: string[], frames: Map<Element, number>, depth: number, hasDialog?: boolean, origin?: {x: number, y: number}}} Sheet
 *   `frames` says on which line each frame was written; with `origin`, lines carry boxes.
 */

const REMOVALS_NAMED = 5;
/** A dialog further down than this many lines might miss the first reply. */
const EARLY_LINES = 150;

/** @param {string} text */
export const quote = text =>
  /^[\w .,-]*$/.test(text)
    ? `"${text}"`
    : JSON.stringify(text).replace(
        /[\u007f-\u009f\u2028\u2029]|\[(?=ref=)/g,
        mark => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`,
      );

/** @param {string} text */
const scalar = text => (/^[\s\-?:,[\]{}#&*!|>'"%@`]|[\p{Cc}\u2028\u2029]|: | #|[:\s]$|\[ref=/u.test(text) ? quote(text) : text);

/** A node's own line, with its value or its only text. @param {TreeNode} node @param {Sheet['origin']} [origin] */
function lineOf({ element, head, ref, value, children }, origin) {
  let line = ref ? `- ${head} [ref=e${ref}]` : `- ${head}`;
  if (origin && !head.startsWith('/')) {
    const { x, y, width, height } = element.getBoundingClientRect();
    line += ` [box=${[x + origin.x, y + origin.y, width, height].map(Math.round)}]`;
  }
  if (!children.length) return value ? `${line}: ${scalar(value)}` : line;
  return !value && children.length === 1 && typeof children[0] === 'string' ? `${line}: ${scalar(children[0])}` : `${line}:`;
}

const encoder = new TextEncoder();

/** The bytes of an item's own line. @param {Item} item */
export function ownLength(item) {
  const line = typeof item === 'string' ? `- text: ${scalar(item)}` : lineOf(item) + (item.children.length ? item.value : '');
  return 1 + (/[^ -~]/.test(line) ? encoder.encode(line).length : line.length);
}

/** The items that go on lines below a node's own. @param {TreeNode} node @returns {Item[]} */
function below({ value, children }) {
  if (value) return children.length ? [value, ...children] : children;
  return children.length === 1 && typeof children[0] === 'string' ? [] : children;
}

/** @param {Item[]} items @param {Sheet} sheet @param {number} level */
export function writeItems(items, sheet, level) {
  const indent = '  '.repeat(level);
  for (const item of items) {
    if (typeof item === 'string') {
      sheet.lines.push(`${indent}- text: ${scalar(item)}`);
      continue;
    }
    const line = indent + lineOf(item, sheet.origin);
    if (item.ref && isFrame(item.element)) sheet.frames.set(item.element, sheet.lines.length);
    if (level + 1 >= sheet.depth) {
      sheet.lines.push(line.endsWith(':') ? `${line} …` : line);
      continue;
    }
    sheet.hasDialog ||= /^(alert)?dialog/.test(item.head);
    sheet.lines.push(line);
    writeItems(below(item), sheet, level + 1);
  }
}

/** Starts a sheet with some lines, and then with the dialogs that are far down in it. @param {Sheet} sheet @param {string[]} heading */
export function putFirst(sheet, heading) {
  const { lines, frames, hasDialog } = sheet;
  /** @type {Map<number, string>} */
  const moved = new Map();
  for (let at = EARLY_LINES; hasDialog && at < lines.length; at++) {
    const indent = lines[at].includes('dialog') ? lines[at].search(/(?<=^ *)- (alert)?dialog\b/) : -1;
    if (indent < 0) continue;
    moved.set(at, lines[at].slice(indent));
    while (lines[at + 1]?.startsWith(' '.repeat(indent + 1))) moved.set(++at, lines[at].slice(indent));
  }
  if (!moved.size && !heading.length) return;
  const order = [...moved.keys(), ...lines.keys().filter(at => !moved.has(at))];
  sheet.lines = [...heading, ...order.map(at => moved.get(at) ?? lines[at])];
  for (const [frame, at] of frames) frames.set(frame, heading.length + order.indexOf(at));
}

/** @param {Item} item */
const keyOf = item => (typeof item === 'string' ? item : item.head.startsWith('/') ? item.head : item.element);

/**
 * Writes what is new or changed in `after`, beneath the lines of its ancestors, and names what is gone.
 * @param {Item[]} before @param {Item[]} after @param {Sheet} sheet @param {number} level
 */
export function writeChanges(before, after, sheet, level) {
  let start = 0;
  let tail = 0;
  const shared = Math.min(before.length, after.length);
  while (start < shared && before[start] === after[start]) start++;
  while (tail < shared - start && before[before.length - 1 - tail] === after[after.length - 1 - tail]) tail++;
  const [old, fresh] = [before.slice(start, before.length - tail), after.slice(start, after.length - tail)];

  const positions = Map.groupBy([...old.keys()].reverse(), index => keyOf(old[index]));
  const matches = fresh.map(item => positions.get(keyOf(item))?.pop() ?? -1);
  const order = matches.filter((index, at) => index >= 0 && typeof fresh[at] !== 'string');
  const reordered = order.some((index, at) => index < order[at - 1]);
  if (reordered) sheet.lines.push(`${'  '.repeat(level)}# in a new order:`);
  fresh.forEach((item, at) => {
    const previous = old[matches[at]];
    if (reordered || previous === undefined) writeItems([item], sheet, level);
    else if (item !== previous)
      writeChangedNode(/** @type {TreeNode} */ (previous), /** @type {TreeNode} */ (item), sheet, level);
  });

  // New text is taken to stand in for old text, and a redrawn element for its likeness. Those need no mention.
  const arrivals = Map.groupBy(
    fresh.filter((_, at) => matches[at] < 0),
    likeness,
  );
  const gone = [...positions.values()]
    .flat()
    .sort((a, b) => a - b)
    .map(index => old[index])
    .filter(item => arrivals.get(likeness(item))?.pop() === undefined);
  if (!gone.length) return;
  const more = gone.length > REMOVALS_NAMED ? `, and ${gone.length - REMOVALS_NAMED} more` : '';
  sheet.lines.push(`${'  '.repeat(level)}# removed: ${gone.slice(0, REMOVALS_NAMED).map(removedLabel).join(', ')}${more}`);
}

/** @param {TreeNode} before @param {TreeNode} after @param {Sheet} sheet @param {number} level */
function writeChangedNode(before, after, sheet, level) {
  const mark = sheet.lines.length;
  sheet.lines.push('');
  sheet.hasDialog ||= /^(alert)?dialog/.test(after.head);
  const line = lineOf(after);
  if (line.endsWith(':') || !(after.children.length || after.value)) writeChanges(below(before), below(after), sheet, level + 1);
  // Losing the focus is implied by another element gaining it.
  const same = line === lineOf(before) || line === lineOf(before).replace(' [active]', '');
  if (same && sheet.lines.length === mark + 1) sheet.lines.pop();
  else {
    sheet.lines[mark] = '  '.repeat(level) + lineOf(after, sheet.origin);
    if (isFrame(after.element)) sheet.frames.set(after.element, mark);
  }
}

/** @param {Item} item */
const likeness = item => (typeof item === 'string' ? '' : removedLabel(item));

/** Names something that is gone, without its ref. @param {Item} item @returns {string} */
function removedLabel(item) {
  if (typeof item === 'string') return quote(shorten(item, 40));
  const head = item.head.replace(/( \[[\w= -]+\])+$/, '');
  return head.includes('"') || !item.children.length ? head : `${head} with ${removedLabel(item.children[0])}`;
}

/** @param {Item[]} items @param {Element} element @returns {TreeNode | undefined} */
export function findNode(items, element) {
  for (const item of items) {
    const found = typeof item === 'string' ? undefined : item.element === element ? item : findNode(item.children, element);
    if (found) return found;
  }
}
