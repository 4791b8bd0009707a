// What a copy or a cut in this document put on the clipboard.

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
