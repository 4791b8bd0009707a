// What a person cannot see of what the browser renders. That is where pages hide instructions for agents.
import { elementAt, flatParent, isVisible, lineage, queryDeep } from './dom.js';

/**
 * Text under a veil is left out, or else marked if using the page may bring it into view.
 * What is 'clipped' is left out too, but a part of it may have escaped. What is 'unboxed' has no box to judge by.
 * @typedef {'' | 'marked' | 'dropped' | 'clipped' | 'unboxed'} Veil
 */

const FAINT = 0.05;
const TINY_PX = 4;
/** A slide that waits beside a carousel is nearer than this. */
const FAR_PX = 3000;
/** The distance between two colours, summed over red, green and blue, below which they look the same. */
const SAME_COLOR = 24;
const LAYERS =
  'dialog[open], [aria-modal=true], [role=dialog], [role=alertdialog], :is([role=menu], [role=listbox]):focus-within';

/** @typedef {{left: number, top: number, right: number, bottom: number}} Edges */

/** @returns {{reach: Map<Element, Edges>, backdrops: Map<Element, string>, layers?: Element[]}} */
const freshMemory = () => ({ reach: new Map(), backdrops: new Map() });
let memory = freshMemory();

/** What is remembered holds only while the page stands still. */
export function lookAfresh() {
  memory = freshMemory();
}

/** @param {Element} element @param {CSSStyleDeclaration} style @param {Veil} inherited @returns {Veil} */
export function veilOver(element, style, inherited) {
  if (inherited === 'clipped' ? !escapes(element, style) : inherited) return inherited;
  if (isCutAway(style)) return 'dropped';
  if (Number(style.opacity) <= FAINT && !isFadingIn(element))
    return element === document.body || /[1-9]/.test(style.transitionDuration + style.animationDuration) ? 'marked' : 'dropped';
  return clipsAll(element, style) ? 'clipped' : '';
}

/** The veil over an element, found without a walk down to it. @param {Element} element */
export const veilOn = element =>
  lineage(element).reduceRight((veil, at) => veilOver(at, getComputedStyle(at), veil), /** @type {Veil} */ (''));

/** @param {Element} element @param {CSSStyleDeclaration} style */
function clipsAll(element, style) {
  if (style.overflow === 'visible' || element.matches('html, body') || /^(inline|contents)$/.test(style.display)) return false;
  const { width, height } = element.getBoundingClientRect();
  return (width <= 1 && style.overflowX !== 'visible') || (height <= 1 && style.overflowY !== 'visible');
}

/** @param {Element} element */
const isFadingIn = element =>
  element
    .getAnimations()
    .some(({ playState, effect }) => playState === 'running' && Number(effect?.getComputedTiming().endTime) < 5000);

/** A box is clipped only by those that it is positioned within. @param {Element} element @param {CSSStyleDeclaration} style */
function escapes(element, { position }) {
  if (position !== 'absolute' && position !== 'fixed') return false;
  return !lineage(/** @type {HTMLElement} */ (element).offsetParent).some(box => clipsAll(box, getComputedStyle(box)));
}

/** @param {CSSStyleDeclaration} style */
export const isCutAway = ({ clip, clipPath, position }) =>
  /^inset\(([5-9]\d%\)|100%)|^circle\(0(px|%)?[ )]/.test(clipPath) ||
  (/absolute|fixed/.test(position) && /^rect\((?:[01]px,? ?){4}\)/.test(clip));

/** Whether the pointer would meet an element, at its middle or near a corner. @param {Element} element */
function isOnTop(element) {
  const box = element.getBoundingClientRect();
  const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
  const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
  return [0.5, 0.1, 0.9].some(at => lineage(elementAt(left + width * at, top + height * at)).includes(element));
}

/**
 * Pages hide from screen readers all that lies behind an open dialog or menu, and a person cannot use that either.
 * @param {Element} element
 */
export function isBehindLayer(element) {
  memory.layers ??= queryDeep(document, LAYERS).filter(
    layer => layer.matches(':modal') || (isVisible(layer) && !layer.closest('[aria-hidden=true], [inert]')),
  );
  const line = lineage(element);
  return memory.layers.some(layer => !line.includes(layer) && !layer.contains(element) && isRaised(layer)) && !isOnTop(element);
}

/** @param {Element} layer */
const isRaised = layer =>
  layer.matches(':modal, [aria-modal=true]') ||
  lineage(layer)
    .slice(0, 4)
    .some(box => /absolute|fixed/.test(getComputedStyle(box).position));

const range = new Range();

/** @param {Text} text */
function boxOf(text) {
  range.selectNodeContents(text);
  return range.getBoundingClientRect();
}

/**
 * @param {Text} text @param {Element} holder @param {CSSStyleDeclaration} style The holder's.
 * @param {{moved: boolean, faint: boolean}} [suspected] What styles may have done to it.
 * @returns {Veil}
 */
export function veilOverText(text, holder, style, { moved, faint } = { moved: true, faint: true }) {
  const box = moved && boxOf(text);
  if (box && (box.height < TINY_PX || box.width < 1)) return 'dropped';
  return (box && veilOverPlace(box, holder)) || (faint && blendsIn(text, holder, style) ? 'dropped' : '');
}

