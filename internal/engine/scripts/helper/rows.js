// Hands the relay the rows that are drawn, a batch at a time, and scrolls on through them.
import { cardCells, columnNames, forgetVeils, layOut, tableCells } from './cells.js';
import { changes } from './changes.js';
import { collectionAt } from './collections.js';
import { boxesOf, collapse, isVisible, lineage } from './dom.js';
import { nameOf } from './names.js';
import { handleFor } from './refs.js';
import { beginReading, tally, veilWithin } from './rendered.js';
import { isDisabled, roleOf } from './roles.js';

/** @typedef {import('./collections.js').Line} Line */

const BATCH = 500;
/** No virtual list draws this many rows, so in a longer one a row stays the element that it was. */
const KEPT_FROM = 100;

/** The text of a batch's last row when it was sent. @type {WeakMap<Element, string | null>} */
const sentAs = new WeakMap();

/**
 * Finding all rows again for each batch would take time by the square of their number.
 * @type {{target: Element, changes: number, collection: import('./collections.js').Collection} | undefined}
 */
let latest;

const page = () => document.scrollingElement ?? document.documentElement;

/** @param {Element} row */
const scrollerOf = row =>
  lineage(row)
    .slice(1)
    .find(at => at !== document.documentElement && at.scrollHeight > at.clientHeight + 1 && scrollsItself(at)) ?? page();

/** A body's overflow is the page's, unless the root has its own. @param {Element} element */
const scrollsItself = element =>
  /auto|scroll/.test(getComputedStyle(element).overflowY) &&
  (element !== document.body || getComputedStyle(document.documentElement).overflowY !== 'visible');

/** Where a row is in all that its scroller holds. @param {Element} row @param {Element} scroller */
function placeOf(row, scroller) {
  const { top, left } = boxesOf(row)[0] ?? row.getBoundingClientRect();
  return { top: top + scroller.scrollTop - (scroller === page() ? 0 : scroller.getBoundingClientRect().top), left };
}

/** @param {Element | undefined} element @param {string} attribute */
const countIn = (element, attribute) => Math.max(0, Number.parseInt(element?.getAttribute(attribute) ?? '', 10) || 0);

/** @param {Element} target @param {number} after The handle that the last batch ended with, or 0. */
export function readRows(target, after) {
  beginReading();
  forgetVeils();
  if (!after || latest?.target !== target || latest.changes !== changes.count)
    latest = { target, changes: changes.count, collection: collectionAt(target) };
  const { table, head, body } = latest.collection;
  const first = body[0]?.elements[0];
  const scroller = scrollerOf(first ?? target);
  const resumed = body.findLastIndex(({ elements: [row] }) => sentAs.has(row) && handleFor(row) === after);
  const unchanged = resumed >= KEPT_FROM && sentAs.get(body[resumed].elements[0]) === body[resumed].elements[0].textContent;
  const start = unchanged ? resumed : 0;
  const batch = body.slice(start, start + BATCH);
  const columns = columnNames(head);
  const laidOutFrom = table?.querySelector('[rowspan], [aria-rowspan]') ? 0 : start;
  const grid = table ? layOut(body.slice(laidOutFrom, start + BATCH)).slice(start - laidOutFrom) : [];

  const rows = batch.flatMap(({ elements: [row], index }, y) => {
    const waiting = tally.waiting;
    const cells = table ? tableCells(grid[y], columns) : cardCells(row);
    const text = [...new Set(cells.map(cell => cell.text))].join('');
    // Some lists fade a row in only when it is scrolled to.
    const fadesIn = !text && tally.waiting > waiting && row.getBoundingClientRect().bottom > innerHeight;
    const pending = fadesIn || row.ariaBusy === 'true' || /^loading\W*$/i.test(text);
    const unseen = !text && (!cells.length || Boolean(row.textContent?.trim()) || veilWithin(row) !== '');
    return unseen && !pending ? [] : [{ cells, index, pending, ...placeOf(row, scroller) }];
  });
  const last = batch.at(-1)?.elements[0];
  if (start + BATCH >= body.length) latest = undefined;
  if (last) sentAs.set(last, last.textContent);
  return {
    columns: columns.filter(Boolean),
    rows,
    first: first ? handleFor(first) : 0,
    last: last ? handleFor(last) : 0,
    more: start + BATCH < body.length,
    drawn: body.length,
    total: Math.max(0, countIn(table, 'aria-rowcount') - head.length) || countIn(first, 'aria-setsize'),
    width: countIn(table, 'aria-colcount'),
    scrollTop: scroller.scrollTop,
    hasRoom: Boolean(last) && isMostlyUndrawn(body, scroller),
  };
}

/** Whether an area keeps room for rows that it has not drawn. @param {Line[]} body @param {Element} scroller */
function isMostlyUndrawn(body, scroller) {
  const [top, bottom] = [body[0], body[body.length - 1]].map(({ elements: [row] }) => row.getBoundingClientRect());
  return scroller !== page() && scroller.scrollHeight > 2 * (bottom.bottom - top.top) + scroller.clientHeight;
}

/** @param {Element} target */
const scrollerAt = target => scrollerOf(collectionAt(target).body[0]?.elements[0] ?? target);

/** Says whether it moved. @param {Element} scroller @param {number} top */
function moveTo(scroller, top) {
  const before = scroller.scrollTop;
  scroller.scrollTo({ top, behavior: 'instant' });
  return Math.abs(scroller.scrollTop - before) >= 1;
}

/** @param {Element} target @param {number} top */
export const scrollRows = (target, top) => moveTo(scrollerAt(target), top);

/** Scrolls on, but keeps the last row that was read in view, to know the next ones by. @param {Element} target @param {number} lastTop */
export function scrollPast(target, lastTop) {
  const scroller = scrollerAt(target);
  const height = Math.min(scroller.clientHeight, innerHeight);
  if (scroller !== page()) scroller.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  return moveTo(scroller, Math.max(lastTop - height / 8, scroller.scrollTop + height / 2));
}

/** Pagers often disable a link with a class alone. @param {Element} next */
export const inspectNext = next => ({
  name: collapse(nameOf(next, roleOf(next)) || (next.textContent ?? '')).replace(/\d+/g, ''),
  visible: isVisible(next),
  disabled:
    isDisabled(next) ||
    next.hasAttribute('disabled') ||
    [next, next.parentElement].some(at => [...(at?.classList ?? [])].some(name => /(^|[-_])disabled$/.test(name))),
});
