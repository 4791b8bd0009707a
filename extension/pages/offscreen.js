// An invisible page that lends the worker a clipboard.

const field = /** @type {HTMLTextAreaElement} */ (document.querySelector('textarea'));

function read() {
  let text = '';
  field.onpaste = event => {
    text = event.clipboardData?.getData('text/plain') ?? '';
    event.preventDefault();
  };
  field.focus();
  document.execCommand('paste');
  return text;
}

/** @param {string} text */
function write(text) {
  document.oncopy = event => {
    event.clipboardData?.setData('text/plain', text);
    event.preventDefault();
  };
  return document.execCommand('copy');
}

chrome.runtime.onMessage.addListener(({ clipboard, text }, sender, respond) => {
  if (clipboard && !sender.tab) respond(clipboard === 'read' ? read() : write(text));
});
