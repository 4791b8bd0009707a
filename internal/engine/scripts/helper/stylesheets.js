// Asking every element for its rarer styles would double the cost of a snapshot. The style sheets tell which few to ask.

/** Words and figures, and the signs that mean something alone. An icon font's glyphs are none of these. */
export const MEANINGFUL = /[\p{L}\p{N}\p{Sc}*%✓✔✗✘★]/u;
/** Stands for a sheet that cannot be read, as one from another site cannot, or for a rule that is not understood. */
const ANY = '*';

/** @type {WeakMap<CSSStyleSheet, {rules: number, selectors: string[]}>} */
const known = new WeakMap();

/** @param {CSSStyleDeclaration} style */
const isRare = ({ content, textDecorationLine, clip, clipPath }) =>
  (content !== 'none' && MEANINGFUL.test(content)) || textDecorationLine.includes('line-through') || Boolean(clip || clipPath);

/** @param {CSSRuleList} rules @returns {string[]} */
const selectorsIn = rules =>
  [...rules].flatMap(rule => {
    if (rule instanceof CSSImportRule) return rule.styleSheet ? selectorsOf(rule.styleSheet) : [];
    const nested = 'cssRules' in rule ? selectorsIn(/** @type {CSSRuleList} */ (rule.cssRules)) : [];
    if (!(rule instanceof CSSStyleRule)) return nested;
    const own = rule.selectorText.replace(/(?<=^|[ ,>])(?=::)/g, '*').replace(/::(before|after)/g, '');
    const resolved = nested.map(selector => selector.replaceAll('&', `:is(${own})`));
    return isRare(rule.style) ? [own, ...resolved] : resolved;
  });

/** @param {CSSStyleSheet} sheet */
function selectorsOf(sheet) {
  try {
    const rules = sheet.cssRules.length;
    if (known.get(sheet)?.rules !== rules) known.set(sheet, { rules, selectors: selectorsIn(sheet.cssRules) });
    return known.get(sheet)?.selectors ?? [];
  } catch {
    return [ANY];
  }
}

/** The elements of a tree that a sheet may give generated text, a line through, or a clip. @param {Document | ShadowRoot} root */
export function rarelyStyled(root) {
  const selectors = new Set([...root.styleSheets, ...root.adoptedStyleSheets].flatMap(selectorsOf));
  // :is() forgives a selector that it cannot use.
  return selectors.size ? root.querySelectorAll(selectors.has(ANY) ? ANY : `:is(${[...selectors].join()})`) : [];
}
