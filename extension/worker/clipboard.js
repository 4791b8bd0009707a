// The clipboard, by way of the offscreen page: a worker has none.
// The page is open only while it is needed. If the process dies with it open, the browser turns the extension off.

const LINGER_MS = 2000;

/** Opening, using and closing the page take turns. @type {Promise<unknown>} */
let lastTurn = Promise.resolve();
/** @type {ReturnType<typeof setTimeout> | undefined} */
let closer;

/** @template T @param {() => Promise<T>} step */
function inTurn(step) {
  const result = lastTurn.then(step);
  lastTurn = result.catch(() => {}); // The step's own caller hears of it.
  return result;
}

export function closeOffscreenPage() {
  return inTurn(async () => {
    if (await chrome.offscreen.hasDocument()) await chrome.offscreen.closeDocument();
  });
}

/** @param {{clipboard: 'read' | 'write', text?: string}} request */
function askOffscreenPage(request) {
  return inTurn(async () => {
    clearTimeout(closer);
    closer = setTimeout(closeOffscreenPage, LINGER_MS);
    if (!(await chrome.offscreen.hasDocument()))
      await chrome.offscreen.createDocument({
        url: 'extension/pages/offscreen.html',
        reasons: ['CLIPBOARD'],
        justification: 'Copies and pastes for an approved agent.',
      });
    return chrome.runtime.sendMessage(request);
  });
}

/** @returns {Promise<string>} */
export const readClipboard = () => askOffscreenPage({ clipboard: 'read' });

/** @param {string} text */
export async function writeClipboard(text) {
  if (!(await askOffscreenPage({ clipboard: 'write', text }))) throw new Error('The browser refused to write the clipboard.');
}
