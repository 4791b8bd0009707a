// What a person can read of an element, as a tree: through shadow roots and slots, with fields as their values.
import { flatChildren, isFrame, lineage, Obstacle, ownElements } from './dom.js';
import { UNRENDERED_TAGS } from './names.js';
import { checkedState, isPassword } from './roles.js';
import { isCutAway, lookAfresh, veilOver, veilOverPlace, veilOverText } from './sight.js';

/**
 * @typedef {import('./sight.js').Veil} Veil
 * @typedef {{element: Element, block: boolean, parts: Part[]}} Piece
 * @typedef {Piece | string} Part
 */

const MAX_ELEMENTS = 200_000;
const MAX_CHARACTERS = 16_000_000;
/** What is inside these is shown only where the browser lacks them. */
const REPLACED = new Set(['audio', 'canvas', 'embed', 'img', 'video']);

/** `waiting` counts the characters that scrolling or pointing may bring out. */
export const tally = { elements: 0, characters: 0, waiting: 0 };

export function beginReading() {
  lookAfresh();
  Object.assign(tally, { elements: 0, characters: 0, waiting: 0 });
}

/** @param {Element} element @param {CSSStyleDeclaration} style @param {Veil} outer @returns {Veil} */
const veilOf = (element, style, outer) => (isCutAway(style) ? 'dropped' : veilOver(element, style, outer));

/** The veil that an element and those around it lay over its content. @param {Element | null} element */
export const veilWithin = element =>
  lineage(element).reduceRight((veil, at) => veilOf(at, getComputedStyle(at), veil), /** @type {Veil} */ (''));

/** @param {Element} element @param {Veil} outer @returns {Piece | undefined} */
export function rendered(element, outer) {
  if (UNRENDERED_TAGS.has(element.localName) || ownElements.has(element)) return;
  const style = getComputedStyle(element);
  if (style.display === 'none') return;
  const veil = veilOf(element, style, outer);
  if (veil === 'dropped') return;
  if (++tally.elements > MAX_ELEMENTS || tally.characters > MAX_CHARACTERS)
    throw new Obstacle('it has more than 200,000 elements or 16 million characters; give a target that holds less');
  /** @type {Piece} */
  const piece = { element, block: !/^(inline|contents|ruby|math)/.test(style.display), parts: [] };
  const value = valueShown(element);
  if (value !== undefined || isFrame(element) || REPLACED.has(element.localName)) {
    const box = element.getBoundingClientRect();
    if (style.visibility !== 'visible' || veil || box.width <= 1 || box.height <= 1 || veilOverPlace(box, element)) return;
    if (value) piece.parts.push(` ${value} `);
    tally.characters += value?.length ?? 0;
  } else if (element.localName === 'br') piece.parts.push('\n');
  else if (style.contentVisibility !== 'hidden') addContent(piece, style, veil);
  return piece;
}

/** @param {Piece} piece @param {CSSStyleDeclaration} style @param {Veil} veil */
function addContent({ element, parts }, style, veil) {
  const folded = element.localName === 'details' && !element.hasAttribute('open');
  for (const child of flatChildren(element)) {
    if (folded && child.nodeName !== 'SUMMARY') continue;
    const part =
      child instanceof Element ? rendered(child, veil) : child instanceof Text && textShown(child, element, style, veil);
    if (part) parts.push(part);
  }
}

/**
 * Line breaks stay only where the page shows them.
 * @param {Text} node @param {Element} holder @param {CSSStyleDeclaration} style @param {Veil} veil
 */
function textShown(node, holder, style, veil) {
  if (style.visibility !== 'visible') return '';
  const own = /\S/.test(node.data) ? veil || veilOverText(node, holder, style) : '';
  if (own === 'marked') tally.waiting += node.data.trim().length;
  if (own) return '';
  tally.characters += node.length;
  const text = node.data.replace(/[\u200b\u00ad\p{Co}\u{e0000}-\u{e007f}]/gu, '');
  return style.whiteSpaceCollapse === 'collapse' ? text.replace(/\s+/g, ' ') : text;
}

/** What a field shows; undefined for anything else. @param {Element} element */
function valueShown(element) {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(({ label }) => label).join(', ');
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) return String(element.value);
  if (element instanceof HTMLTextAreaElement) return element.value;
  if (!(element instanceof HTMLInputElement)) return undefined;
  if (isPassword(element)) return element.value && '<password>';
  if (element.type === 'checkbox' || element.type === 'radio')
    return checkedState(element, element.type) === true ? '[x]' : '[ ]';
  return element.type === 'file' ? [...(element.files ?? [])].map(({ name }) => name).join(', ') : element.value;
}

/** @param {Part} part @returns {string} */
function rawText(part) {
  if (typeof part === 'string') return part;
  const text = part.parts.map(rawText).join('');
  return part.block ? `\n${text}\n` : text;
}

/** A piece's text, with a line for each block. @param {Part} part */
export const plainText = part =>
  rawText(part)
    .replace(/\s+/g, space => (space.includes('\n') ? '\n' : ' '))
    .trim();

/** @param {Piece} piece @returns {Piece[]} */
export const piecesIn = piece => piece.parts.filter(part => typeof part !== 'string');

/** @param {Piece} piece @returns {Piece[]} */
export const piecesBelow = piece => [piece, ...piecesIn(piece).flatMap(piecesBelow)];

/** Where a link leads, unless that is a script or a blob of data. @param {Element} element */
export const addressOf = element =>
  element instanceof HTMLAnchorElement && /^(https?|mailto|tel|ftp|file):/.test(element.href) ? element.href : '';
