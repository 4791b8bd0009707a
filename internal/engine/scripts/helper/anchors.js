// Locators for an element that its role and name do not single out. Each holds on to something that stays when the page shifts:
// an attribute, or the words of the row around it. A place among siblings would find the next row's Delete button.
import { collapse, lineage, queryDeep } from './dom.js';
import { locate } from './locate.js';

/** @typedef {import('./locate.js').Step} Step */

const MAX_CONTAINERS = 12;
const MAX_WORDINGS = 4;
const MAX_QUOTED = 80;
const CONTAINERS = 'tr, li, article, fieldset, section, form, dialog, nav, aside, header, footer, main';

/** @param {string} text */
export const literal = text => `'${JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'")}'`;

/** Frameworks number the ids and classes that they make up. @param {string} name */
const isChosen = name => /^[a-z][a-z_-]*$/i.test(name);

/** @param {string} value @returns {[string, Step]} */
const css = value => [`locator(${literal(value)})`, { kind: 'css', value }];

/** @param {Element} element @returns {Generator<[string, Step]>} */
export function* byAttributes(element) {
  const id = element.getAttribute('id') ?? '';
  if (isChosen(id)) yield css(`#${id}`);
  const chosenByValue = element.matches('[type=radio], [type=checkbox]') && element.hasAttribute('value');
  for (const name of ['name', 'placeholder', 'aria-label', 'title', 'alt', 'href', 'src']) {
    const names = name === 'name' && chosenByValue ? [name, 'value'] : [name];
    // A value that is only a number is a row's, and the row's words say more.
    if (names.every(name => /^(?!\d+$)[^"\\\n\r\f?]{1,80}$/.test(element.getAttribute(name) ?? '')))
      yield css(CSS.escape(element.localName) + names.map(name => `[${name}="${element.getAttribute(name)}"]`).join(''));
  }
}

/** @param {Element} element */
export function byKind(element) {
  const className = [...element.classList].find(isChosen);
  return css(CSS.escape(element.localName) + (className ? `.${className}` : ''));
}

/** @param {Element} container */
function kindOf(container) {
  const role = container.getAttribute('role') ?? '';
  if (isChosen(role)) return `[role=${role}]`;
  return container.matches(CONTAINERS) ? container.localName : (byKind(container)[1].value ?? '');
}

/**
 * The first texts in a container that are no field's content, with bare numbers last.
 * @param {Element} container @param {Element} element
 */
function wordingsIn(container, element) {
  const texts = [];
  const walker = document.createTreeWalker(container, NodeFilter.SHOW_TEXT);
  while (texts.length < MAX_WORDINGS && walker.nextNode()) {
    const holder = walker.currentNode.parentElement;
    const text = holder?.childElementCount ? '' : collapse(holder?.textContent ?? '');
    if (text && text.length <= MAX_QUOTED && !element.contains(holder) && !holder?.closest('select, textarea, script, style'))
      texts.push(text);
  }
  return [...texts.filter(text => /\p{L}/u.test(text)), ...texts.filter(text => !/\p{L}/u.test(text))];
}

/**
 * Finds the nearest container within which one of some locators finds the element alone, and which can be singled out itself.
 * @param {Element} element
 * @param {[string, Step][]} inner
 */
export function withinContainer(element, inner) {
  /** @param {Element[]} scopes @param {Step} step */
  const findsIt = (scopes, step) => {
    const found = new Set(scopes.flatMap(scope => locate([step], scope)));
    return found.size === 1 && found.has(element);
  };
  for (const container of lineage(element).slice(1, MAX_CONTAINERS + 1)) {
    if (container === document.body) break;
    const kind = kindOf(container);
    const id = container.getAttribute('id') ?? '';
    if (!isChosen(id) && /^(div|span|td|slot)$/.test(kind)) continue;
    const [code, step] = inner.find(([, step]) => findsIt([container], step)) ?? [];
    if (!step) break;
    if (isChosen(id) && findsIt(queryDeep(document, `#${id}`), step)) return `${css(`#${id}`)[0]}.${code}`;
    const alike = queryDeep(document, kind);
    for (const text of wordingsIn(container, element)) {
      const worded = alike.filter(
        other =>
          collapse(other.textContent).includes(text) && locate([{ kind: 'text', match: { text, exact: true } }], other).length,
      );
      if (findsIt(worded, step))
        return `${css(kind)[0]}.filter({ has: page.getByText(${literal(text)}, { exact: true }) }).${code}`;
    }
    if (alike.length === 1 && container.matches(`${CONTAINERS}, [role]`) && findsIt(alike, step))
      return `${css(kind)[0]}.${code}`;
  }
}
