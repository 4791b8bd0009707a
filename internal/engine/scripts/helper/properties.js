// What scripts read of elements, and the way by which they hand one over from the page's own world.
import { collapse, focusedElement, isVisible, Obstacle } from './dom.js';
import { fieldOf, isChecked, valueIn } from './fields.js';
import { descriptionOf } from './locate.js';
import { nameOf } from './names.js';
import { handleFor, held } from './refs.js';
import { isDisabled, roleOf } from './roles.js';
import { textOf } from './texts.js';

/** @param {Element} element @returns {Promise<number>} */
const partInViewport = element =>
  new Promise(resolve => {
    const observer = new IntersectionObserver(([entry]) => {
      observer.disconnect();
      resolve(entry.intersectionRatio);
    });
    observer.observe(element);
  });

/** @param {Element} element */
function selectedValues(element) {
  const field = fieldOf(element);
  if (!(field instanceof HTMLSelectElement)) throw new Obstacle('it is not a select');
  return [...field.selectedOptions].map(({ value }) => value);
}

/** @type {Record<string, (element: Element, of: string) => unknown>} */
const properties = {
  attached: () => true,
  attribute: (element, name) => element.getAttribute(name),
  checked: isChecked,
  content: element => (document.doctype ? new XMLSerializer().serializeToString(document.doctype) : '') + element.outerHTML,
  css: (element, name) => getComputedStyle(element).getPropertyValue(name),
  description: descriptionOf,
  editable: element => !isDisabled(fieldOf(element)) && fieldOf(element).matches(':read-write'),
  empty: element => !(element.matches('input, textarea') ? valueIn(element) : element.textContent.trim()),
  enabled: element => !isDisabled(element),
  focused: element => element === focusedElement(),
  inViewport: partInViewport,
  innerHTML: element => element.innerHTML,
  innerText(element) {
    if (!(element instanceof HTMLElement)) throw new Obstacle('it is not an HTMLElement; use textContent');
    return element.innerText;
  },
  name: element => collapse(nameOf(element, roleOf(element))),
  role: element => roleOf(element),
  text: element => textOf(element, new Map()),
  textContent: element => element.textContent,
  title: () => document.title,
  value: valueIn,
  values: selectedValues,
  visible: isVisible,
};

/** @param {number[]} handles @param {string} name @param {string} of */
export const propertiesOf = (handles, name, of) => Promise.all(handles.map(handle => properties[name](held(handle), of)));

/** @type {EventTarget | undefined} */
let offered;
let listening = new AbortController();

/** @param {string} type */
export function expectElement(type) {
  [offered, listening] = [undefined, new AbortController()];
  addEventListener(type, event => ([offered] = event.composedPath()), { capture: true, signal: listening.signal });
}

export function takeElement() {
  listening.abort();
  return offered instanceof Element ? handleFor(offered) : 0;
}
