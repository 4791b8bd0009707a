// Coordinates across a frame's border, padding and transforms.
import { lineage } from './dom.js';

/** @typedef {{x: number, y: number}} Point */

/** Maps a frame's own viewport to this one. Perspective is left out. @param {Element} frame */
export function frameMatrix(frame) {
  let linear = new DOMMatrix();
  for (const element of lineage(frame)) {
    const { transform, rotate, scale } = getComputedStyle(element);
    const parts = [
      /^[-\d.]+deg$/.test(rotate) ? `rotate(${rotate})` : '',
      scale === 'none' ? '' : `scale(${scale.split(' ').slice(0, 2)})`,
      transform === 'none' ? '' : transform,
    ];
    const { a, b, c, d } = new DOMMatrix(parts.join(' ').trim());
    linear = new DOMMatrix([a, b, c, d, 0, 0]).multiply(linear);
  }
  // An affine transform keeps a box's centre at the centre of its bounding rectangle.
  const { x, y, width, height } = frame.getBoundingClientRect();
  const { offsetWidth, offsetHeight, clientLeft, clientTop, currentCSSZoom = 1 } = /** @type {HTMLElement} */ (frame);
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  return new DOMMatrix()
    .translate(x + width / 2, y + height / 2)
    .multiply(linear)
    .scale(currentCSSZoom)
    .translate(
      clientLeft + Number.parseFloat(paddingLeft) - offsetWidth / 2,
      clientTop + Number.parseFloat(paddingTop) - offsetHeight / 2,
    );
}

/** @param {DOMMatrix} matrix @param {Point} point @returns {Point} */
export function mapPoint(matrix, point) {
  const { x, y } = matrix.transformPoint(point);
  return { x, y };
}

/** Where a frame's content starts, given where this one's does. @param {Element} frame @param {Point} origin */
export function contentOrigin(frame, origin) {
  const { e, f } = frameMatrix(frame);
  return { x: origin.x + e, y: origin.y + f };
}

/** @type {Map<HTMLElement, string | null>} */
const masked = new Map();
let maskBroken = false;
const maskWatcher = new MutationObserver(() => {
  maskBroken = true;
});

/** Blanks a frame for a capture. An important inline style beats every other. @param {HTMLElement} frame */
export function mask(frame) {
  if (!masked.size) maskBroken = false;
  masked.set(frame, frame.getAttribute('style'));
  frame.style.setProperty('transition', 'none', 'important');
  frame.style.setProperty('opacity', '0', 'important');
  frame.style.setProperty('visibility', 'hidden', 'important');
  for (const animation of frame.getAnimations()) if (animation instanceof CSSTransition) animation.cancel();
  maskWatcher.observe(frame, { attributeFilter: ['style'] });
}

/** Puts the frames back, and says whether the page left the masks alone. */
export function unmask() {
  const intact = !maskBroken && !maskWatcher.takeRecords().length;
  maskWatcher.disconnect();
  for (const [frame, style] of masked) {
    frame.style.cssText = style ?? ''; // A strict CSP forbids setting the attribute.
    if (style === null && frame.getAttribute('style') === '') frame.removeAttribute('style');
  }
  masked.clear();
  return intact;
}
