// Writes the Playwright locator for an element: the most readable one that finds it and nothing else.
import { byAttributes, byKind, literal, withinContainer } from './anchors.js';
import { collapse } from './dom.js';
import { locate } from './locate.js';
import { nameOf } from './names.js';
import { roleOf } from './roles.js';

/** @typedef {[code: string, step: import('./locate.js').Step]} Candidate */

/** Proving a name unique means naming every rival, which a large page cannot afford on each action. */
const MAX_SEARCHED = 4000;
const MAX_QUOTED = 80;

/** @param {Element} element @param {string} testIdAttribute */
export function locatorFor(element, testIdAttribute) {
  /** @param {Candidate} candidate */
  const findsIt = ([, step]) => {
    const found = locate([step]);
    return found.length === 1 && found[0] === element;
  };
  const marked = [...byMarks(element, testIdAttribute)];
  const named = [...byName(element)];
  const attributed = [...byAttributes(element)];
  const large = document.getElementsByTagName('*').length > MAX_SEARCHED;
  const exactly = named.filter(([, step]) => step.match?.exact);
  const [code] =
    [...marked, ...(large ? [] : named), ...attributed].find(findsIt) ??
    (large && !hasTwin(element) ? exactly[0] : undefined) ??
    [];
  const unnamed = named.filter(([, step]) => !step.match);
  return (
    code ??
    withinContainer(element, [...marked, ...exactly, ...unnamed, ...attributed, byKind(element)]) ??
    [byKind(element)].find(findsIt)?.[0] ??
    (large ? undefined : firstOfRepeats(element, exactly[0])) ??
    `locator(${literal(cssPath(element))})`
  );
}

/** @param {Element} element @param {string} testIdAttribute @returns {Generator<Candidate>} */
function* byMarks(element, testIdAttribute) {
  const testId = element.getAttribute(testIdAttribute);
  if (testId)
    yield [
      `getByTestId(${literal(testId)})`,
      { kind: 'attribute', value: testIdAttribute, match: { text: testId, exact: true } },
    ];
  for (const name of element.localName === 'iframe' ? ['name', 'title'] : []) {
    const value = `iframe[${name}="${element.getAttribute(name)}"]`;
    if (/^[^"\\\n\r\f]{1,80}$/.test(element.getAttribute(name) ?? ''))
      yield [`locator(${literal(value)})`, { kind: 'css', value }];
  }
}

/** @param {Element} element @returns {Generator<Candidate>} */
function* byName(element) {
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

/** A link that is repeated above and below a page is the same wherever it is. @param {Element} element @param {Candidate} [named] */
function firstOfRepeats(element, named) {
  const address = element.getAttribute('href') ?? '#';
  if (!named || /^(#|javascript:|$)/.test(address)) return;
  const found = locate([named[1]]);
  if (found.includes(element) && found.every(other => other.getAttribute('href') === address)) return `${named[0]}.first()`;
}

/** A cheap stand-in for naming every rival: another element of its kind with the same words. @param {Element} element */
function hasTwin(element) {
  const [text, label] = [element.textContent, element.getAttribute('aria-label')];
  return (
    (!text.trim() && !label) ||
    [...document.getElementsByTagName(element.localName)].some(
      other => other !== element && other.getAttribute('aria-label') === label && other.textContent === text,
    )
  );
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
