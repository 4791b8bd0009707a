// Editable content: its text line by line, selecting it, and the clipboard events by which editors take and give exact text.
import { flatChildren, nextFrame, Obstacle } from './dom.js';
import { marked, markFor } from './flow.js';

/** Editors keep the caret in place with these. */
const FILLERS = /\u200b|\u2060|\ufeff/g;

/** The editable region that an element is part of. One inside a read-only island is its own. @param {HTMLElement} element */
export function editingHost(element) {
  let host = element;
  while (host !== document.body && host.parentElement?.isContentEditable) host = host.parentElement;
  return host;
}

/**
 * The editable text below root, with one line break where a person sees one; innerText doubles them.
 * @param {Element} root
 * @param {{cut?: Element, withMarks?: boolean}} [options] `cut` is an element whose text is replaced by one NUL.
 */
export function editableText(root, { cut, withMarks } = {}) {
  /** @type {string[]} */
  const lines = [];
  let line = '';
  const endLine = () => {
    lines.push(line.replace(FILLERS, '').replaceAll('\u00a0', ' '));
    line = '';
  };
  /** @param {Element} element @param {string} marks */
  function visit(element, marks) {
    const { display, whiteSpaceCollapse } = getComputedStyle(element);
    if (display === 'none') return;
    if (element.localName === 'br') return endLine();
    const block = !/^inline|contents/.test(display);
    if (block && line) endLine();
    if (withMarks) marks += markFor(element, element.localName) ?? '';
    if (element === cut) line += '\0';
    else
      for (const child of flatChildren(element)) {
        if (child instanceof Element) visit(child, marks);
        else if (child instanceof Text && (withMarks || /** @type {HTMLElement} */ (element).isContentEditable)) {
          const data = marks ? marked(child.data, marks) : child.data;
          const text = whiteSpaceCollapse === 'collapse' ? data.replace(/[ \t\n]+/g, ' ') : data;
          line += whiteSpaceCollapse === 'collapse' && /^$| $/.test(line) ? text.replace(/^ /, '') : text;
        }
      }
    if (block && line) endLine();
  }
  visit(root, '');
  if (line) endLine();
  return lines.join('\n');
}

/** The mentions, pictures and other things in the lines of an editor that are not its text. @param {Element} scope */
export const objectsIn = scope =>
  [...scope.querySelectorAll('img, [contenteditable=false]')].filter(object =>
    object instanceof HTMLImageElement
      ? object.width > 8
      : squeeze(object.textContent) && getComputedStyle(object).display.startsWith('inline') && !object.ariaHidden,
  );

/** @param {string} text */
export const squeeze = text => text.replace(FILLERS, '').replace(/\s/g, '');

/** A shadow tree has its own view of the selection. @param {Element} element @returns {Selection} */
const selectionAround = element => /** @type {any} */ (element.getRootNode()).getSelection?.() ?? getSelection();

/**
 * The range from a part's first text to its last. Editors map text positions more faithfully than element ones.
 * @param {HTMLElement} part
 */
function textRange(part) {
  const texts = [];
  for (const walker = document.createTreeWalker(part, NodeFilter.SHOW_TEXT); walker.nextNode(); ) {
    const text = /** @type {Text} */ (walker.currentNode);
    if (text.parentElement?.isContentEditable && /[^ \t\n]/.test(text.data)) texts.push(text);
  }
  const range = new Range();
  const last = texts.at(-1);
  range.setStart(texts[0] ?? part.querySelector('br')?.parentNode ?? part, 0);
  if (last) range.setEnd(last, last.length);
  else range.collapse(true);
  return range;
}

/**
 * Selects an editor or a part of one, or puts the caret at its end, and gives the editor time to follow.
 * @param {HTMLElement} scope @param {{atEnd?: boolean}} [options]
 */
export async function selectContents(scope, { atEnd } = {}) {
  const whole = scope === editingHost(scope);
  const range = textRange(scope);
  // An editor may draw only some of its lines; its element spans them all.
  if (whole && !range.collapsed) range.selectNodeContents(scope);
  if (atEnd) range.collapse(false);
  const [wanted, collapsed] = [squeeze(String(range)), range.collapsed];
  getSelection()?.setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
  await nextFrame();
  const selection = selectionAround(scope);
  const inside = scope.contains(selection.anchorNode) && scope.contains(selection.focusNode);
  const kept = inside && (whole ? collapsed || !selection.isCollapsed : squeeze(String(selection.getRangeAt(0))) === wanted);
  if (!kept) throw new Obstacle('the editor does not let it be selected alone; click into it, and use keys', true);
}

/**
 * Neither event touches the user's clipboard.
 * @param {Element} target
 * @param {'paste' | 'copy'} type
 * @param {DataTransfer} clipboardData
 */
const handled = (target, type, clipboardData) =>
  !target.dispatchEvent(new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true }));

/**
 * Editors indent and complete what is typed, but not what is pasted. Says whether the page took it.
 * @param {Element} target
 * @param {string} text
 */
export function offerPaste(target, text) {
  const data = new DataTransfer();
  data.setData('text/plain', text);
  return handled(target, 'paste', data);
}

/** What an editor says is selected, drawn or not; nothing if it leaves copying to the browser. @param {Element} target */
export function askForCopy(target) {
  const data = new DataTransfer();
  return handled(target, 'copy', data) ? data.getData('text/plain') : undefined;
}
