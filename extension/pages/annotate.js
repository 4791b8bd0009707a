// The user marks a picture of the page. That is done here and not in the tab, whose page could read the notes or forge them.
import { ask, byId, element, showError } from './shared.js';

/** @typedef {{x: number, y: number, width: number, height: number, outline: HTMLElement, field: HTMLInputElement}} Mark */

const MAX_MARKS = 50;

const id = location.hash.slice(1);
const question = await ask('question', { id });
const picture = /** @type {HTMLImageElement} */ (byId('picture'));
const sheet = byId('sheet');
/** @type {Set<Mark>} */
const marks = new Set();

byId('client').textContent = question.client;
picture.src = `data:image/jpeg;base64,${question.picture}`;

/** In the picture's own pixels. @param {PointerEvent} event */
function pointOf({ clientX, clientY }) {
  const { x, y, width, height } = picture.getBoundingClientRect();
  const scaled = (/** @type {number} */ part, /** @type {number} */ whole) =>
    Math.round(Math.min(Math.max(part, 0), 1) * (whole - 1));
  return { x: scaled((clientX - x) / width, picture.naturalWidth), y: scaled((clientY - y) / height, picture.naturalHeight) };
}

/** @param {Mark} mark @param {{x: number, y: number}} from @param {{x: number, y: number}} to */
function stretch(mark, from, to) {
  [mark.x, mark.y] = [Math.min(from.x, to.x), Math.min(from.y, to.y)];
  [mark.width, mark.height] = [Math.abs(to.x - from.x), Math.abs(to.y - from.y)];
  const [across, down] = [100 / picture.naturalWidth, 100 / picture.naturalHeight];
  Object.assign(mark.outline.style, {
    left: `${mark.x * across}%`,
    top: `${mark.y * down}%`,
    width: `${mark.width * across}%`,
    height: `${mark.height * down}%`,
  });
}

function addMark() {
  const field = element('input', { ariaLabel: 'Note', placeholder: 'Note', maxLength: 500, autocomplete: 'off' });
  const mark = { x: 0, y: 0, width: 0, height: 0, field, outline: element('div', { className: 'mark' }) };
  const remove = () => {
    marks.delete(mark);
    mark.outline.remove();
    item.remove();
  };
  const item = element(
    'li',
    {},
    field,
    element('button', { type: 'button', ariaLabel: 'Remove the mark', onclick: remove }, '×'),
  );
  marks.add(mark);
  sheet.append(mark.outline);
  byId('notes').append(item);
  return mark;
}

sheet.onpointerdown = event => {
  if (event.button !== 0) return;
  if (marks.size === MAX_MARKS) return showError(new Error(`There is room for ${MAX_MARKS} marks. Remove one first.`));
  event.preventDefault();
  const [mark, from] = [addMark(), pointOf(event)];
  stretch(mark, from, from);
  sheet.setPointerCapture(event.pointerId);
  sheet.onpointermove = moved => stretch(mark, from, pointOf(moved));
  sheet.onpointerup = sheet.onpointercancel = () => {
    sheet.onpointermove = sheet.onpointerup = sheet.onpointercancel = null;
    mark.field.focus();
  };
};

byId('form').onsubmit = event => event.preventDefault();
byId('deny').onclick = () => ask('answer', { id, choice: { decision: 'deny' } }).catch(showError);
byId('send').onclick = () => {
  const made = [...marks].map(({ x, y, width, height, field }) => ({ x, y, width, height, note: field.value }));
  const comment = /** @type {HTMLTextAreaElement} */ (byId('comment')).value.trim();
  ask('answer', { id, choice: { decision: 'once', marks: JSON.stringify({ marks: made, comment }) } }).catch(showError);
};
