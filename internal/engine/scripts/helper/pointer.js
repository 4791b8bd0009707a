// Finding a point at which the pointer really reaches an element, and checking that it did.
import { changes, isRestless } from './changes.js';
import { boxesOf, elementAt, imageOf, isFrame, isVisible, lineage, nextFrame, Obstacle, sketch } from './dom.js';
import { frameMatrix, mapPoint } from './frames.js';
import { labelsOf } from './names.js';
import { isDisabled, roleOf } from './roles.js';
import { drawnFor } from './standins.js';

/** @typedef {import('./frames.js').Point} Point */

/** Tried in turn, since a sticky header or footer may cover any one of them. @type {ScrollLogicalPosition[]} */
const ALIGNMENTS = ['center', 'end', 'start'];
/** Fractions of a box: its centre, then towards its edges. */
const SPOTS = [
  [0.5, 0.5],
  [0.15, 0.5],
  [0.85, 0.5],
  [0.5, 0.15],
  [0.5, 0.85],
  [0.2, 0.2],
  [0.8, 0.2],
  [0.2, 0.8],
  [0.8, 0.8],
];
const PRESS_EVENTS = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu'];
const GUARD_MS = 3000;

/** The element, and what a person would click in its place. @param {Element} element */
const surfacesOf = element => [drawnFor(element) ?? element, ...labelsOf(element)];

/** @param {Element} layer */
const isClear = layer =>
  !roleOf(layer) && !layer.textContent.trim() && getComputedStyle(layer).backgroundColor === 'rgba(0, 0, 0, 0)';

/** @param {Element | null} hit @param {Element} element */
function reaches(hit, element) {
  const line = lineage(hit);
  if (line.includes(drawnFor(element) ?? element)) return true;
  // Text slotted straight into the element is reported as its host; and a button takes the clicks of all inside it.
  const ancestors = lineage(element);
  if (hit && element.getRootNode() !== hit.getRootNode() && ancestors.includes(hit) && element.querySelector('slot')) return true;
  if (hit && hit === element.closest('button, a[href], [role=button]')) return true;
  // The thumb that is drawn for a range, and the clear layer that scrolls a canvas, take the pointer for them.
  const near = ancestors.slice(1, 4).filter(box => box !== document.body && box !== document.documentElement);
  if (element.matches('input[type=range]') && near.slice(0, 2).some(thumb => line.slice(0, 3).includes(thumb))) return true;
  if (element.localName === 'canvas' && hit && isClear(hit) && near.some(box => line.includes(box))) return true;
  // A caption lets the pointer through to the shape that it names.
  const shape = element.parentElement;
  if (shape && line.slice(0, 3).includes(shape) && !roleOf(element) && getComputedStyle(element).pointerEvents === 'none')
    return getComputedStyle(shape).pointerEvents !== 'none' && shape !== document.body;
  const label = labelsOf(element).find(label => line.includes(label));
  return label !== undefined && !line.slice(0, line.indexOf(label)).some(between => between.matches('a[href], button'));
}

/** @param {Element} element */
async function checkStill(element) {
  const ancestors = new Set(lineage(element));
  const running = document.getAnimations().filter(({ playState }) => playState === 'running');
  const own = running.filter(({ effect }) =>
    ancestors.has(/** @type {Element} */ (/** @type {KeyframeEffect} */ (effect).target)),
  );
  /** @param {Animation} animation */
  const ends = animation => animation.effect?.getComputedTiming().endTime !== Infinity;
  // A button that pulses for ever is as still as it will get.
  if (own.length ? !own.some(ends) : !isRestless() && !running.some(ends)) return;
  const place = () => JSON.stringify(element.getBoundingClientRect());
  const first = place();
  for (let frames = own.some(({ pending }) => pending) ? 3 : 2; frames > 0; frames--) {
    await nextFrame();
    if (place() !== first) throw new Obstacle('it is still moving', true);
  }
}

