// What a video shows over the page: chapter cards, the names of actions, and a pointer. None of it takes input.
import { ownElements } from './dom.js';

/** @typedef {import('./frames.js').Point} Point */

/** The pointer stays between actions, but not for ever if the relay is killed. */
const POINTER_LINGER_MS = 10_000;
const LETTERS = 'color: #fff; font-family: system-ui, sans-serif; overflow-wrap: anywhere';
const POINTER =
  'width: 18px; height: 26px; background: #111; ' +
  'clip-path: polygon(0 0, 100% 62%, 58% 64%, 80% 95%, 62% 100%, 40% 68%, 0 88%)';

/** @type {HTMLElement | undefined} */
let stage;

/** @param {string} style @param {(Node | string)[]} children */
function box(style, ...children) {
  const made = document.createElement('div');
  made.style.cssText = style;
  made.append(...children);
  return made;
}

export function clearStage() {
  stage?.remove();
  stage = undefined;
}

/** @param {HTMLElement[]} parts @param {number} ms */
function raise(parts, ms) {
  clearStage();
  const raised = box('all: initial !important; position: fixed !important; inset: 0 !important; pointer-events: none !important');
  raised.popover = 'manual'; // The top layer is above every dialog.
  raised.attachShadow({ mode: 'closed' }).append(...parts);
  ownElements.add(raised);
  document.documentElement.append(raised);
  raised.showPopover();
  stage = raised;
  setTimeout(() => raised.remove(), ms);
}

/** @param {{title: string, description: string, ms: number}} card */
export function showCard({ title, description, ms }) {
  const words = [box('font-size: 40px; font-weight: 600', title), box('font-size: 20px; white-space: pre-line', description)];
  const layout = 'position: fixed; inset: 0; display: grid; gap: 12px; place-content: center; padding: 8%; text-align: center';
  raise([box(`${layout}; background: #111c; backdrop-filter: blur(6px); ${LETTERS}`, ...words)], ms);
}

/**
 * @param {{title: string, position: string, ms: number, style: {point?: string, highlight?: string, title?: string},
 *   box?: {x: number, y: number, width: number, height: number}, point?: Point, pointer?: {from: Point, to: Point}}} callout
 */
export function showCallout({ title, position, ms, style, box: around, point, pointer }) {
  const at = (/** @type {Point} */ { x, y }) => `position: fixed; left: ${x}px; top: ${y}px`;
  const [edge, side] = position.split('-');
  const place = `position: fixed; ${edge}: 16px; ${side ? `${side}: 16px` : 'left: 50%; translate: -50%'}`;
  const passing = [];
  if (around && style.highlight)
    passing.push(box(`${at(around)}; width: ${around.width}px; height: ${around.height}px; ${style.highlight}`));
  if (point && style.point) passing.push(box(`${at(point)}; translate: -50% -50%; ${style.point}`));
  if (title)
    passing.push(
      box(
        `${place}; max-width: 60%; padding: 8px 14px; border-radius: 8px; background: #111d; font-size: 18px; ${LETTERS};
        ${style.title ?? ''}`,
        title,
      ),
    );
  if (!pointer) return raise(passing, ms);
  const arrow = box(`${at(pointer.to)}; filter: drop-shadow(0 0 1px #fff) drop-shadow(0 0 1px #fff)`, box(POINTER));
  const callout = box('', ...passing);
  raise([callout, arrow], ms + POINTER_LINGER_MS);
  const away = `${pointer.from.x - pointer.to.x}px ${pointer.from.y - pointer.to.y}px`;
  arrow.animate({ translate: [away, '0 0'] }, { duration: Math.min(ms * 0.7, 600), easing: 'ease-in-out' });
  setTimeout(() => callout.remove(), ms);
}
