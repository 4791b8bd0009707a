// What a copy or a cut in this document put on the clipboard, and whether a paste arrived.
import { focusedElement } from './dom.js';
import { isStandIn, widgetKind } from './standins.js';

let copied = '';
let listening = new AbortController();

export function watchCopy() {
  takeCopied();
  listening = new AbortController();
  const { signal } = listening;
  /** @param {ClipboardEvent} event */
  const note = event => {
    if (!event.isTrusted) return;
    const selected = String(getSelection());
    const read = () => {
      copied = event.defaultPrevented ? (event.clipboardData?.getData('text/plain') ?? '') : selected;
    };
    read();
    // Added now, these run after the page's own handlers, wherever those stop the event.
    for (const target of event.composedPath()) target.addEventListener(event.type, read, { signal });
  };
  addEventListener('copy', note, { capture: true, signal });
  addEventListener('cut', note, { capture: true, signal });
}

export function takeCopied() {
  const text = copied;
  copied = '';
  listening.abort();
  return text;
}

let pasted = false;
const notePaste = () => {
  pasted = true;
};

/** Says whether the focus is in a terminal, for which the usual paste key is a character. */
export function watchPaste() {
  pasted = false;
  addEventListener('paste', notePaste, { capture: true, once: true });
  const field = focusedElement();
  return field !== null && isStandIn(field) && widgetKind(field) === 'terminal';
}

export const sawPaste = () => pasted;
