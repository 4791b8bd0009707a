// Outlines that show the user which element is meant.
import { ownElements } from './dom.js';

const LOOK = 'outline: 2px solid #1a63d8; background: #1a63d833';

/** @type {Map<Element, HTMLElement>} */
const outlines = new Map();

/** @param {Element} element @param {string} style */
export function highlight(element, style) {
  unhighlight(element);
  const outline = document.createElement('div');
  outline.popover = 'manual'; // The top layer is above every dialog.
  outline.style.cssText = `all: initial; position: fixed; pointer-events: none; ${LOOK}; ${style}`;
  ownElements.add(outline);
  outlines.set(element, outline);
  document.documentElement.append(outline);
  outline.showPopover();
  (function follow() {
    if (!element.isConnected) unhighlight(element);
    if (!outline.isConnected) return;
    const { x, y, width, height } = element.getBoundingClientRect();
    Object.assign(outline.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
    requestAnimationFrame(follow);
  })();
}

/** @param {Element} [element] Without one, every outline goes. */
export function unhighlight(element) {
  for (const [target, outline] of outlines) {
    if (element && element !== target) continue;
    outline.remove();
    outlines.delete(target);
  }
}
