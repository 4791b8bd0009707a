// Form fields: which one a target means, focusing it, and reading it.
import { focusedElement, isVisible, lineage, Obstacle, queryDeep, sketch } from './dom.js';
import { editingHost } from './editable.js';
import { checkedState, roleOf } from './roles.js';

const UNTYPABLE = new Set(['button', 'checkbox', 'file', 'hidden', 'image', 'radio', 'reset', 'submit']);

/** @param {Element} element @returns {element is HTMLInputElement | HTMLTextAreaElement} */
export const isTextControl = element =>
  element instanceof HTMLInputElement ? !UNTYPABLE.has(element.type) : element instanceof HTMLTextAreaElement;

/** @param {Element} element */
export const takesText = element =>
  element.matches('input, textarea, select, button')
    ? isTextControl(element)
    : element instanceof HTMLElement && (element.isContentEditable || Boolean(Reflect.get(element, 'editContext')));

/** The field that an element stands for: itself, its label's control, or the only one inside it. @param {Element} element */
export function fieldOf(element) {
  if (takesText(element) || element.matches('input, select, [role=slider]')) return element;
  const control = element.closest('label')?.control;
  if (control) return control;
  const inside = queryDeep(element, 'input:not([type=hidden]), textarea, select, [contenteditable]:not([contenteditable=false])');
  const candidates =
    inside.length > 1 ? inside.filter(field => isVisible(field) && (field === inside[0] || !inside[0].contains(field))) : inside;
  return candidates.length === 1 ? candidates[0] : element;
}

/** @param {Element} element */
export function announce(element) {
  for (const type of ['input', 'change']) element.dispatchEvent(new Event(type, { bubbles: true, composed: type === 'input' }));
}

/** @param {Element} element @param {FocusOptions} [options] */
export function focus(element, options) {
  const field = /** @type {HTMLElement} */ (element);
  const host = field.isContentEditable && !field.matches('input, textarea, select, button') ? editingHost(field) : field;
  host.focus(options);
  const focused = focusedElement();
  if (!lineage(focused).includes(host))
    throw new Obstacle(
      `it does not take the focus${focused && focused !== document.body ? `, which stays on ${sketch(focused)}` : ''}`,
      true,
    );
}

/** @param {Element} element */
export function valueIn(element) {
  const field = fieldOf(element);
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement || field instanceof HTMLSelectElement)
    return field.value;
  return field.getAttribute('aria-valuenow') ?? (field instanceof HTMLElement ? field.innerText : field.textContent);
}

/** @param {Element} element */
export function isChecked(element) {
  const field = checkedState(element, roleOf(element)) === undefined ? fieldOf(element) : element;
  const state = checkedState(field, roleOf(field));
  if (state === undefined) throw new Obstacle(`${sketch(element)} is not a checkbox, radio button or switch`);
  return state === true;
}