/** @param {Element} surface @param {Point | undefined} position @returns {Point[]} */
function pointsOn(surface, position) {
  if (position) {
    const { x, y } = surface.getBoundingClientRect();
    return [{ x: x + surface.clientLeft + position.x, y: y + surface.clientTop + position.y }];
  }
  const inView = boxesOf(surface)
    .map(box => ({
      left: Math.max(box.left, 0),
      top: Math.max(box.top, 0),
      right: Math.min(box.right, innerWidth),
      bottom: Math.min(box.bottom, innerHeight),
    }))
    .filter(({ left, top, right, bottom }) => right > left && bottom > top);
  return SPOTS.flatMap(([across, down]) =>
    inView
      .slice(0, 4)
      .map(({ left, top, right, bottom }) => ({ x: left + (right - left) * across, y: top + (bottom - top) * down })),
  );
}

/**
 * @param {Element} element
 * @param {{enabled?: boolean, force?: boolean, position?: Point, scroll?: number, noScroll?: boolean, again?: boolean}} needs
 *   `again` is set from an action's second attempt on; `scroll` counts the attempts that an enclosing frame turned down.
 * @returns {Promise<Point & {scrolled: boolean, overFrame: boolean}>}
 */
export async function aim(element, { enabled, force, position, scroll, noScroll, again }) {
  if (!again) scrolledFrom.clear();
  const surfaces = surfacesOf(element).filter(isVisible);
  if (!surfaces.length) throw new Obstacle(whyNoBox(element), true);
  if (enabled && !force && isDisabled(element)) throw new Obstacle('it is disabled', true);
  if (!force) await checkStill(surfaces[0]);
  changes.restyled.add(element); // :hover and :active show in no mutation record.
  /** @type {Element | null} */
  let cover = null;
  const alignments = scroll ? [ALIGNMENTS[(scroll - 1) % ALIGNMENTS.length]] : [undefined, ...ALIGNMENTS];
  for (const block of noScroll ? [undefined] : alignments)
    for (const surface of surfaces) {
      if (block) await bringIntoView(surface, block);
      for (const point of pointsOn(surface, position)) {
        const hit = elementAt(point.x, point.y);
        if (force ? hit : reaches(hit, element)) return { ...point, scrolled: Boolean(block), overFrame: isFrame(hit) };
        if (block || noScroll) cover ??= hit;
      }
    }
  throw obstruction(cover, element);
}

/** @param {Element} element */
function whyNoBox(element) {
  if (element instanceof HTMLOptionElement) return 'it is an option of a closed list; use browser_select_option';
  return element.parentElement?.closest('canvas')
    ? 'it is drawn on a canvas; take a screenshot, and use click-at'
    : 'it is not visible';
}

/** Where each area was before aiming scrolled it. @type {Map<Element, ScrollToOptions>} */
const scrolledFrom = new Map();

/** @param {Element} surface @param {ScrollLogicalPosition} block */
async function bringIntoView(surface, block) {
  for (const area of lineage(surface))
    if (!scrolledFrom.has(area)) scrolledFrom.set(area, { left: area.scrollLeft, top: area.scrollTop, behavior: 'instant' });
  const clipped = edgeBeyond(surface);
  const scrollable = surface instanceof HTMLAreaElement ? imageOf(surface) : surface;
  scrollable?.scrollIntoView({ block, inline: 'center', behavior: 'instant' });
  if (clipped) await nextFrame(); // A map puts itself back.
}

/** Undoes the scrolling of an action that was refused, and says whether any is left: that of the frames around this one is. */
export function scrollBack() {
  let left = scrolledFrom.size > 0 && window !== top;
  for (const [area, place] of scrolledFrom) {
    area.scrollTo(place);
    left ||= area.scrollLeft !== place.left || area.scrollTop !== place.top;
  }
  scrolledFrom.clear();
  return left;
}

