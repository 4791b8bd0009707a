// Form fields: getting them ready for real input, setting those that take none, and reading them back.
import { collapse, focusedElement, isVisible, lineage, Obstacle, queryDeep, sketch } from './dom.js';
import { checkedState, isDisabled, isPassword, roleOf } from './roles.js';

/** These are edited through a picker, so there is nothing to type into. @type {Record<string, string>} */
const FORMAT_BY_TYPE = {
  color: '#rrggbb',
  date: 'YYYY-MM-DD',
  'datetime-local': 'YYYY-MM-DDThh:mm',
  month: 'YYYY-MM',
  range: 'a number within its range and on a step',
  time: 'hh:mm',
  week: 'YYYY-Www',
};
const UNTYPABLE = new Set(['button', 'checkbox', 'file', 'hidden', 'image', 'radio', 'reset', 'submit']);

/** @param {Element} element */
const takesText = element =>
  element instanceof HTMLInputElement
    ? !UNTYPABLE.has(element.type)
    : element instanceof HTMLElement &&
      (element instanceof HTMLTextAreaElement || element.isContentEditable || Boolean(/** @type {any} */ (element).editContext));

/** The field that an element stands for: itself, its label's control, or the only one inside it. @param {Element} element */
export function fieldOf(element) {
  if (takesText(element) || element.matches('input, select')) return element;
  const control = element.closest('label')?.control;
  const inside = control
    ? [control]
    : queryDeep(element, 'input:not([type=hidden]), textarea, select, [contenteditable]:not([contenteditable=false])');
  return inside.length === 1 ? inside[0] : element;
}

/** @param {Element} element */
const announce = element => {
  for (const type of ['input', 'change']) element.dispatchEvent(new Event(type, { bubbles: true, composed: type === 'input' }));
};

/** @param {Element} element */
export function focus(element) {
  const field = /** @type {HTMLElement} */ (element);
  const host = field.isContentEditable
    ? (lineage(field).findLast(part => /** @type {HTMLElement} */ (part).isContentEditable) ?? field)
    : field;
  /** @type {HTMLElement} */ (host).focus();
  const focused = focusedElement();
  if (!lineage(focused).includes(host))
    throw new Obstacle(
      `it does not take the focus${focused && focused !== document.body ? `, which stays on ${sketch(focused)}` : ''}`,
      true,
    );
}

/**
 * Focuses a field and says how text gets in: 'insert' over the selection, 'editor' after a select-all key, or already 'set'.
 * @param {Element} element @param {string} text @param {boolean} replace
 */
export function beginTyping(element, text, replace) {
  const field = fieldOf(element);
  if (!takesText(field))
    throw new Obstacle(`${sketch(field)} takes no text; target a text field, or use browser_click or browser_select_option`);
  if (!isVisible(field) && !isVisible(element)) throw new Obstacle('it is not visible', true);
  if (isDisabled(field)) throw new Obstacle('it is disabled', true);
  if (field.matches('[readonly], [aria-readonly=true]')) throw new Obstacle('it is read-only', true);
  const state = { before: valueIn(field), secret: isPassword(field) };
  const input = field instanceof HTMLInputElement ? field : undefined;
  if (input?.type === 'number' && Number.isNaN(Number(text))) throw new Obstacle('it is a number field; pass a number');
  focus(field);
  if (input && input.type in FORMAT_BY_TYPE && replace) {
    input.value = text.trim();
    if (
      input.value.toLowerCase() !== text.trim().toLowerCase() &&
      !(input.type === 'range' && Number(input.value) === Number(text))
    ) {
      input.value = state.before;
      throw new Obstacle(`it is a ${input.type} field; the value must be ${FORMAT_BY_TYPE[input.type]}`);
    }
    announce(input);
    return { ...state, method: 'set' };
  }
  if (replace) input?.select();
  return { ...state, method: input ? 'insert' : 'editor' };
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

/**
 * Picks options of a native list by value, label or index. Returns nothing for any other kind of element.
 * @param {Element} element @param {(string | number)[]} wanted
 */
export function selectOptions(element, wanted) {
  const select = element.closest('select') ?? fieldOf(element);
  if (!(select instanceof HTMLSelectElement)) return undefined;
  if (!isVisible(select)) throw new Obstacle('it is not visible', true);
  if (isDisabled(select)) throw new Obstacle('it is disabled', true);
  if (wanted.length > 1 && !select.multiple) throw new Obstacle('it takes one value only');
  const options = [...select.options];
  const picked = wanted.map(want => {
    const option =
      typeof want === 'number'
        ? options[want]
        : (options.find(({ value }) => value === want) ??
          options.find(({ label }) => collapse(label) === collapse(want)) ??
          options.find(({ label }) => collapse(label).toLowerCase() === collapse(want).toLowerCase()));
    const known = options
      .slice(0, 20)
      .map(({ label }) => JSON.stringify(collapse(label)))
      .join(', ');
    if (!option)
      throw new Obstacle(`it has no option ${JSON.stringify(want)}, only ${known}${options.length > 20 ? '…' : ''}`, true);
    if (option.matches(':disabled')) throw new Obstacle(`its option ${JSON.stringify(want)} is disabled`, true);
    return option;
  });
  const changed = options.some(option => option.selected !== picked.includes(option));
  select.focus();
  select.selectedIndex = -1;
  for (const option of picked) option.selected = true;
  announce(select);
  if (select.isConnected && picked.some(option => option.isConnected && !option.selected))
    throw new Obstacle('the page put the selection back');
  return { values: picked.map(({ value }) => value), changed };
}

/** @type {Uint8Array<ArrayBuffer>[][]} */
let incoming = [];

/** Takes a piece of a file. Files are built here because the browser may not be allowed to read them. @param {number} index @param {string} base64 @param {boolean} first */
export function receiveChunk(index, base64, first) {
  if (first) incoming = [];
  incoming[index] ??= [];
  incoming[index].push(Uint8Array.fromBase64(base64));
}

/** @typedef {{name: string, type: string, lastModified: number}} FileInfo */

/** @param {FileInfo[]} files */
function transferOf(files) {
  const transfer = new DataTransfer();
  for (const [index, { name, ...options }] of files.entries()) transfer.items.add(new File(incoming[index] ?? [], name, options));
  incoming = [];
  return transfer;
}

/** @param {Element} element @param {FileInfo[]} files */
export function setFiles(element, files) {
  const input = fieldOf(element);
  if (!(input instanceof HTMLInputElement) || input.type !== 'file') throw new Obstacle(`${sketch(element)} is not a file input`);
  if (input.disabled) throw new Obstacle('the file input is disabled');
  if (files.length > 1 && !input.multiple) throw new Obstacle('the file input takes one file only');
  input.files = transferOf(files).files;
  announce(input);
}

/** @param {Element} element @param {import('./frames.js').Point} point @param {FileInfo[]} files @param {Record<string, string>} data */
export function dropOn(element, { x, y }, files, data) {
  if (element.matches('input[type=file]')) return setFiles(element, files);
  const dataTransfer = transferOf(files);
  for (const [type, text] of Object.entries(data)) dataTransfer.setData(type, text);
  /** @param {string} type */
  const accepted = type =>
    !element.dispatchEvent(
      new DragEvent(type, { dataTransfer, clientX: x, clientY: y, bubbles: true, cancelable: true, composed: true }),
    );
  accepted('dragenter');
  if (accepted('dragover')) return void accepted('drop');
  accepted('dragleave');
  throw new Obstacle('it does not accept drops; target the drop zone itself');
}
