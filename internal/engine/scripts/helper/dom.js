// The flat tree: the page as it is rendered, through slots and open and closed shadow roots.
import { observe } from './changes.js';

/** @type {WeakMap<Element, ShadowRoot>} */
const closedRoots = new WeakMap();
/** Elements that the agent added for the user to see. @type {WeakSet<Node>} */
export const ownElements = new WeakSet();

/** Elements that the browser says hold a frame; an object or an embed may. @type {WeakSet<Element>} */
export const frameOwners = new WeakSet();

/** A reason that the caller can act on. `retry` marks one that may pass by itself. */
export class Obstacle extends Error {
  /** @param {string} message @param {boolean} [retry] */
  constructor(message, retry = false) {
    super(message);
    this.retry = retry;
  }
}

/** @param {Element} element */
export function shadowOf(element) {
  const root = element.shadowRoot ?? closedRoots.get(element);
  if (root) observe(root);
  return root;
}

/** @param {ShadowRoot} root */
export const rememberClosedRoot = root => closedRoots.set(root.host, root);

/** @param {Element} element @returns {Iterable<Node>} */
export function flatChildren(element) {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  return assigned.length ? assigned : (shadowOf(element) ?? element).childNodes;
}

/** @param {Node} node @returns {Element | null} */
export function flatParent(node) {
  const parent = node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const slots = shadowOf(parent)?.querySelectorAll('slot') ?? [];
  return [...slots].find(slot => slot.assignedNodes().includes(/** @type {ChildNode} */ (node))) ?? parent;
}

/** The element and its ancestors, nearest first. @param {Element | null} element */
export function lineage(element) {
  const line = [];
  for (let at = element; at; at = flatParent(at)) line.push(at);
  return line;
}

/**
 * Matches a selector below scope and in every shadow tree there.
 * @param {Element | Document | ShadowRoot} scope
 * @param {string} selector
 * @returns {Element[]}
 */
export function queryDeep(scope, selector) {
  /** @type {Element[]} */
  const found = [];
  const matching = new Set(scope.querySelectorAll(selector));
  /** @param {Element} host */
  const enter = host => {
    const root = shadowOf(host);
    if (root && !ownElements.has(host)) for (const inner of queryDeep(root, selector)) found.push(inner);
  };
  if (scope instanceof Element) enter(scope);
  const walker = document.createTreeWalker(scope, NodeFilter.SHOW_ELEMENT);
  while (walker.nextNode()) {
    const element = /** @type {Element} */ (walker.currentNode);
    if (matching.has(element) && !ownElements.has(element)) found.push(element);
    enter(element);
  }
  return found;
}

/** @param {number} x @param {number} y */
export function elementAt(x, y) {
  let element = document.elementFromPoint(x, y);
  for (;;) {
    const inner = element && shadowOf(element)?.elementFromPoint(x, y);
    if (!inner || inner === element) return element;
    element = inner;
  }
}

export function focusedElement() {
  let element = document.activeElement;
  for (;;) {
    const inner = element && shadowOf(element)?.activeElement;
    if (!inner) return element;
    element = inner;
  }
}

/** The boxes that an element takes up; one with `display: contents` has its children's. @param {Element} element @returns {DOMRect[]} */
export function boxesOf(element) {
  if (element instanceof HTMLAreaElement) return boxOfArea(element);
  const boxes = [...element.getClientRects()].filter(box => box.width > 0 && box.height > 0);
  if (boxes.length || !['contents', 'inline'].includes(getComputedStyle(element).display)) return boxes;
  return [...flatChildren(element)].flatMap(child => {
    if (child instanceof Element) return boxesOf(child);
    const range = new Range();
    range.selectNodeContents(child);
    return [...range.getClientRects()].filter(box => box.width > 0);
  });
}

/** @param {Element} image @returns {Iterable<HTMLAreaElement>} */
export function areasOf(image) {
  const name = CSS.escape(image.getAttribute('usemap')?.slice(1) ?? '');
  const map = name && /** @type {Document} */ (image.getRootNode()).querySelector(`map[name="${name}"], map[id="${name}"]`);
  return map ? map.querySelectorAll('area') : [];
}

/** @param {HTMLAreaElement} area */
export const imageOf = area =>
  [.../** @type {Document} */ (area.getRootNode()).querySelectorAll('img[usemap]')].find(
    image => [...areasOf(image)].includes(area) && isVisible(image),
  );

/** @param {HTMLAreaElement} area @returns {DOMRect[]} */
function boxOfArea(area) {
  const image = imageOf(area)?.getBoundingClientRect();
  const numbers = (area.coords.match(/-?[\d.]+/g) ?? []).map(Number);
  if (!image || numbers.length < 3) return image ? [image] : [];
  const [x, y, radius] = numbers;
  const corners = /^circ/i.test(area.shape) ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  const [xs, ys] = [0, 1].map(axis => corners.filter((_, index) => index % 2 === axis));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return [new DOMRect(image.x + left, image.y + top, Math.max(...xs) - left, Math.max(...ys) - top)];
}

/** @param {Element} element */
export function isVisible(element) {
  if (element instanceof HTMLAreaElement) return boxOfArea(element).length > 0;
  const { display, visibility } = getComputedStyle(element);
  return visibility === 'visible' && (display === 'contents' || element.checkVisibility()) && boxesOf(element).length > 0;
}

/** @param {Element | null} element @returns {element is HTMLIFrameElement} */
export const isFrame = element =>
  element !== null && (element.localName === 'iframe' || element.localName === 'frame' || frameOwners.has(element));

/** @param {Element} element @param {string} attribute */
export function referencedBy(element, attribute) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  return (element.getAttribute(attribute)?.split(/\s+/) ?? []).flatMap(id => root.getElementById(id) ?? []);
}

/** Puts text on one line. @param {string} text */
export const collapse = text =>
  /^[!-~]+( [!-~]+)*$/.test(text)
    ? text
    : text
        .replace(/[\u200b\u00ad]/g, '')
        .replace(/[\s\p{Cc}]+/gu, ' ')
        .trim();

/** It drops a word that the cut runs through: the relay could not mask half of a secret. @param {string} text @param {number} length */
export function shorten(text, length) {
  if (text.length <= length) return text;
  const partial = /^((https?:)?\/|[\w.-]*\?)/.test(text) ? /[^/?&=]*$/ : /[!-~]*$/;
  return `${text
    .slice(0, length + 1)
    .replace(partial, '')
    .slice(0, length)
    .trimEnd()
    .toWellFormed()}…`;
}

/** Names an element in an error message. @param {Element} element */
export function sketch(element) {
  const attributes = ['id', 'class', 'role', 'type', 'aria-label']
    .filter(name => element.getAttribute(name))
    .map(name => ` ${name}="${shorten(collapse(element.getAttribute(name) ?? ''), 50)}"`);
  const text = element instanceof HTMLElement ? shorten(collapse(element.innerText.slice(0, 200)), 40) : '';
  return `<${element.localName}${attributes.join('')}>${text}`;
}

/** Resolves after the next frame. A frame that is out of sight gets none, hence the timer. @returns {Promise<void>} */
export function nextFrame() {
  return new Promise(resolve => {
    const fallback = setTimeout(resolve, 100);
    requestAnimationFrame(() => {
      clearTimeout(fallback);
      setTimeout(resolve);
    });
  });
}
