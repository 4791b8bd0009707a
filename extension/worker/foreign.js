// Other extensions' frames, such as a password manager's menu. The browser takes the debugger
// away as soon as one begins to load in a tab, and refuses to attach for as long as it is there.

/** A page that is busy, or behind a dialog, runs no script. */
const SCRIPT_MS = 1000;

/**
 * Runs a function in every web frame of a tab.
 * @template {any[]} Args @param {number} tabId @param {(...args: Args) => unknown} func @param {Args} args
 */
function inFrames(tabId, func, ...args) {
  const run = chrome.scripting.executeScript({ target: { tabId, allFrames: true }, func, args, injectImmediately: true });
  return Promise.race([run.catch(() => {}), new Promise(resolve => setTimeout(resolve, SCRIPT_MS))]);
}

/**
 * Empties the frames, but leaves their elements: an extension puts back one that is removed.
 * @param {number} tabId @param {boolean} thorough Also find those whose element does not give them away.
 */
export async function emptyForeignFrames(tabId, thorough) {
  const call = thorough ? crypto.randomUUID() : '';
  if (thorough) {
    await inFrames(tabId, takeRollCall, call);
    await inFrames(tabId, call => parent !== window && parent.postMessage(call, '*'), call);
  }
  await inFrames(tabId, emptyFrames, call);
}

/** Gives the frames back to their extensions. @param {number} tabId */
export const refillForeignFrames = tabId => inFrames(tabId, () => dispatchEvent(new Event(`${chrome.runtime.id}:refill`)));

/** Attaching gives a hidden tab its focus back, on which the menu would open again, and so on for ever. @param {number} tabId */
export const hushRefocus = tabId => inFrames(tabId, hushNextFocus);

// The rest runs in the page, in this extension's isolated world.

/** Notes the child frames that answer, which those of other extensions cannot. @param {string} call */
function takeRollCall(call) {
  const present = new Set();
  Object.assign(globalThis, { [call]: present });
  /** @param {MessageEvent} event */
  const note = event => {
    if (event.data !== call) return;
    event.stopImmediatePropagation();
    present.add(event.source);
  };
  addEventListener('message', note, { capture: true, signal: AbortSignal.timeout(5000) });
}

/** @param {string} call */
async function emptyFrames(call) {
  /** @type {Set<unknown> | undefined} */
  const present = Reflect.get(globalThis, call);
  if (present) await new Promise(resolve => setTimeout(resolve, 100));
  Reflect.deleteProperty(globalThis, call);
  const refill = `${chrome.runtime.id}:refill`;

  /** @param {HTMLIFrameElement} frame */
  function isForeign(frame) {
    if (frame.hasAttribute('srcdoc')) return false;
    if (frame.src.startsWith('chrome-extension:')) return true;
    return present && !/^(https?|data|blob):/.test(frame.src) && !frame.contentDocument && !present.has(frame.contentWindow);
  }

  /** A frame that was emptied just as its document arrived keeps that document. @param {HTMLIFrameElement} frame */
  const isStillThere = frame => present && frame.matches('[srcdoc=""][sandbox=""]') && !present.has(frame.contentWindow);

  /**
   * A srcdoc outranks any src that follows. The sandbox keeps the page from what the extension sends there.
   * @param {HTMLIFrameElement} frame
   */
  function empty(frame) {
    const sandbox = frame.getAttribute('sandbox');
    const { cssText } = frame.style;
    frame.setAttribute('sandbox', '');
    frame.setAttribute('srcdoc', '');
    frame.style.setProperty('display', 'none', 'important');
    const restore = () => {
      if (sandbox === null) frame.removeAttribute('sandbox');
      else frame.setAttribute('sandbox', sandbox);
      frame.style.cssText = cssText;
      frame.removeAttribute('srcdoc');
    };
    addEventListener(refill, restore, { once: true });
  }

  /** @type {ParentNode[]} */
  const roots = [document];
  for (const root of roots)
    for (const element of root.querySelectorAll('*')) {
      if (element instanceof HTMLIFrameElement && isForeign(element)) empty(element);
      else if (element instanceof HTMLIFrameElement && isStillThere(element)) element.setAttribute('srcdoc', '');
      else if (element.matches('embed[src^="chrome-extension:"], object[data^="chrome-extension:"]')) element.remove();
      const shadow = element instanceof HTMLElement && chrome.dom.openOrClosedShadowRoot(element);
      if (shadow) roots.push(shadow);
    }
}

function hushNextFocus() {
  if (document.hasFocus() || !document.activeElement || document.activeElement === document.body) return;
  const done = new AbortController();
  const signal = AbortSignal.any([done.signal, AbortSignal.timeout(3000)]);
  /** @param {Event} event */
  const hush = event => {
    if (event.target !== window) event.stopImmediatePropagation();
    if (event.type === 'focusin') done.abort();
  };
  for (const type of ['focus', 'focusin']) addEventListener(type, hush, { capture: true, signal });
}
