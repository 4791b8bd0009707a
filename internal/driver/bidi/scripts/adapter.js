// What the driver calls in a document: the helper, and stand-ins for the input that BiDi lacks.
import { dragLeave, dragOver, drop, endDrag, startedDrag, watchDrag } from './drag.js';

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {{call(...args: unknown[]): Promise<{value?: any}>, element(handle: number): Element,
 * hosts(everywhere: boolean): Element[]}} Helper
 */

/** @param {Helper} helper */
export function adapt(helper) {
  addEventListener('cancel', hideDismissal, { capture: true });

  /** @param {number} handle */
  const windowIn = handle => /** @type {HTMLIFrameElement} */ (helper.element(handle)).contentWindow;
  /** @param {string} method @param {unknown} arg */
  async function innerFrame(method, arg) {
    const { frame, point } = (await helper.call(false, method, arg)).value ?? {};
    return frame ? [windowIn(frame), point] : [];
  }

  return {
    call: async (/** @type {unknown[]} */ ...args) => JSON.stringify(await helper.call(...args)),
    elements: (/** @type {number[]} */ handles) => handles.map(handle => helper.element(handle)),
    hosts: (/** @type {boolean} */ everywhere) => helper.hosts(everywhere),
    windowIn,
    frameAt: (/** @type {Point} */ point) => innerFrame('at', point),
    frameWithFocus: () => innerFrame('focused', false),
    insertText,
    watchDrag,
    startedDrag,
    dragOver,
    dragLeave,
    drop,
    endDrag,
  };
}

/** Firefox cancels a file picker to keep it from showing. To the page, it must still be waiting. @param {Event} event */
function hideDismissal(event) {
  if (event.isTrusted && event.composedPath()[0] instanceof HTMLInputElement) event.stopImmediatePropagation();
}

/** The editing command fires no beforeinput, which is where many editors do their work. @param {string} data */
function insertText(data) {
  let target = document.activeElement;
  while (target?.shadowRoot?.activeElement) target = target.shadowRoot.activeElement;
  const selection = getSelection();
  const rich = target instanceof HTMLElement && target.isContentEditable && selection?.rangeCount;
  const targetRanges = rich ? [new StaticRange(selection.getRangeAt(0))] : [];
  const announcement = { inputType: 'insertText', data, targetRanges, bubbles: true, cancelable: true, composed: true };
  if (target?.dispatchEvent(new InputEvent('beforeinput', announcement))) document.execCommand('insertText', false, data);
}
