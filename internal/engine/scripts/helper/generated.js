// The text that CSS draws before and after an element, after https://www.w3.org/TR/css-content-3/.
import { counterValues, formatCounter } from './counters.js';

/** A string, a slash, a bracket or a word of a computed `content`, in which the browser has already replaced attr(). */
const TOKEN = /"(?:[^"\\]|\\.)*"|[/()]|[^\s"/(),]+/g;
const DEFAULT_QUOTES = ['“', '”'];

/**
 * What a pseudo-element says: its alternative text if it has one, with a space on each side unless it runs on with its
 * neighbours. Font glyphs are left in.
 * @param {Element} element @param {'::before' | '::after'} pseudo
 */
export function generatedText(element, pseudo) {
  const style = getComputedStyle(element, pseudo);
  const { content } = style;
  if (content === 'none' || content === '' || style.display === 'none') return '';
  if (style.visibility !== 'visible' && getComputedStyle(element).visibility === 'visible') return '';
  let text = '';
  let apart = style.display !== 'inline' && style.display !== 'contents';
  for (const [token, ...args] of terms(content)) {
    if (token === '/') [text, apart] = ['', true];
    else if (token.startsWith('"')) text += unquote(token);
    else if (token === 'open-quote' || token === 'close-quote') text += quotesOf(style)[token === 'open-quote' ? 0 : 1] ?? '';
    else if (token === 'counter' || token === 'counters')
      text += counterText(counterValues(element, pseudo, args[0]), token, args);
  }
  return text && apart ? ` ${text} ` : text;
}

/** Splits a value into its terms. A function is followed by its arguments, however deep. @param {string} value */
function terms(value) {
  /** @type {string[][]} */
  const found = [];
  let depth = 0;
  for (const token of value.match(TOKEN) ?? []) {
    if (token === '(') depth++;
    else if (token === ')') depth--;
    else if (depth) found.at(-1)?.push(token);
    else found.push([token]);
  }
  return found;
}

/** The browser writes only control characters by their number. @param {string} string */
const unquote = string => string.slice(1, -1).replace(/\\(?:[\da-f]{1,6} ?|(.))/g, (_, character) => character ?? ' ');

/** @param {CSSStyleDeclaration} style */
const quotesOf = ({ quotes }) =>
  quotes === 'auto' ? DEFAULT_QUOTES : terms(quotes).map(([mark]) => (mark === 'none' ? '' : unquote(mark)));

/** @param {number[]} values @param {'counter' | 'counters'} kind @param {string[]} args */
function counterText(values, kind, args) {
  if (kind === 'counter') return formatCounter(values[values.length - 1], args[1] ?? 'decimal');
  return values.map(value => formatCounter(value, args[2] ?? 'decimal')).join(unquote(args[1]));
}
