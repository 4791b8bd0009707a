// A run of inline text, written so that it keeps the meaning which its looks give it.
import { collapse } from './dom.js';

/**
 * The items so far, and the run of text after them. `edges` are the inline boxes that have begun or ended since the last text.
 * @typedef {{items: import('./tree.js').Item[], text: string, marks: string, edges: Edge[]}} Flow
 * @typedef {[CSSStyleDeclaration, 'Left' | 'Right']} Edge
 */

export const STRUCK = '~~';
/** @type {Record<string, string | undefined>} */
const MARK_BY_TAG = { del: STRUCK, s: STRUCK, strike: STRUCK, ins: '++', mark: '==', strong: '**', em: '*' };
/** Outside an editor these are mostly decoration. @type {Record<string, string | undefined>} */
const MARK_BY_TAG_IN_EDITOR = { b: '**', i: '*', u: '__' };
const APART_PX = 2;

/** @returns {Flow} */
export const newFlow = () => ({ items: [], text: '', marks: '', edges: [] });

/** @param {Element} element @param {string} tag */
export function markFor(element, tag) {
  if (tag.length > 6) return undefined;
  return (
    MARK_BY_TAG[tag] ??
    (tag.length === 1 && /** @type {HTMLElement} */ (element).isContentEditable ? MARK_BY_TAG_IN_EDITOR[tag] : undefined)
  );
}

/** Puts marks around text, inside its white space. @param {string} text @param {string} marks */
export const marked = (text, marks) => text.replace(/\S(?:.*\S)?/s, words => marks + words + [...marks].reverse().join(''));

/**
 * What keeps two words or figures apart that only their style separates.
 * @param {Edge[]} edges
 * @param {string} before
 * @param {string} after
 */
function separator(edges, before, after) {
  if (!/[\p{L}\p{N}%:]/u.test(before) || !/[\p{L}\p{N}\p{Sc}]/u.test(after)) return '';
  for (const [style, side] of edges) {
    if (Number.parseFloat(style[`margin${side}`]) + Number.parseFloat(style[`padding${side}`]) >= APART_PX) return ' ';
    if (!/\d/.test(after) || style.verticalAlign === 'baseline') continue;
    if (side === 'Left' && style.verticalAlign !== 'sub' && style.verticalAlign !== 'middle') return '^';
    if (/\d/.test(before)) return side === 'Left' && style.verticalAlign === 'sub' ? '_' : ' ';
  }
  return '';
}

/** @param {Flow} flow @param {string} text @param {string} marks */
export function addText(flow, text, marks) {
  if (flow.edges.length) {
    if (flow.text) flow.text += separator(flow.edges, flow.text[flow.text.length - 1], text.charAt(0));
    flow.edges = [];
  }
  if (!marks) flow.text += text;
  else if (marks === flow.marks && /^\S/.test(text) && flow.text.endsWith(marks[0]))
    flow.text = flow.text.slice(0, -marks.length) + marked(text, marks).slice(marks.length);
  else flow.text += marked(text, marks);
  flow.marks = marks;
}

/** @param {Flow} flow */
export function endFlow(flow) {
  if (!flow.text) return flow.items;
  const text = collapse(flow.text);
  // Editors draw the indent of a line with no-break spaces.
  const indent = flow.text.startsWith('\u00a0\u00a0') ? flow.text.search(/[^\u00a0]/) : 0;
  if (text) flow.items.push(' '.repeat(indent) + text);
  flow.text = '';
  return flow.items;
}
