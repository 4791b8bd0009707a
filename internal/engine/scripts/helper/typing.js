// Getting text into a field exactly. Each kind of field has a generator that yields the real input
// which the relay is to send, looks at what came of it, and returns a verdict.
import { focusedElement, isVisible, lineage, nextFrame, Obstacle, sketch } from './dom.js';
import { askForCopy, editableText, editingHost, objectsIn, offerPaste, selectContents, squeeze } from './editable.js';
import { announce, fieldOf, focus, isTextControl, takesText } from './fields.js';
import { isDisabled, isPassword } from './roles.js';
import { afterTimers, hasTimers, lastKeyed } from './settle.js';
import { intoRange, intoSlider, isDrawnSlider } from './sliders.js';
import { isStandIn, widgetKind } from './standins.js';

/**
 * @typedef {'insert' | 'insertLines' | 'keys' | 'delete' | 'selectAll' | 'caretLeft' | 'caretRight'} Send
 * @typedef {Send | {send: Send, times: number}} Input
 * @typedef {{outcome: 'exact' | 'passedOn' | 'reformatted' | 'differs' | 'spilled' | 'rejected', holds?: string}} Verdict
 * @typedef {() => Verdict} Judge
 * @typedef {AsyncGenerator<Input, Judge, void>} Method
 * @typedef {HTMLInputElement | HTMLTextAreaElement} TextControl
 * @typedef {{text: string, slowly: boolean, keepCaret: boolean, signal: AbortSignal}} Request
 */

/** How long a page gets to react to the focus, and to text, where it has set a timer. */
const FOCUS_MS = 150;
const REACTION_MS = 50;
/** How long a full box gets to pass the focus on. */
const HAND_OVER_MS = 400;
const GUARD_MS = 60_000;

/** These are edited through a picker, so there is nothing to type into. @type {Record<string, string>} */
const FORMAT_BY_TYPE = {
  color: '#rrggbb',
  date: 'YYYY-MM-DD',
  'datetime-local': 'YYYY-MM-DDThh:mm',
  month: 'YYYY-MM',
  time: 'hh:mm',
  week: 'YYYY-Www',
};

/** @type {{host: HTMLElement, method: Method, stop: AbortController, judge?: Judge, secret: boolean} | undefined} */
let typing;

/**
 * Focuses a field, and returns the first input to send.
 * @param {Element} element @param {string} text @param {boolean} slowly @param {boolean} force
 */
export async function beginTyping(element, text, slowly, force) {
  const field = /** @type {HTMLElement} */ (fieldOf(element));
  if (!isDrawnSlider(field)) checkTypable(field, text);
  if (!force) checkUsable(field, element);
  const host = isTextControl(field) ? field : editingHost(field);
  const entered = focusedElement() === host;
  focus(host, { preventScroll: true });
  // A page may rewrite a field, move its caret or unlock it a moment after it is entered.
  if (!entered) await afterTimers(FOCUS_MS);
  if (field.matches('[readonly], [aria-readonly=true]')) throw new Obstacle('it is read-only', true);
  if (focusedElement() !== host) throw new Obstacle('the page takes the focus away from it', true);

  typing?.stop.abort();
  const stop = new AbortController();
  const request = {
    text: text.replace(/\r\n?/g, '\n'),
    slowly,
    keepCaret: entered && field === host && lastKeyed() === host,
    signal: AbortSignal.any([stop.signal, AbortSignal.timeout(GUARD_MS)]),
  };
  typing = { host, stop, method: methodFor(field, request), secret: isPassword(field) };
  return continueTyping();
}

/** The next input to send, or else the verdict. */
export async function continueTyping() {
  if (!typing) throw new Obstacle('nothing is being typed');
  const { host, method, stop, secret } = typing;
  if (!typing.judge) {
    const next = await method.next();
    if (!next.done) return { ...(typeof next.value === 'string' ? { send: next.value } : next.value), secret };
    typing.judge = next.value;
    stop.abort();
  }
  const focused = focusedElement();
  const focusKept = focused === host || (focused !== null && takesText(focused));
  return { ...typing.judge(), secret, focusKept, mayChange: hasTimers() };
}

