// Terminals and code editors draw their own text, and take input through a field that nobody sees.
import { lineage } from './dom.js';

/** No field that a person reads is narrower than this; none that stands behind a drawn line is taller. */
const CARET_PX = 32;

/** @param {Element} element */
const tiny = element => Math.min(element.clientWidth, element.clientHeight) <= 4;

/** @param {Element} field */
export function isStandIn(field) {
  if (!(field instanceof HTMLTextAreaElement))
    return Boolean(Reflect.get(field, 'editContext')) && !(/** @type {HTMLElement} */ (field).isContentEditable);
  const { opacity, zIndex } = getComputedStyle(field);
  const parent = field.parentElement;
  return (
    tiny(field) ||
    (opacity === '0' && field.clientWidth <= CARET_PX) ||
    (Number(zIndex) < 0 && field.clientHeight <= CARET_PX) ||
    (parent !== null && tiny(parent) && getComputedStyle(parent).overflow === 'hidden')
  );
}

/** What a field calls itself, or the boxes just around it do. @param {Element} field @returns {'terminal' | 'editor' | undefined} */
export function widgetKind(field) {
  for (const element of lineage(field).slice(0, 5)) {
    const words = ['role', 'aria-roledescription', 'aria-label', 'class']
      .map(name => element.getAttribute(name))
      .join(' ')
      .replace(/_|(?<=[a-z])(?=[A-Z])/g, ' ');
    if (/\b(x?term|terminal|shell|tty|console|repl)\b/i.test(words)) return 'terminal';
    if (/\b(editor|code)\b/i.test(words)) return 'editor';
  }
}

/** The box in which a stand-in's text is drawn, which is what a person clicks. @param {Element} field */
export const drawnFor = field =>
  isStandIn(field)
    ? lineage(field)
        .slice(1, 4)
        .find(box => box !== document.body && !tiny(box))
    : undefined;
