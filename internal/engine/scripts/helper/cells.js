// The values in a row, each under the name of its column.
import { cellsOf } from './collections.js';
import { collapse, flatParent } from './dom.js';
import { addressOf, piecesBelow, piecesIn, plainText, rendered, veilWithin } from './rendered.js';

/**
 * @typedef {import('./collections.js').Line} Line
 * @typedef {import('./rendered.js').Piece} Piece
 * @typedef {{column: string, text: string, link: string}} Cell
 */

const MAX_COLUMNS = 1000;
const MAX_LINKS = 5;
const SORT_ARROWS = /[▲▼△▽▴▾▵▿↑↓↕⇅]/g;

/** A cell with no text says what its picture or its drawn checkbox does. @param {Piece | undefined} piece */
function contentOf(piece) {
  if (!piece) return { text: '', link: '' };
  const below = piecesBelow(piece).map(({ element }) => element);
  const symbols = () =>
    below.flatMap(
      element => element.getAttribute('alt') || (element.ariaChecked ? (element.ariaChecked === 'true' ? '[x]' : '[ ]') : []),
    );
  const text = plainText(piece).replace(/[\u200e\u200f]/g, '');
  return { text: text || symbols().join(' '), link: [...new Set(below.map(addressOf).filter(Boolean))].join('\n') };
}

/** @param {Element} cell @param {'col' | 'row'} way */
function spanOf(cell, way) {
  const span = Number.parseInt(cell.getAttribute(`${way}span`) ?? cell.getAttribute(`aria-${way}span`) ?? '', 10);
  return span === 0 && way === 'row' ? Infinity : Math.max(span || 1, 1);
}

/** Each line's cell in each column, with spans filled in. @param {Line[]} lines */
export function layOut(lines) {
  /** @type {{cell: Element, until: number, group: Element | null}[]} */
  const hanging = [];
  return lines.map((line, y) => {
    const group = line.elements[0].parentElement;
    const slots = hanging.map(above => (above.until > y && above.group === group ? above.cell : undefined));
    let x = 0;
    for (const cell of cellsOf(line)) {
      const stated = Number.parseInt(cell.getAttribute('aria-colindex') ?? '', 10);
      if (stated > 0) x = stated - 1;
      else while (slots[x]) x++;
      const [end, down] = [Math.min(x + spanOf(cell, 'col'), MAX_COLUMNS), spanOf(cell, 'row')];
      for (; x < end; x++) {
        slots[x] = cell;
        if (down > 1) hanging[x] = { cell, until: y + down, group };
      }
    }
    return slots;
  });
}

/** @type {WeakMap<Element, import('./sight.js').Veil>} */
let veils = new WeakMap();

export function forgetVeils() {
  veils = new WeakMap();
}

/** @param {Element} element */
function pieceOf(element) {
  const parent = flatParent(element) ?? element;
  const veil = veils.get(parent) ?? veilWithin(parent);
  veils.set(parent, veil);
  return rendered(element, veil);
}

/** Gives the second of a name a number. */
function namer() {
  const taken = new Set();
  return (/** @type {string} */ name) => {
    let unique = name;
    for (let n = 2; taken.has(unique); n++) unique = `${name} ${n}`;
    taken.add(unique);
    return unique;
  };
}

/** The name of each column that has a header. Headers above one another are joined. @param {Line[]} head */
export function columnNames(head) {
  const grid = layOut(head);
  const unique = namer();
  return Array.from({ length: Math.max(0, ...grid.map(slots => slots.length)) }, (_, x) => {
    const cells = [...new Set(grid.flatMap(slots => slots[x] ?? []))];
    const titles = cells.map(cell => collapse(contentOf(pieceOf(cell)).text.replace(SORT_ARROWS, ''))).filter(Boolean);
    return cells.length ? unique(titles.join(' / ') || `Column ${x + 1}`) : '';
  });
}

/** @param {(Element | undefined)[]} slots @param {string[]} names @returns {Cell[]} */
export const tableCells = (slots, names) =>
  slots.flatMap((cell, x) => (cell ? { column: names[x] || `Column ${x + 1}`, ...contentOf(pieceOf(cell)) } : []));

/** What a page calls a part of a card. @param {Element} element */
function labelOf(element) {
  const stated = ['itemprop', 'data-label', 'data-field'].map(name => element.getAttribute(name)).find(Boolean);
  const term = element.localName === 'dd' && element.previousElementSibling?.closest('dt');
  const heading = element.matches('h1, h2, h3, h4, h5, h6, [role=heading]') && 'title';
  const named = [...element.classList].find(name => /^[a-z_-]{3,30}$/i.test(name));
  return stated || (term && contentOf(pieceOf(term)).text) || named || heading || '';
}

/** A card's parts are its columns: each element with text of its own. @param {Element} card @returns {Cell[]} */
export function cardCells(card) {
  const unique = namer();
  /** @param {Piece} piece @param {string} outerLabel @param {string} outerLink @returns {Cell[]} */
  const partsOf = (piece, outerLabel, outerLink) => {
    const { element, parts } = piece;
    if (element.localName === 'dt' && element !== card) return [];
    const [label, link] = [(element !== card && labelOf(element)) || outerLabel, addressOf(element) || outerLink];
    const inner = piecesIn(piece);
    if (inner.length && !parts.some(part => typeof part === 'string' && /[\p{L}\p{N}\p{Sc}]/u.test(part)))
      return inner.flatMap(part => partsOf(part, label, link));
    const value = contentOf(piece);
    if (!value.text) return [];
    // In a line of text with several links, one of them is usually the item's title.
    const links = piecesBelow(piece).filter(below => addressOf(below.element));
    const apart = links.length > 1 && links.length <= MAX_LINKS ? links : [];
    return [
      { column: unique(label.slice(0, 100)), text: value.text, link: apart.length ? '' : value.link || link },
      ...apart.map(one => ({ column: unique('link'), ...contentOf(one) })),
    ];
  };
  const piece = pieceOf(card);
  return piece ? partsOf(piece, 'text', '') : [];
}
