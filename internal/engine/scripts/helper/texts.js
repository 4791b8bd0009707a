// How locators match text.
import { collapse, flatChildren, shadowOf } from './dom.js';
import { UNRENDERED_TAGS } from './names.js';

/** @typedef {{text?: string, regex?: string, flags?: string, exact?: boolean}} Match */

/** @param {Match | undefined} match @returns {(text: string) => boolean} */
export function matcher({ text = '', regex, flags = '', exact } = {}) {
  if (regex !== undefined) {
    const pattern = new RegExp(regex, flags.replace(/[gy]/g, ''));
    return candidate => pattern.test(candidate);
  }
  const wanted = exact ? collapse(text) : collapse(text).toLowerCase();
  return candidate => (exact ? collapse(candidate) === wanted : collapse(candidate).toLowerCase().includes(wanted));
}

/** @param {Element} element */
const captionOf = element =>
  element instanceof HTMLInputElement && ['button', 'reset', 'submit'].includes(element.type) ? element.value : '';

/** @param {Node} node @param {Map<Node, string>} known @returns {string} */
export function textOf(node, known) {
  if (!(node instanceof Element)) return node instanceof Text ? node.data : '';
  if (UNRENDERED_TAGS.has(node.localName)) return '';
  const text = known.get(node) ?? (captionOf(node) || Array.from(flatChildren(node), child => textOf(child, known)).join(''));
  known.set(node, text);
  return text;
}

/** @param {Element} element */
const canHaveText = element => !element.closest('head, script, style, noscript');

/** Tests for a match anywhere in an element. @param {Match | undefined} match @returns {(node: Node) => boolean} */
export function hasText(match) {
  const [matches, known] = [matcher(match), new Map()];
  return node => node instanceof Element && matches(textOf(node, known)) && canHaveText(node);
}

/** @param {Element} element */
const isFilledSlot = element => element instanceof HTMLSlotElement && element.assignedNodes().length > 0;

/** Tests for being the smallest element with a match. Slotted text is its host's. @param {Match | undefined} match */
export function holdsText(match) {
  const has = hasText(match);
  /** @param {Element} element */
  const innermost = element => ![...flatChildren(element)].some(has);
  /** @param {Element} host */
  const slots = host => [...(shadowOf(host)?.querySelectorAll('slot') ?? [])].filter(isFilledSlot);
  return (/** @type {Element} */ element) =>
    has(element) && !isFilledSlot(element) && (innermost(element) || slots(element).some(slot => has(slot) && innermost(slot)));
}

/** Tests the runs of text between an element's children, one at a time. @param {Match | undefined} match */
export function ownsText(match) {
  const matches = matcher(match);
  return (/** @type {Element} */ element) => {
    const runs = [captionOf(element)];
    for (const child of [...element.childNodes, ...(shadowOf(element)?.childNodes ?? [])]) {
      if (child instanceof Text) runs[runs.length - 1] += child.data;
      else if (child instanceof Element) runs.push('');
    }
    const written = runs.filter(Boolean);
    return (written.length ? written : ['']).some(matches) && canHaveText(element);
  };
}
