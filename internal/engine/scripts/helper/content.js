// The rendered page as plain markup, which the relay turns into Markdown.
import { flatParent, isFrame } from './dom.js';
import { handleFor } from './refs.js';
import { addressOf, beginReading, rendered, tally, veilWithin } from './rendered.js';

/**
 * The nodes are a list, since a browser refuses to send values that are nested deeply.
 * @typedef {{depth: number, tag?: string, text?: string, attributes?: Record<string, string>, frame?: number}} ContentNode
 */

const MEANINGFUL_TAGS = new Set(
  `article aside b blockquote br caption code dd del dialog dl dt em figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr i img
  kbd li main nav ol p pre s samp search section strong table td th tr tt ul`.split(/\s+/),
);
/** @type {Map<string | null, string>} */
const TAG_OF_ROLE = new Map(
  Object.entries({
    article: 'article',
    banner: 'header',
    cell: 'td',
    columnheader: 'th',
    complementary: 'aside',
    contentinfo: 'footer',
    dialog: 'dialog',
    alertdialog: 'dialog',
    grid: 'table',
    gridcell: 'td',
    list: 'ul',
    listitem: 'li',
    main: 'main',
    menubar: 'nav',
    navigation: 'nav',
    row: 'tr',
    rowheader: 'td',
    search: 'search',
    table: 'table',
    treegrid: 'table',
  }),
);

/** The tag that says what a piece is; empty for mere styling. @param {import('./rendered.js').Piece} piece */
function tagOf({ element, block }) {
  const role = element.getAttribute('role');
  if (role === 'heading') return `h${/^[1-6]$/.exec(element.ariaLevel ?? '') ?? 2}`;
  if (addressOf(element)) return 'a';
  const own = MEANINGFUL_TAGS.has(element.localName) && role !== 'presentation' && role !== 'none';
  return TAG_OF_ROLE.get(role) ?? (own ? element.localName : block || isFrame(element) ? 'div' : '');
}

/** @param {Element} element @param {boolean} block */
function attributesOf(element, block) {
  const all = {
    href: addressOf(element),
    alt: element instanceof HTMLImageElement && element.alt,
    src: element instanceof HTMLImageElement && /^https?:/.test(element.currentSrc) && element.currentSrc,
    start: element instanceof HTMLOListElement && element.start !== 1 && element.start,
    colspan: element instanceof HTMLTableCellElement && element.colSpan > 1 && element.colSpan,
    rowspan: element instanceof HTMLTableCellElement && element.rowSpan > 1 && element.rowSpan,
    class: (block || element.localName === 'code') && element.getAttribute('class')?.slice(0, 200),
    id: block && element.getAttribute('id')?.slice(0, 100),
  };
  const given = Object.entries(all).filter(([, value]) => value);
  return given.length ? Object.fromEntries(given.map(([name, value]) => [name, String(value)])) : undefined;
}

/** @param {Element} root */
export function readContent(root) {
  /** @type {ContentNode[]} */
  const nodes = [];
  /** @param {string} text @param {number} depth */
  const addText = (text, depth) => {
    const last = nodes.at(-1);
    if (last?.text && last.depth === depth) last.text += text;
    else nodes.push({ depth, text });
  };
  /** @param {import('./rendered.js').Part} part @param {number} depth */
  const add = (part, depth) => {
    if (typeof part === 'string') return addText(part, depth);
    const { element, block, parts } = part;
    const tag = tagOf(part);
    const apart = element.localName === 'button' || (block && tag === 'a');
    if (apart) addText(' ', depth);
    const frame = isFrame(element) ? handleFor(element) : undefined;
    if (tag) nodes.push({ depth, tag, attributes: attributesOf(element, block), frame });
    if (tag !== 'br') for (const inner of parts) add(inner, tag ? depth + 1 : depth);
    if (apart) addText(' ', depth);
  };
  beginReading();
  const piece = rendered(root, veilWithin(flatParent(root)));
  if (piece) add(piece, 0);
  return JSON.stringify({ nodes, waiting: tally.waiting }); // The browser takes several times as long to send it as objects.
}
