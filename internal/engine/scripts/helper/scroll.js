// Scrolling what a wheel would, with no input.
import { boxesOf, elementAt, focusedElement, isFrame, lineage, queryDeep, sketch } from './dom.js';
import { handleFor } from './refs.js';
import { lastPointed } from './settle.js';

/** @typedef {import('./frames.js').Point} Point */

/** @param {Element} area @param {Point} by */
const hasRoom = (area, by) => (by.x ? area.scrollWidth - area.clientWidth : area.scrollHeight - area.clientHeight) > 1;

/** @param {Element} area @param {Point} by */
const overflowOf = (area, by) => getComputedStyle(area)[by.x ? 'overflowX' : 'overflowY'];

/** @param {Element} area @param {Point} by */
const scrolls = (area, by) =>
  hasRoom(area, by) && (area === document.scrollingElement || /auto|scroll/.test(overflowOf(area, by)));

/** A script moves what is in it, if anything does. @param {Element} area @param {Point} by */
const clips = (area, by) =>
  area.localName === 'canvas' || (area.clientHeight > 50 && hasRoom(area, by) && overflowOf(area, by) === 'hidden');

/** @param {Element} a @param {Element} b */
const largestFirst = (a, b) => b.clientWidth * b.clientHeight - a.clientWidth * a.clientHeight;

/** @param {Element} area */
const nameOfArea = area => (area === document.scrollingElement ? 'the page' : sketch(area).replace(/>.*/s, '>'));

/** The area that a target is, holds or is in. @param {Element} target @param {Point} by */
function areaOf(target, by) {
  /** @param {Element} area */
  const moves = area => isFrame(area) || scrolls(area, by) || clips(area, by);
  if (target.matches('html, body') && document.scrollingElement && hasRoom(document.scrollingElement, by))
    return document.scrollingElement;
  const inside = moves(target) ? [target] : queryDeep(target, '*').filter(moves).sort(largestFirst);
  return inside[0] ?? lineage(target).find(moves) ?? target;
}

/** Those under the pointer, the focus or the centre; else all, from the largest. @param {Point} by @param {boolean} withFrames */
function likelyAreas(by, withFrames) {
  /** @param {Element} area */
  const moves = area => (isFrame(area) ? withFrames : scrolls(area, by));
  const focused = focusedElement();
  const starts = [lastPointed(), focused === document.body ? null : focused, elementAt(innerWidth / 2, innerHeight / 2)];
  const near = starts.flatMap(lineage).filter(moves);
  return near.length
    ? near
    : queryDeep(document, '*')
        .filter(area => moves(area) && boxesOf(area).length)
        .sort(largestFirst);
}

/**
 * Scrolls the first area that moves. It may instead name a frame to try, or an element that only a wheel could move.
 * @param {Point} by @param {Element | undefined} target @param {boolean} withFrames
 */
export function scrollArea(by, target, withFrames) {
  let result;
  for (const area of target ? [areaOf(target, by)] : likelyAreas(by, withFrames)) {
    if (isFrame(area)) return { frame: handleFor(area) };
    if (!scrolls(area, by)) break;
    const where = () => ({ x: Math.round(area.scrollLeft), y: Math.round(area.scrollTop) });
    const before = where();
    area.scrollBy({ left: by.x, top: by.y, behavior: 'instant' });
    const limit = { x: area.scrollWidth - area.clientWidth, y: area.scrollHeight - area.clientHeight };
    const outcome = { area: nameOfArea(area), before, after: where(), limit };
    if (outcome.after.x !== before.x || outcome.after.y !== before.y) return outcome;
    result ??= outcome;
  }
  if (result) return result;
  const under = [target, lastPointed(), elementAt(innerWidth / 2, innerHeight / 2)].find(element => element?.isConnected);
  const clipping = under && (target ? areaOf(target, by) : lineage(under).find(area => clips(area, by)));
  return clipping ? { area: nameOfArea(clipping), wheelOver: handleFor(clipping) } : { area: 'the page' };
}
