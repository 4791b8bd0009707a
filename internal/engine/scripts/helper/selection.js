// Selecting text by its words, and telling what is selected.
import { flatChildren, focusedElement, isVisible, nextFrame, Obstacle, shorten } from './dom.js';
import { squeeze } from './editable.js';
import { fieldOf, focus, isTextControl, takesText } from './fields.js';
import { handleFor } from './refs.js';
import { isPassword } from './roles.js';
import { noteCaretPlaced } from './settle.js';
import { drawnFor } from './standins.js';

/** @typedef {{words: string, nth: number, caret: '' | 'before' | 'after'}} Wanted */

/** Where the words are in a text. Any run of white space matches any other. @param {string} text @param {Wanted} wanted */
function locateWords(text, { words, nth }) {
  const matches = [
    ...text.matchAll(
      new RegExp(
        words
          .trim()
          .replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')
          .replace(/\s+/g, '\\s+'),
        'g',
      ),
    ),
  ];
  /** Whole words only, as `shorten` gives. @param {RegExpExecArray} match */
  const around = ({ index }) =>
    JSON.stringify(shorten(text.slice(Math.max(text.lastIndexOf(' ', index), text.lastIndexOf('\n', index)) + 1), 60));
  if (!matches.length) throw new Obstacle('those words are not there; letter case counts', true);
  if (nth > matches.length) throw new Obstacle(`those words are there ${matches.length} times only`);
  if (!nth && matches.length > 1)
    throw new Obstacle(
      `those words are there ${matches.length} times (${matches.slice(0, 3).map(around).join(', ')}); give more words, or --nth`,
    );
  const { index, 0: found } = matches[Math.max(nth, 1) - 1];
  return [index, index + found.length];
}

/** @param {Element} scope @param {Wanted} wanted */
function rangeOf(scope, wanted) {
  let text = '';
  /** @type {{node: Text, start: number}[]} */
  const pieces = [];
  /** @param {Element} element */
  function gather(element) {
    const { display, visibility } = getComputedStyle(element);
    if (display === 'none' || element.matches('textarea, select')) return;
    const apart = element.localName === 'br' || !/^inline|contents/.test(display) ? '\n' : '';
    text += apart;
    for (const node of flatChildren(element))
      if (node instanceof Element) gather(node);
      else if (node instanceof Text && visibility === 'visible') {
        pieces.push({ node, start: text.length });
        text += node.data;
      }
    text += apart;
  }
  gather(scope);
  const [from, to] = locateWords(text, wanted);
  const [first, last] = [from, to - 1].map(at => pieces.findLast(({ start }) => start <= at) ?? pieces[0]);
  const range = new Range();
  range.setStart(first.node, from - first.start);
  range.setEnd(last.node, to - last.start);
  return range;
}

/** An editor that draws its own text follows only the pointer. @param {Element} box @param {Range} range @param {Wanted} wanted */
function pointsFor(box, range, { caret }) {
  const [origin, lines] = [box.getBoundingClientRect(), [...range.getClientRects()]];
  /** @param {DOMRect} line @param {number} x */
  const point = (line, x) => ({ x: x - origin.x - box.clientLeft, y: line.y + line.height / 2 - origin.y - box.clientTop });
  const last = lines[lines.length - 1];
  const [start, end] = [point(lines[0], lines[0].left + 1), point(last, last.right - 1)];
  return { box: handleFor(box), points: { '': [start, end], before: [start], after: [end] }[caret] };
}

/**
 * With no target, it looks in the field that has the focus, or else in the page.
 * @param {Element | undefined} target
 * @param {Wanted} wanted
 */
export async function selectWords(target, wanted) {
  const focused = focusedElement();
  const scope = target ?? (focused && takesText(focused) ? focused : document.body);
  const field = scope === document.body ? scope : fieldOf(scope);
  const drawn = drawnFor(field);
  if (drawn) return pointsFor(drawn, rangeOf(drawn, wanted), wanted);
  if (isPassword(field)) throw new Obstacle('it is a password field');
  if (!isVisible(scope)) throw new Obstacle('it is not visible', true);
  if (isTextControl(field)) {
    if (field.selectionStart === null) throw new Obstacle(`a ${field.type} field has no selection; replace its whole value`);
    const [from, to] = locateWords(field.value, wanted);
    focus(field);
    await nextFrame();
    field.setSelectionRange(wanted.caret === 'after' ? to : from, wanted.caret === 'before' ? from : to);
  } else await selectInDocument(scope, wanted);
  noteCaretPlaced();
}

/** @param {Element} scope @param {Wanted} wanted */
async function selectInDocument(scope, wanted) {
  const holder = /** @type {HTMLElement} */ (rangeOf(scope, wanted).startContainer.parentElement ?? scope);
  if (holder.isContentEditable) focus(holder, { preventScroll: true });
  else if (wanted.caret) throw new Obstacle('those words cannot be edited, so there is no caret to put there');
  else if (document.activeElement instanceof HTMLElement) document.activeElement.blur(); // Or keys would go on into it.
  holder.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  await nextFrame(); // An editor restores its last selection as it takes the focus, and may draw its text anew.
  const range = rangeOf(scope, wanted);
  if (wanted.caret) range.collapse(wanted.caret === 'before');
  getSelection()?.setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
  await nextFrame();
  const now = getSelection()?.rangeCount ? getSelection()?.getRangeAt(0) : undefined;
  if (
    !now ||
    (squeeze(selectedText()) !== squeeze(wanted.caret ? '' : wanted.words) && squeeze(String(now)) !== squeeze(String(range)))
  )
    throw new Obstacle('the page moved the selection away; use the pointer or keys');
}

export function selectedText() {
  const focused = focusedElement();
  if (!focused || !isTextControl(focused)) return String(getSelection());
  return isPassword(focused) ? '' : focused.value.slice(focused.selectionStart ?? 0, focused.selectionEnd ?? 0);
}
