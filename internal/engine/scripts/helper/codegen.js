// Writes the Playwright locator for an element: the most readable one that finds it and nothing else.
import { collapse } from './dom.js';
import { locate } from './locate.js';
import { nameOf } from './names.js';
import { roleOf } from './roles.js';

/** Proving a name unique means naming every rival, which a large page cannot afford on each action. */
const MAX_SEARCHED = 4000;
const MAX_QUOTED = 80;

/** @param {string} text */
const literal = text => `'${JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'")}'`;

/** @param {Element} element @param {string} testIdAttribute */
export function locatorFor(element, testIdAttribute) {
  for (const [code, step] of candidates(element, testIdAttribute)) {
    const found = locate([step]);
    if (found.length === 1 && found[0] === element) return code;
  }
  return `locator(${literal(cssPath(element))})`;
}

/** @param {Element} element @param {string} testIdAttribute @returns {Generator<[string, import('./locate.js').Step]>} */
function* candidates(element, testIdAttribute) {
  const testId = element.getAttribute(testIdAttribute);
  if (testId)
    yield [
      `getByTestId(${literal(testId)})`,
      { kind: 'attribute', value: testIdAttribute, match: { text: testId, exact: true } },
    ];
  for (const name of element.localName === 'iframe' ? ['name', 'title'] : []) {
    const value = `iframe[${name}="${element.getAttribute(name)}"]`;
    if (/^[^"\\\n\r\f]{1,80}$/.test(element.getAttribute(name) ?? '')) yield [`locator(${literal(value)})`, { kind: 'css', value }];
  }
  if (document.getElementsByTagName('*').length > MAX_SEARCHED) return;
  // Playwright gives these no role.
  const role = element.matches('summary, [contenteditable]:not([role])') ? '' : roleOf(element);
  const text = role ? nameOf(element, role) : collapse(element.textContent);
  for (const exact of text && text.length <= MAX_QUOTED ? [false, true] : []) {
    const match = { text, exact };
    if (role)
      yield [
        `getByRole('${role}', { name: ${literal(text)}${exact ? ', exact: true' : ''} })`,
        { kind: 'role', value: role, match },
      ];
    else yield [`getByText(${literal(text)}${exact ? ', { exact: true }' : ''})`, { kind: 'text', match }];
  }
  if (role && !element.getAttribute('id')) yield [`getByRole('${role}')`, { kind: 'role', value: role }];
}

/** @param {Element} element @returns {string} */
function cssPath(element) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const host = root instanceof ShadowRoot ? `${cssPath(root.host)} >> ` : '';
  const id = element.getAttribute('id');
  if (id && root.querySelectorAll(`#${CSS.escape(id)}`).length === 1) return `${host}#${CSS.escape(id)}`;
  if (element === document.body || element === document.documentElement) return element.localName;
  let position = 1;
  for (let sibling = element.previousElementSibling; sibling; sibling = sibling.previousElementSibling) position++;
  return `${element.parentElement ? `${cssPath(element.parentElement)} > ` : host}${CSS.escape(element.localName)}:nth-child(${position})`;
}
