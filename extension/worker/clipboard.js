// The clipboard, by way of the offscreen page: a worker has none.

/** @type {Promise<void> | undefined} */
let opened;

export function openOffscreenPage() {
  opened ??= chrome.offscreen.hasDocument().then(async exists => {
    if (!exists)
      await chrome.offscreen.createDocument({
        url: 'extension/pages/offscreen.html',
        reasons: ['CLIPBOARD'],
        justification: 'Copies and pastes for an approved agent.',
      });
  });
  return opened;
}

/** @returns {Promise<string>} */
export async function readClipboard() {
  await openOffscreenPage();
  return chrome.runtime.sendMessage({ clipboard: 'read' });
}

/** @param {string} text */
export async function writeClipboard(text) {
  await openOffscreenPage();
  if (!(await chrome.runtime.sendMessage({ clipboard: 'write', text })))
    throw new Error('The browser refused to write the clipboard.');
}
