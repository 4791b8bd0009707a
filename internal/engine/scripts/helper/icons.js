// A hint for a control that shows only a picture, from what its author called that.

const FILLER = new Set(
  `a action active btn button clickable component container control default disabled el fa fab far fas fw glyph glyphicon has ico icon
  iconfont icons image img inline is item js lg link material md mdi only outline outlined primary regular root round rounded
  secondary sm small solid svg symbols text ui wrapper xl xs`.split(/\s+/),
);
const NAMING = ['data-icon', 'icon', 'href', 'xlink:href', 'src', 'data-testid', 'data-action', 'name', 'class', 'id'];
/** How the classes that only style begin. */
const STYLING = new Set(
  `absolute bg block border css cursor d duration fill flex font gap h items justify opacity relative sc shrink size stroke text
  transition w`.split(/\s+/),
);
const MAX_ICON_PX = 150;
const MAX_WORDS = 3;

/** An icon font draws a word as one picture. @param {CSSStyleDeclaration} style */
export const usesIconFont = style => /icons?\b|symbols|awesome/i.test(style.fontFamily.split(',')[0]);

/** @param {Element} part @param {string} attribute */
function wordsIn(part, attribute) {
  const value = part.getAttribute(attribute) ?? '';
  const isAddress = /href|src/.test(attribute);
  if (isAddress && (part.localName === 'a' || value.startsWith('data:'))) return [];
  const names = isAddress ? [value.replace(/\?.*|\.\w+$/g, '').replace(/.*[/#]/, '')] : value.split(/\s+/);
  const words = names
    .filter(name => !/[\d:[]/.test(name) && !STYLING.has(name.split('-')[0]))
    .flatMap(name => name.split(/[\W_]+|(?<=[a-z])(?=[A-Z])/));
  return words.map(word => word.toLowerCase()).filter(word => word && !FILLER.has(word));
}

/** @param {Element} control */
export function iconHint(control) {
  if (control.clientWidth > MAX_ICON_PX) return '';
  const parts = [...control.querySelectorAll('use, svg, img, i, span')].slice(0, 4).reverse();
  for (const part of [...parts, control]) {
    const word = part.textContent.trim();
    if (/^\w{2,30}$/.test(word) && usesIconFont(getComputedStyle(part))) return word;
    for (const attribute of NAMING) {
      const words = [...new Set(wordsIn(part, attribute))].filter(word => word.length <= 20 && (word.length > 1 || word === 'x'));
      if (words.length) return words.slice(-MAX_WORDS).join('-');
    }
  }
  return '';
}
