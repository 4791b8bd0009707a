// Asking every element for every style that could hide it would double the cost of a snapshot. The style sheets tell which to ask.
import { perCall } from './memo.js';

/** What a style may do to an element, as bits. */
export const GENERATES = 1;
export const VEILS = 2;
export const MOVES = 4;
export const COLORS = 8;
const INLINE = VEILS | MOVES | COLORS;

/** Stands for a sheet that cannot be read, as one from another site cannot, and for more selectors than are worth matching. */
const ANY = '*';
const MAX_SELECTORS = 100;
/** Their attributes can hide what is in them. */
const SELF_STYLED = new Set(['font', 'iframe', 'svg']);
const FAR = /-\d|\d{3}|%|v[wh]|var|calc/;

/** @type {[number, (style: CSSStyleDeclaration) => unknown][]} */
const EFFECTS = [
  [GENERATES, ({ content }) => /[^\s"\p{Co}]/u.test(content) && content !== 'none'],
  [VEILS, ({ cssText }) => /opacity|overflow|content-visibility|clip|line-through|animation|var\(/.test(cssText)],
  [
    MOVES,
    ({ cssText, fontSize }) =>
      /position|transform|translate|scale|zoom|animation|text-indent|font: [^;]*var/.test(cssText) ||
      cssText.match(/(margin|padding)[^;]*/g)?.some(declaration => FAR.test(declaration)) ||
      /^(0(?!\.[5-9]\d*r?em)|[1-4](\.\d*)?p|[1-4]?\d%)|var|calc/.test(fontSize),
  ],
  [COLORS, ({ cssText }) => /color|background/.test(cssText)],
];

/** @typedef {{selector: string, effects: number}} Rule */

/** @type {WeakMap<CSSStyleSheet, {length: number, rules: Rule[]}>} */
const known = new WeakMap();

/** @param {CSSRuleList} list @returns {Rule[]} */
const rulesIn = list =>
  [...list].flatMap(rule => {
    if (rule instanceof CSSImportRule) return rule.styleSheet ? rulesOf(rule.styleSheet) : [];
    const nested = 'cssRules' in rule ? rulesIn(/** @type {CSSRuleList} */ (rule.cssRules)) : [];
    if (rule instanceof CSSScopeRule) return nested.map(inner => ({ ...inner, selector: ANY }));
    if (!('style' in rule) || rule instanceof CSSKeyframeRule) return nested;
    const own = rule instanceof CSSStyleRule ? rule.selectorText : '&';
    const selector = own.replace(/(?<=^|[ ,>])(?=::)/g, '*').replace(/::(before|after)/g, '');
    const style = /** @type {CSSStyleDeclaration} */ (rule.style);
    const effects = EFFECTS.reduce((all, [effect, has]) => (has(style) ? all | effect : all), 0);
    return [
      { selector, effects },
      ...nested.map(inner => ({ ...inner, selector: inner.selector.replaceAll('&', `:is(${selector})`) })),
    ];
  });

/** @param {CSSStyleSheet} sheet @returns {Rule[]} */
function rulesOf(sheet) {
  try {
    const { length } = sheet.cssRules;
    // In a large sheet, finding out what does not apply costs more than it saves.
    if (length > 10 * MAX_SELECTORS) return [{ selector: ANY, effects: INLINE | GENERATES }];
    if (known.get(sheet)?.length !== length) known.set(sheet, { length, rules: rulesIn(sheet.cssRules) });
    return known.get(sheet)?.rules ?? [];
  } catch {
    return [{ selector: ANY, effects: INLINE | GENERATES }];
  }
}

/** For each effect that a tree's sheets have, one selector. */
const selectorsOf = perCall((/** @type {Document | ShadowRoot} */ root) => {
  const rules = [...root.styleSheets, ...root.adoptedStyleSheets].flatMap(rulesOf);
  return EFFECTS.flatMap(([effect]) => {
    const selectors = new Set(rules.filter(rule => rule.effects & effect).map(rule => rule.selector));
    const all = selectors.has(ANY) || selectors.size > MAX_SELECTORS;
    // :is() forgives a selector that it cannot use.
    return selectors.size ? [{ effect, selector: all ? ANY : `:is(${[...selectors].join()})` }] : [];
  });
});

/** @typedef {(element: Element, tag: string, hasAttributes: boolean) => number} Effects What may have been done to an element itself. */

/** It holds until the page runs again. @returns {Effects} */
export function effectsInDocument() {
  const selectors = selectorsOf(document);
  const animated = new Set(document.getAnimations().map(({ effect }) => /** @type {KeyframeEffect} */ (effect)?.target));
  return (element, tag, hasAttributes) => {
    const unruled =
      (hasAttributes && (element.hasAttribute('style') || element.hasAttribute('bgcolor'))) ||
      SELF_STYLED.has(tag) ||
      (animated.size > 0 && animated.has(element));
    let effects = unruled ? INLINE : 0;
    for (const { effect, selector } of selectors) if (selector === ANY || element.matches(selector)) effects |= effect;
    return effects;
  };
}

/** Within a shadow tree, the sheets of several trees apply. @type {Effects} */
export const effectsInShadow = element => INLINE | (mayGenerate(element) ? GENERATES : 0);

/** Whether an element may have a ::before or an ::after with any text. @param {Element} element */
export function mayGenerate(element) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const { selector } = selectorsOf(root).find(({ effect }) => effect === GENERATES) ?? {};
  const byOthers = element.localName === 'q' || element.localName.includes('-') || element.hasAttribute('part');
  return byOthers || (selector !== undefined && element.matches(selector));
}
