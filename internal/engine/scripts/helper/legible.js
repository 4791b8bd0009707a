// The text that a picture of the page could show, for the relay to look for secrets in. Those never come into the page.
import { shadowOf } from './dom.js';

/** What listLegible last told of. @type {(Text | Element)[]} */
let listed = [];

/** @param {Text | Element} node */
function textOf(node) {
  if (node instanceof Text) return node.data;
  if (node instanceof HTMLSelectElement) return [...node.selectedOptions].map(({ label }) => label).join(' ');
  if (node instanceof HTMLTextAreaElement) return node.value || node.placeholder;
  return node instanceof HTMLInputElement && node.type !== 'password' ? node.value || node.placeholder : '';
}

/** @param {Node} root */
function collect(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = /** @type {Text | Element} */ (walker.currentNode);
    const shadow = node instanceof Element && shadowOf(node);
    if (shadow) collect(shadow);
    if (textOf(node).trim() && !node.parentElement?.matches('script, style')) listed.push(node);
  }
}

export function listLegible() {
  listed = [];
  collect(document);
  return listed.map(textOf);
}

/** The four corners of each box in which some of the listed texts are drawn. @param {number[]} indexes */
export function cornersOfLegible(indexes) {
  const boxes = indexes.flatMap(index => {
    const node = listed[index];
    if (node instanceof Element) return [...node.getClientRects()];
    const range = new Range();
    range.selectNode(node.isConnected ? node : document.documentElement);
    return [...range.getClientRects()];
  });
  listed = [];
  return boxes.flatMap(({ left, right, top, bottom }) => [left, right].flatMap(x => [top, bottom].map(y => ({ x, y }))));
}
