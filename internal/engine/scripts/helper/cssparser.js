// Cuts Playwright's dialect of CSS into compound selectors, and takes out the pseudo-classes that the browser cannot judge.

/**
 * @typedef {{name: string, args: Complex[]}} Pseudo A string or a number among the arguments is the `css` of a compound.
 * @typedef {{combinator: string, css: string, pseudos: Pseudo[]}} Compound The combinator is the one before it.
 * @typedef {Compound[]} Complex
 */

const STRING = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/.source;
const TOKENS = new RegExp(
  `${STRING}|\\[(?:${STRING}|\\\\.|[^\\]"'\\\\])*\\]|\\\\(?:[\\da-f]{1,6}\\s?|.)|/\\*.*?\\*/|::?[\\w-]+\\(?|\\s+|.`,
  'gis',
);
const OWN_PSEUDO =
  /^:(?:(visible|scope)|(is|where|not|has|light|nth-match|text|text-is|text-matches|has-text|left-of|right-of|above|below|near)\()$/i;

export const malformed = () => new SyntaxError('malformed selector');

/** @param {string} selector @returns {Complex[]} */
export function parseCSS(selector) {
  const tokens = (selector.match(TOKENS) ?? []).filter(token => !token.startsWith('/*')).reverse();
  return readList(tokens, undefined);
}

/** @param {string[]} tokens the next is the last @param {string | undefined} end @returns {Complex[]} */
function readList(tokens, end) {
  const list = [readComplex(tokens)];
  for (let token = tokens.pop(); token !== end; token = tokens.pop()) {
    if (token !== ',') throw malformed();
    list.push(readComplex(tokens));
  }
  return list;
}

/** @param {string[]} tokens @returns {Complex} */
function readComplex(tokens) {
  /** @type {Complex} */
  const complex = [];
  for (;;) {
    let combinator = '';
    while (/^[\s>+~]/.test(tokens.at(-1) ?? '')) combinator += tokens.pop()?.trim();
    const compound = readCompound(tokens, combinator);
    const isEmpty = !compound.css && !compound.pseudos.length;
    if (combinator.length > 1 || (isEmpty && (combinator || !complex.length))) throw malformed();
    if (isEmpty) return complex;
    if (combinator && !complex.length) complex.push({ combinator: '', css: '', pseudos: [{ name: 'scope', args: [] }] });
    complex.push(compound);
  }
}

/** @param {string[]} tokens @param {string} combinator @returns {Compound} */
function readCompound(tokens, combinator) {
  /** @type {Compound} */
  const compound = { combinator, css: '', pseudos: [] };
  for (let depth = 0; tokens.length && (depth || !/^[\s>+~,)]/.test(tokens[tokens.length - 1])); ) {
    const token = /** @type {string} */ (tokens.pop());
    const [, plain, functional] = (!depth && token.match(OWN_PSEUDO)) || [];
    if (plain || functional) {
      compound.pseudos.push({ name: (plain ?? functional).toLowerCase(), args: plain ? [] : readList(tokens, ')') });
      continue;
    }
    compound.css += token;
    if (/^(:.*)?\($/.test(token)) depth++;
    else if (token === ')') depth--;
  }
  return compound;
}

/** @param {Complex | undefined} arg */
const wordOf = arg => (arg?.length === 1 && !arg[0].pseudos.length ? arg[0].css : '');

/** @param {Complex | undefined} arg */
export const numberIn = arg => (/^\d+(\.\d+)?$/.test(wordOf(arg)) ? Number(wordOf(arg)) : undefined);

/** @param {Complex | undefined} arg */
export function stringIn(arg) {
  if (!new RegExp(`^(?:${STRING})$`, 's').test(wordOf(arg))) throw malformed();
  return wordOf(arg)
    .slice(1, -1)
    .replace(
      /\\(?:([\da-f]{1,6})\s?|(.))/gis,
      (_, hex, plain) => plain ?? String.fromCodePoint(Math.min(parseInt(hex, 16), 0x10ffff)),
    );
}