/** Names the edge that cuts an element off, of an area that has no scroll bars. @param {Element} element */
function edgeBeyond(element) {
  const box = element.getBoundingClientRect();
  for (const area of lineage(element).slice(1)) {
    if (area === document.body || !/hidden|clip/.test(getComputedStyle(area).overflow)) continue;
    const { left, top, right, bottom } = area.getBoundingClientRect();
    const sides = { left: box.right <= left, right: box.left >= right, top: box.bottom <= top, bottom: box.top >= bottom };
    const side = Object.entries(sides).find(([, beyond]) => beyond)?.[0];
    if (side && right > left && bottom > top) return `the ${side} edge of ${sketch(area).replace(/>.*/s, '>')}`;
  }
}

/** @param {Element | null} cover @param {Element} element */
function obstruction(cover, element) {
  const edge = element instanceof HTMLAreaElement ? undefined : edgeBeyond(element);
  if (edge) return new Obstacle(`it is out of view, beyond ${edge}; drag or scroll that area, or zoom out`, true);
  if (!cover)
    return new Obstacle('it is outside the viewport and cannot be scrolled in; if it shows on hover, hover its row first', true);
  if (getComputedStyle(element).pointerEvents === 'none')
    return new Obstacle('it takes no pointer input (pointer-events: none)', true);
  const ancestors = new Set(lineage(element));
  const layers = lineage(cover).filter(part => !ancestors.has(part));
  const layer = layers.findLast(part => part.matches('[role][aria-label], dialog')) ?? layers.at(-1) ?? cover;
  return new Obstacle(`it is covered by ${sketch(cover)}${layer === cover ? '' : ` in ${sketch(layer)}`}`, true);
}

/** Carries a point out of a child frame, provided that the frame is on top there. @param {Element} frame @param {Point} inner */
export async function aimThrough(frame, inner) {
  await checkStill(frame);
  const point = mapPoint(frameMatrix(frame), inner);
  const hit = elementAt(point.x, point.y);
  if (hit !== frame) throw obstruction(hit, frame);
  return point;
}

let pointerSeen = false;
const notePointer = () => {
  pointerSeen = true;
};

export function expectPointer() {
  pointerSeen = false;
  addEventListener('pointermove', notePointer, { capture: true, once: true });
}

export const sawPointer = () => pointerSeen;

/** @type {{stop: AbortController, hit?: boolean, cover?: string} | undefined} */
let guarding;

/** Swallows the coming click if the page puts something else under it at the last moment. @param {Element} element */
export function guard(element) {
  guarding?.stop.abort();
  /** @type {NonNullable<typeof guarding>} */
  const state = { stop: new AbortController() };
  guarding = state;
  /** @param {Event} event */
  const check = event => {
    if (!event.isTrusted || !(event instanceof MouseEvent)) return;
    if (state.hit === undefined) {
      const hit = elementAt(event.clientX, event.clientY);
      // Whole-pixel coordinates can fall just outside a small target, so the event's own path counts too.
      state.hit = event.composedPath().includes(element) || reaches(hit, element);
      if (!state.hit) state.cover = hit ? sketch(hit) : 'nothing';
    }
    if (state.hit) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of PRESS_EVENTS) addEventListener(type, check, { capture: true, signal: state.stop.signal });
  setTimeout(() => state.stop.abort(), GUARD_MS);
}

/** Keeps the release that ends an abandoned drag from counting as a click. */
export function swallowClick() {
  guarding?.stop.abort();
  guarding = { stop: new AbortController() };
  /** @param {Event} event */
  const swallow = event => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener('click', swallow, {
    capture: true,
    once: true,
    signal: AbortSignal.any([guarding.stop.signal, AbortSignal.timeout(GUARD_MS)]),
  });
}

export function verdict() {
  const { stop, hit, cover } = guarding ?? {};
  // A guard that timed out saw nothing, which proves nothing.
  const arrived = hit !== undefined || Boolean(stop?.signal.aborted);
  stop?.abort();
  return { arrived, cover };
}
