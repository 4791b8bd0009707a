// A copy of the document for a trace, as nested arrays of [tag, attributes, ...children]. It has no scripts and no passwords.
import { isFrame, Obstacle, ownElements, shadowOf } from './dom.js';
import { handleFor } from './refs.js';
import { isPassword } from './roles.js';

/** @typedef {string | [string, Record<string, string>, ...unknown[]]} Copy */

const MAX_NODES = 100_000;
const MAX_CHARACTERS = 16_000_000;
const LEFT_OUT = 'script, noscript, template, base, meta[http-equiv], link:not([rel~=stylesheet]), input[type=hidden], source';

/** @param {string} css @param {string} base */
const withWholeAddresses = (css, base) =>
  css.replace(/url\("(?!data:|#)([^"]*)"\)/g, (all, address) =>
    URL.canParse(address, base) ? `url("${new URL(address, base)}")` : all,
  );

/** Rules come from the live sheet, since scripts add to it. @param {CSSStyleSheet | null} sheet @returns {string | undefined} */
function cssOf(sheet) {
  if (!sheet || sheet.disabled) return '';
  try {
    const rules = [...sheet.cssRules].map(rule => {
      if (!(rule instanceof CSSImportRule)) return rule.cssText;
      return `@media ${rule.media.mediaText || 'all'} { ${cssOf(rule.styleSheet) ?? ''} }`;
    });
    return withWholeAddresses(rules.join('\n'), sheet.href ?? document.baseURI);
  } catch {
    return undefined; // It is another site's.
  }
}

/** @param {Document | ShadowRoot} root @returns {Copy[]} */
const adoptedStyles = root => [...root.adoptedStyleSheets].map(sheet => ['STYLE', {}, cssOf(sheet) ?? '']);

/** What the viewer restores, under the names that it knows. @param {Element} element */
function stateOf(element) {
  const field = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
  return {
    value_: field && (isPassword(element) ? element.value && '********' : element.type !== 'file' && element.value),
    checked_: element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type) && String(element.checked),
    selected_: element instanceof HTMLOptionElement && String(element.selected),
    scroll_top_: element.scrollTop > 0 && String(element.scrollTop),
    scroll_left_: element.scrollLeft !== 0 && String(element.scrollLeft),
    dialog_open_: element.matches('dialog:modal') && 'modal',
    popover_open_: element.matches(':popover-open') && 'true',
  };
}

/** @param {Element} element */
function attributesOf(element) {
  /** @type {Record<string, string>} */
  const attributes = {};
  for (const { name, value } of element.attributes) if (!/^(on|srcset$|srcdoc$|nonce$|__)/.test(name)) attributes[name] = value;
  for (const [name, value] of Object.entries(stateOf(element))) if (value !== false) attributes[`__playwright_${name}`] = value;
  if (isPassword(element)) delete attributes.value;
  if (element instanceof HTMLImageElement) attributes.src = element.currentSrc;
  return attributes;
}

/** The result is JSON, which has no limit on nesting. A frame's `src` is its handle. @param {Element} [target] */
export function copyDocument(target) {
  let nodes = 0;
  /** @param {Node} parent @returns {Copy[]} */
  const childrenOf = parent => [...parent.childNodes].flatMap(copy);

  /** @param {Node} node @returns {Copy[]} */
  function copy(node) {
    if (++nodes > MAX_NODES) throw new Obstacle('the page is too large to copy');
    if (node instanceof Text) return [node.data];
    if (!(node instanceof Element) || ownElements.has(node) || node.matches(LEFT_OUT)) return [];
    const css = node instanceof HTMLStyleElement || node instanceof HTMLLinkElement ? cssOf(node.sheet) : undefined;
    if (css !== undefined) return [['STYLE', { media: node.getAttribute('media') ?? 'all' }, css]];
    const attributes = attributesOf(node);
    if (node === target) attributes.__playwright_target__ = '';
    if (isFrame(node) || node.matches('object, embed'))
      return [[node.localName === 'frame' ? 'FRAME' : 'IFRAME', { ...attributes, data: '', src: String(handleFor(node)) }]];
    const children = childrenOf(node);
    const root = shadowOf(node);
    if (root) children.unshift(['template', { __playwright_shadow_root_: 'open' }, ...childrenOf(root), ...adoptedStyles(root)]);
    if (node === document.head) children.unshift(['BASE', { href: document.baseURI }]);
    if (node === document.body) children.push(...adoptedStyles(document));
    return [[node.nodeName, attributes, ...children]];
  }

  const [html] = copy(document.documentElement);
  const viewport = { width: innerWidth, height: innerHeight };
  const json = JSON.stringify({ doctype: document.doctype?.name, frameUrl: location.href, viewport, html });
  if (json.length > MAX_CHARACTERS) throw new Obstacle('the page is too large to copy');
  return json;
}
