// Finds the table, grid or list of like items at an element, and its rows in the order in which they are shown.
import { flatChildren, Obstacle, queryDeep } from './dom.js';

/**
 * A grid with pinned columns draws a row in several elements.
 * @typedef {{elements: Element[], index: number}} Line
 * @typedef {{table?: Element, head: Line[], body: Line[]}} Collection
 */

const TABLES = 'table:not([role=presentation], [role=none]), [role=table], [role=grid], [role=treegrid]';
const ROWS = 'tr, [role=row]';
const CELLS = 'td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]';
const LISTS = 'ul, ol, [role=list], [role=feed], [role=listbox]';

/** @param {Element} element */
const isDrawn = element =>
  element.checkVisibility({ visibilityProperty: true }) || getComputedStyle(element).display === 'contents';

/** @param {Element} element @returns {Element[]} */
const childrenOf = element =>
  [...flatChildren(element)].flatMap(child =>
    child instanceof HTMLSlotElement ? childrenOf(child) : child instanceof Element ? [child] : [],
  );

/** The outermost matches that are drawn. @param {Element} scope @param {string} selector @returns {Element[]} */
const outermost = (scope, selector) =>
  childrenOf(scope).flatMap(child => (!child.matches(selector) ? outermost(child, selector) : isDrawn(child) ? [child] : []));

/** @param {Line} line */
export const cellsOf = line => line.elements.flatMap(row => outermost(row, CELLS));

/** A row's place in the whole, from 1; 0 if it does not say. @param {Element} row */
const indexOf = row =>
  Math.max(0, Math.trunc(Number(row.getAttribute('aria-rowindex') ?? row.getAttribute('aria-posinset'))) || 0);

/** @param {Element[]} rows @returns {Line[]} */
function inOrder(rows) {
  if (rows.every(row => row.hasAttribute('aria-rowindex') && indexOf(row)))
    return [...Map.groupBy(rows, indexOf)].map(([index, elements]) => ({ elements, index })).sort((a, b) => a.index - b.index);
  // A virtual list reuses its rows, so the order of the document is not the one on the screen.
  const placed = rows.some(
    row => /top|translate/.test(row.getAttribute('style') ?? '') && getComputedStyle(row).position === 'absolute',
  );
  const boxes = new Map(placed ? rows.map(row => [row, row.getBoundingClientRect()]) : []);
  const sorted = [...boxes].sort(([, a], [, b]) => a.top - b.top || a.left - b.left).map(([row]) => row);
  const lines = (placed ? sorted : rows).map(row => ({ elements: [row], index: indexOf(row) }));
  const counted = lines.every(({ index }, at) => index > (lines[at - 1]?.index ?? 0));
  return counted ? lines : lines.map(({ elements }) => ({ elements, index: 0 }));
}

/** @param {Element} row */
function isHeader(row) {
  const cells = outermost(row, CELLS);
  const heads = (/** @type {Element} */ cell) => cell.matches('th:not([scope=row], [role=rowheader]), [role=columnheader]');
  return (
    row.parentElement?.localName === 'thead' ||
    (cells.some(heads) && cells.every(cell => heads(cell) || !cell.textContent?.trim()))
  );
}

/** Virtual tables keep their height with empty rows. @param {Element} row */
const isSpacer = row =>
  row.childElementCount <= 1 &&
  !row.shadowRoot &&
  !row.textContent?.trim() &&
  !indexOf(row) &&
  !row.querySelector('td > *, [role]');

/** @param {Element} table Or what holds a table's head and body apart. @returns {Collection} */
function tableAt(table) {
  const rows = outermost(table, ROWS).filter(row => !isSpacer(row));
  const start = rows.findIndex(row => !isHeader(row));
  const head = start < 0 ? rows : rows.slice(0, start);
  const titles = new Set(head.map(row => row.textContent));
  const body = rows.slice(head.length).filter(row => !(titles.has(row.textContent) && isHeader(row)));
  return { table, head: inOrder(head), body: inOrder(body) };
}

/** The largest set of an element's children that are of one kind. @param {Element} parent */
function likeChildren(parent) {
  const children = childrenOf(parent).filter(isDrawn);
  if (parent.matches(LISTS)) {
    const items = children.filter(child => child.matches('li, article, [role=listitem], [role=article], [role=option]'));
    if (items.length) return items;
  }
  /** @type {Map<string, Element[]>} */
  const kinds = new Map();
  for (const child of children)
    for (const name of child.classList.length ? child.classList : ['']) {
      const kind = `${child.localName}.${name}`;
      if (!kinds.get(kind)?.push(child)) kinds.set(kind, [child]);
    }
  return [...kinds.values()].reduce((most, kind) => (kind.length > most.length ? kind : most), []);
}

/** Many items beat few, and long ones short. @param {Element[]} items */
const weightOf = items => items.length * items.reduce((sum, item) => sum + 1 + (item.textContent?.trim().length ?? 0), 0);

/** @template T @param {T[]} all @param {(one: T) => number} weigh */
const heaviest = (all, weigh) => all.map(one => ({ one, weight: weigh(one) })).sort((a, b) => b.weight - a.weight)[0]?.one;

/** What holds the items of a target, once found: a last page may have too few to tell by. @type {WeakMap<Element, Element>} */
const holders = new WeakMap();

/** @param {Element} target */
function holderIn(target) {
  const known = holders.get(target);
  if (known?.isConnected) return known;
  const own = likeChildren(target);
  if (own.length && (target.matches(LISTS) || (own.length > 2 && own.length > 0.6 * childrenOf(target).length))) return target;
  const parents = [target, ...queryDeep(target, '*')].filter(parent => likeChildren(parent).length > 1);
  const menus = target.matches('html, body') ? 'nav, header, footer, [role=navigation]' : ':not(*)';
  return heaviest(
    parents.filter(parent => !parent.closest(menus)),
    parent => weightOf(likeChildren(parent)),
  );
}

/** @param {Element} target @returns {Collection} */
export function collectionAt(target) {
  if (target.matches(`${TABLES}, tbody, [role=rowgroup]`)) return tableAt(target);
  const tables = target.matches(LISTS) ? [] : queryDeep(target, TABLES).filter(isDrawn).map(tableAt);
  const table = heaviest(tables, ({ head, body }) => body.length * (head.length ? 4 : 1));
  if (table) {
    // A table with a fixed head is often two tables.
    const heads = tables.filter(({ head, body }) => head.length && !body.length);
    return table.head.length || heads.length !== 1 ? table : { ...table, head: heads[0].head };
  }
  const holder = holderIn(target) ?? (target.matches('html, body') || !target.firstElementChild ? undefined : target);
  if (!holder)
    throw new Obstacle('it holds no table, grid or list of like items; give one as target, or read it as Markdown', true);
  holders.set(target, holder);
  return { head: [], body: inOrder(likeChildren(holder)) };
}