export const endTyping = () => typing?.stop.abort();

/** @param {HTMLElement} field @param {string} text */
function checkTypable(field, text) {
  if (!takesText(field) || field.matches('img, hr, br, iframe, video'))
    throw new Obstacle(`${sketch(field)} takes no text; target a text field, or use browser_click or browser_select_option`);
  if (field.matches('table, thead, tbody, tr') && field !== editingHost(field))
    throw new Obstacle('it is several cells; target one of them');
  if (field.matches('input[type=number]') && Number.isNaN(Number(text)))
    throw new Obstacle('it is a number field; pass a number');
}

/** @param {HTMLElement} field @param {Element} target */
function checkUsable(field, target) {
  if (!isVisible(field) && !isVisible(target) && !(isStandIn(field) && field.checkVisibility()))
    throw new Obstacle('it is not visible', true);
  if (isDisabled(field)) throw new Obstacle('it is disabled', true);
}

/** @param {HTMLElement} field @param {Request} request @returns {Method} */
function methodFor(field, request) {
  if (isDrawnSlider(field)) return intoSlider(field, request.text);
  if (field instanceof HTMLInputElement && field.type === 'range') return intoRange(field, request.text);
  if (field.isContentEditable && field.role === 'spinbutton') return intoSegment(field, request);
  // The select-all key is a command in a terminal, so only what calls itself an editor gets it.
  if (isStandIn(field)) return widgetKind(field) === 'editor' ? intoCodeEditor(field, request) : throughStandIn(field, request);
  if (!isTextControl(field)) return intoRichText(field, request);
  if (request.slowly || spillsIntoBoxes(field, request.text)) return keyByKey(field, request);
  return field instanceof HTMLInputElement && field.type in FORMAT_BY_TYPE
    ? intoPicker(field, request)
    : intoControl(field, request);
}

/** @param {string} holds @param {string} wanted @returns {Verdict} */
function compare(holds, wanted) {
  if (holds === wanted) return { outcome: 'exact' };
  /** A sign and a decimal mark are no mere separators. @param {string} text */
  const bare = text => text.replace(/\.0*$|(?<=[\w)] ?)-|,(?=\d{3}(?!\d))|[ ()/+$€£%]/g, '').toLowerCase();
  return { outcome: !wanted.includes('\n') && bare(holds) === bare(wanted) ? 'reformatted' : 'differs', holds };
}

/** Says whether the text is right, once the page has had its moment to rewrite or to draw it. @param {Judge} judge */
async function settlesExact(judge) {
  if (hasTimers()) await afterTimers(REACTION_MS);
  if (judge().outcome !== 'exact') await nextFrame();
  return judge().outcome === 'exact';
}

/**
 * Keeps the text out of any other field that the page focuses at the last moment.
 * @param {Element} host
 * @param {AbortSignal} signal
 * @param {() => void} [prepare]
 */
