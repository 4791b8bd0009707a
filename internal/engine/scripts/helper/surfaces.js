// The helper's end of mainworld/surfaces.js, which stands in for the browser's own dialogs while the agent acts.
import { nextFrame, Obstacle } from './dom.js';

const FULL_SCREEN_MS = 1000;
const INPUT_EVENTS = ['pointermove', 'pointerdown', 'pointerup', 'wheel', 'keydown', 'keyup'];

let channel = '';
let pickerTakesMany = false;
let heard = false;

/** @param {Event} event */
const hear = event => {
  heard ||= event.isTrusted;
};

/** @param {string} name */
export function beginGuard(name) {
  channel = name;
  // Within :is(), a browser that lacks :open matches nothing instead of failing.
  heard = document.querySelector(':is(select:open, input:open)') !== null; // Such a list takes the keys for itself.
  for (const type of INPUT_EVENTS) addEventListener(type, hear, { capture: true, passive: true });
  dispatchEvent(new Event(`${channel}:begin`));
}

export function endGuard() {
  for (const type of INPUT_EVENTS) removeEventListener(type, hear, { capture: true });
  dispatchEvent(new Event(`${channel}:end`));
}

/** Whether any input has reached the document during the action. Under a dialog of the browser's, none does. */
export const heardInput = () => heard;

/** What the page has asked of the browser since the last call. @param {string} name */
export async function takeSurfaces(name) {
  channel = name;
  const met = ask();
  // The browser takes a moment over a request for the full screen.
  for (const began = performance.now(); met.fullScreen === 'asked' && performance.now() - began < FULL_SCREEN_MS; ) {
    if (document.fullscreenElement) break;
    await nextFrame();
    Object.assign(met, ask());
  }
  if (met.picker) pickerTakesMany = met.picker === 'many';
  return {
    print: 'print' in met,
    app: String(met.app ?? ''),
    fullScreen: met.fullScreen === 'refused',
    picker: 'picker' in met,
    otherPicker: 'otherPicker' in met,
  };
}

function ask() {
  /** @type {Record<string, unknown>} */
  const met = {};
  /** @param {Event} event */
  const take = event => Object.assign(met, /** @type {CustomEvent} */ (event).detail);
  addEventListener(`${channel}:met`, take);
  dispatchEvent(new Event(`${channel}:ask`));
  removeEventListener(`${channel}:met`, take);
  return met;
}

/** Answers a waiting showOpenFilePicker; no files cancel it. @param {DataTransfer} dataTransfer */
export function answerPicker(dataTransfer) {
  if (dataTransfer.files.length > 1 && !pickerTakesMany) throw new Obstacle('the file chooser takes one file only');
  if (dispatchEvent(new DragEvent(`${channel}:pick`, { dataTransfer, cancelable: true })))
    throw new Obstacle('the file chooser is gone');
}