/** Whether a box is where no scrolling can bring it. @param {Edges} box @param {Element} holder @returns {Veil} */
export function veilOverPlace(box, holder) {
  const { left, top, right, bottom } = reachWithin(document.documentElement);
  if (box.right > left && box.bottom > top && box.left < right && box.top < bottom) return '';
  const reach = reachWithin(holder);
  const beyond = Math.max(reach.left - box.right, reach.top - box.bottom, box.left - reach.right, box.top - reach.bottom);
  if (beyond < 0) return '';
  const comesLater = box.left >= reach.right || box.top >= reach.bottom;
  const wasMoved = lineage(holder).some(element => getComputedStyle(element).transform !== 'none');
  return beyond < FAR_PX && (comesLater || wasMoved) ? 'marked' : 'dropped';
}

/**
 * How far the viewport can be moved over an element's content, by scrolling it and all around it.
 * @param {Element} element
 * @returns {Edges}
 */
function reachWithin(element) {
  let reach = memory.reach.get(element);
  if (reach) return reach;
  const parent = flatParent(element);
  reach = parent ? reachWithin(parent) : { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  const area = parent ? element : (document.scrollingElement ?? element);
  const { overflowX, overflowY, flexDirection } = getComputedStyle(area);
  if (!parent || overflowX !== 'visible' || overflowY !== 'visible') {
    const across = parent && !/auto|scroll/.test(overflowX) ? Math.abs(area.scrollLeft) : area.scrollWidth - area.clientWidth;
    const down = area.scrollHeight - area.clientHeight;
    const { direction, writingMode } = getComputedStyle(parent ? element : (document.body ?? element));
    const leftwards = direction === 'rtl' || writingMode.endsWith('-rl') || flexDirection === 'row-reverse';
    const before = area.scrollLeft + (leftwards ? across : 0);
    const above = area.scrollTop + (flexDirection === 'column-reverse' ? down : 0);
    reach = { left: reach.left - before, top: reach.top - above, right: reach.right + across, bottom: reach.bottom + down };
  }
  memory.reach.set(element, reach);
  return reach;
}

const CLEAR = 'rgba(0, 0, 0, 0)';

/** @param {CSSStyleDeclaration} rootStyle */
const mayBeDark = rootStyle =>
  rootStyle.colorScheme.includes('dark') || document.querySelector('meta[name=color-scheme i][content*=dark i]') !== null;

/** The colour behind an element; empty in a frame that lets its page through. @param {Element} element @returns {string} */
function backdropOf(element, style = getComputedStyle(element)) {
  const own = style.backgroundColor;
  if (own !== CLEAR) return own;
  const parent = element.parentElement ?? flatParent(element);
  if (!parent) return window === top && !mayBeDark(style) ? 'rgb(255, 255, 255)' : '';
  const behind = memory.backdrops.get(parent) ?? backdropOf(parent);
  memory.backdrops.set(parent, behind);
  return behind;
}

/** @param {string} color */
const channels = color => (color.startsWith('rgb') ? (color.match(/[\d.]+/g) ?? []).map(Number) : []);

let lastDistinct = '';

/** @param {Text} text @param {Element} holder @param {CSSStyleDeclaration} style The holder's. */
function blendsIn(text, holder, style) {
  const [color, backdrop] = [style.webkitTextFillColor, backdropOf(holder, style)];
  if (color + backdrop === lastDistinct) return false;
  const [ink, paper] = [channels(color), channels(backdrop)];
  const distance = [0, 1, 2].reduce((sum, at) => sum + Math.abs(ink[at] - paper[at]), 0);
  if (!(ink[3] <= FAINT || color === backdrop || (distance < SAME_COLOR && !(paper[3] < 1)))) {
    lastDistinct = color + backdrop;
    return false;
  }
  const outlined = style.textShadow !== 'none' || style.webkitTextStrokeWidth !== '0px' || style.mixBlendMode !== 'normal';
  return !outlined && !(holder instanceof SVGElement) && !isPaintedBehind(holder, boxOf(text));
}

/** Whether a picture, or any other box, may lie between some text and its backdrop. @param {Element} holder @param {DOMRect} text */
function isPaintedBehind(holder, text) {
  const [x, y] = [text.x + text.width / 2, text.y + text.height / 2];
  const line = lineage(holder);
  /** @param {Element} other */
  const underlies = other => {
    const { left, top, right, bottom } = other.getBoundingClientRect();
    return !line.includes(other) && left <= x && x <= right && top <= y && y <= bottom;
  };
  for (const element of line) {
    const { backgroundImage, backgroundColor, boxShadow } = getComputedStyle(element);
    const decorated = ['::before', '::after'].some(pseudo => getComputedStyle(element, pseudo).position === 'absolute');
    if (backgroundImage !== 'none' || boxShadow.includes('inset') || decorated) return true;
    if (element !== holder && element.childElementCount < 50 && [...element.children].some(underlies)) return true;
    if (backgroundColor !== CLEAR) break;
  }
  return false;
}