function guardInput(host, signal, prepare) {
  /** @param {InputEvent} event */
  const check = event => {
    if (!event.isTrusted) return;
    if (focusedElement() === host) return prepare?.();
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener('beforeinput', check, { capture: true, once: true, signal });
}

/** @param {HTMLInputElement} input @param {Request} request @returns {Method} */
async function* intoPicker(input, { text }) {
  const [before, wanted] = [input.value, text.trim()];
  input.value = wanted;
  const taken = input.value;
  if (taken.toLowerCase() !== wanted.toLowerCase()) {
    input.value = before;
    throw new Obstacle(`it is a ${input.type} field; the value must be ${FORMAT_BY_TYPE[input.type]}`);
  }
  announce(input);
  return () => compare(input.value, taken);
}

/** @param {TextControl} control @param {string} before @param {string} wanted @returns {Verdict} */
function judgeControl(control, before, wanted) {
  const successor = control.isConnected ? null : focusedElement();
  const holds = successor && isTextControl(successor) ? successor.value : control.value;
  const verdict = compare(holds, control instanceof HTMLInputElement ? wanted.replace(/\n+$/, '') : wanted);
  if (verdict.outcome !== 'differs' || holds !== before) return verdict;
  // A console empties its field as it takes the text; any other field that does so has turned the text down.
  return holds === '' && widgetKind(control) === 'terminal' ? { outcome: 'passedOn' } : { outcome: 'rejected', holds };
}

/** @param {TextControl} control @param {Request} request @returns {Method} */
async function* intoControl(control, { text, signal }) {
  const before = control.value;
  const judge = () => judgeControl(control, before, text);
  control.select();
  guardInput(control, signal, () => control.select());
  yield text ? 'insert' : 'delete';
  if ((await settlesExact(judge)) || !(control instanceof HTMLTextAreaElement)) return judge;
  const fits = control.maxLength < 0 || text.length <= control.maxLength;
  if (fits && judge().outcome === 'differs' && control.value) {
    control.select();
    if (offerPaste(control, text)) await settlesExact(judge);
    control.selectionStart = control.selectionEnd;
  }
  return judge;
}

/** Whether a field is the first of a row of boxes that share one code. @param {TextControl} control @param {string} text */
function spillsIntoBoxes(control, text) {
  if (control.maxLength < 1 || control.maxLength > 4 || text.length <= control.maxLength) return false;
  return lineage(control)
    .slice(1, 4)
    .some(
      row =>
        [...row.querySelectorAll('input')].filter(box => box.maxLength === control.maxLength).length * control.maxLength >=
        text.length,
    );
}

/** @param {TextControl} control @param {Request} request @returns {Method} */
async function* keyByKey(control, { text, slowly, keepCaret, signal }) {
  const before = slowly ? control.value : '';
  if (slowly && !keepCaret) getSelection()?.modify('move', 'forward', 'documentboundary');
  const [from, to] = [control.selectionStart ?? before.length, control.selectionEnd ?? before.length];
  const boxes = new Set([control]);
  /** @param {KeyboardEvent} event */
  const follow = ({ isTrusted }) => {
    const box = focusedElement();
    if (!isTrusted || !box || !isTextControl(box)) return;
    if (!slowly && !boxes.has(box)) box.select();
    boxes.add(box);
  };
  if (!slowly) control.select();
  addEventListener('keydown', follow, { capture: true, signal });
  yield 'keys';
  // Tab leaves a field, and Enter may send what it holds; only what comes before them can be read back.
  const [own] = text.split(control instanceof HTMLInputElement ? /[\n\t]/ : '\t');
  const wanted = before.slice(0, from) + own + before.slice(to);
  /** @type {Judge} */
  const judge = () => {
    const holds = [...boxes].map(box => box.value).join('');
    if (!holds && (text.includes('\n') || boxes.size > 1)) return { outcome: 'passedOn' };
    return boxes.size > 1 && own === text ? compare(holds, wanted) : judgeControl(control, before, wanted);
  };
  await settlesExact(judge);
  return judge;
}

/**
 * A part of a drawn date or time, which takes digits as keys and has no caret.
 * @param {HTMLElement} segment
 * @param {Request} request
 * @returns {Method}
 */
async function* intoSegment(segment, { text }) {
  yield text ? 'keys' : 'delete';
  await nextFrame();
  return () => (Number(segment.textContent) === Number(text) ? { outcome: 'exact' } : compare(segment.textContent, text));
}

/** Between two keys: lets a box that has had its character pass the focus to the next. */
export async function awaitHandOver() {
  const box = focusedElement();
  if (!(box instanceof HTMLInputElement) || box !== lastKeyed() || box === lingering?.deref()) return;
  const full = box.maxLength > 0 && box.value.length >= box.maxLength;
  if (!full && box.value.length > 1) return;
  await nextFrame();
  await afterTimers(FOCUS_MS);
  for (const end = performance.now() + HAND_OVER_MS; full && focusedElement() === box && performance.now() < end; )
    await nextFrame();
  if (focusedElement() === box) lingering = new WeakRef(box);
}

/** The last field that kept the focus; it is not waited for again. @type {WeakRef<Element> | undefined} */
let lingering;

/** Editors differ in whether a paragraph break leaves a blank line. @param {string} text */
const withoutBlankLines = text =>
  text
    .split('\n')
    .map(line => line.trimEnd())
    .filter(Boolean)
    .join('\n');

/** An editor as a whole, or one block, cell or span of it. @param {HTMLElement} scope @param {Request} request @returns {Method} */
async function* intoRichText(scope, { text, slowly, keepCaret, signal }) {
  const host = editingHost(scope);
  if (!slowly || !keepCaret) await selectContents(scope, { atEnd: slowly });
  const before = editableText(scope);
  const own = slowly ? before + text : text;
  const [above, below] = editableText(host, { cut: scope }).split('\0');
  const objects = slowly ? [] : objectsIn(scope);
  /** @type {Judge} */
  const judge = () => {
    const all = editableText(host);
    const left = objects.filter(object => scope.contains(object)).map(object => object.textContent || '(an image)');
    if (left.length) return { outcome: 'differs', holds: [editableText(scope), ...left].join(' + ') };
    if (slowly && text.includes('\n') && !squeeze(all)) return { outcome: 'passedOn' }; // Enter sent it.
    if (withoutBlankLines(all) === withoutBlankLines(above + own.replaceAll('\u00a0', ' ') + below)) return { outcome: 'exact' };
    if (
      slowly &&
      all !== above + before + below &&
      (keepCaret ? squeeze(all).includes(squeeze(text)) : squeeze(all) === squeeze(above + own + below)) &&
      !text.includes('\n')
    )
      return { outcome: 'exact' };
    if (!squeeze(all).startsWith(squeeze(above)) || !squeeze(all).endsWith(squeeze(below)))
      return { outcome: 'spilled', holds: all };
    const holds = scope.isConnected ? editableText(scope) : all;
    return { outcome: all === above + before + below ? 'rejected' : 'differs', holds };
  };

  let pasted = !slowly && text.includes('\n') && offerPaste(host, text);
  // Some pages only forbid pasting.
  if (pasted && !(await settlesExact(judge)) && judge().outcome === 'rejected' && !hasTimers()) pasted = false;
  if (!slowly && !pasted) guardInput(host, signal);
  if (slowly) yield 'keys';
  else if (text && !pasted) yield 'insert';
  else if (!text && before) yield 'delete'; // With nothing selected, it would pull the next block in.
  if ((await settlesExact(judge)) || slowly || scope !== host || judge().outcome !== 'differs') return judge;

  // A long text is drawn only in part, and a short one may have been completed as it was typed.
  const selected = await selectContents(host).then(
    () => true,
    () => false,
  );
  if (!selected) return judge;
  const whole = askForCopy(host) === text;
  if (!whole && !pasted && offerPaste(host, text)) await settlesExact(judge);
  else getSelection()?.collapseToEnd();
  return whole ? () => ({ outcome: 'exact' }) : judge;
}

/**
 * Only its own select-all key reaches all of its text, and only its own copy gives it back.
 * @param {HTMLElement} field
 * @param {Request} request
 * @returns {Method}
 */
async function* intoCodeEditor(field, { text, slowly, keepCaret }) {
  const selected = () => askForCopy(field)?.replace(/\r\n/g, '\n') ?? (isTextControl(field) ? field.value : '');
  let before = '';
  if (!slowly || !keepCaret) yield 'selectAll';
  if (slowly && !keepCaret) {
    before = selected().replace(/^\n$/, ''); // With nothing to select, editors copy the line.
    yield 'caretRight';
  }
  if (slowly) yield 'keys';
  else if (!text) yield 'delete';
  else if (!offerPaste(field, text)) yield 'insert';
  await nextFrame();
  await afterTimers(FOCUS_MS);
  if (focusedElement() !== field || (slowly && keepCaret)) return () => ({ outcome: 'passedOn' });
  yield 'selectAll';
  const holds = selected();
  yield 'caretRight';
  return () => compare(holds === '\n' && !text ? '' : holds, before + text);
}

/**
 * A terminal, say: there is nothing to replace, and nothing to read back.
 * @param {HTMLElement} field
 * @param {Request} request
 * @returns {Method}
 */
async function* throughStandIn(field, { text, slowly }) {
  if (slowly) yield 'keys';
  else if (text) {
    if (isTextControl(field)) field.select();
    yield 'insertLines';
  }
  return () => ({ outcome: 'passedOn' });
}
