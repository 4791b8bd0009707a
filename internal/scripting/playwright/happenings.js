// What events carry, beside frames and requests: dialogs, file choosers, downloads and console messages.
import { failure } from './channel.js';
import { filesOf, readFile } from './files.js';
import { kind, only } from './kinds.js';
import { typed } from './secrets.js';
import { act, ask } from './tabs.js';
import { after } from './timers.js';

/**
 * @typedef {import('./channel.js').Options} Options
 * @typedef {Options & {tab: import('./tabs.js').Tab}} Happening Its other fields are as news.go has them.
 * @typedef {import('./kinds.js').Methods<Happening>} Methods
 */

/** @param {Happening} happening */
const page = ({ tab }) => tab.object;

/** @param {Happening} dialog @param {Options} value */
async function answer({ tab, Number: number }, value) {
  const open = tab.dialog;
  if (!open || open.number !== number || open.answer) throw failure('the dialog is already handled');
  const answered = ask(tab, 'dialog', value).finally(() => (open.answer = undefined));
  open.answer = answered.catch(() => {});
  await answered;
}

export const makeDialog = kind(
  'dialog',
  /** @type {Methods} */ ({
    page,
    type: ({ Type }) => Type,
    message: ({ Message }) => Message,
    defaultValue: ({ Default }) => Default,
    dismiss: dialog => answer(dialog, { flag: false }),
    async accept(dialog, given) {
      const { text, secret } = given === undefined ? /** @type {Options} */ ({}) : typed(given);
      await answer(dialog, { flag: true, value: text, secret });
    },
  }),
);

export const makeChooser = kind(
  'fileChooser',
  /** @type {Methods} */ ({
    page,
    isMultiple: ({ multiple }) => multiple,
    element({ input }) {
      if (!input) throw failure('no input in the document opened this chooser');
      return input;
    },
    setFiles: async ({ tab }, files, options) => void (await act(tab, 'choose', { ...only(options), files: filesOf(files) })),
  }),
);

/** @param {Happening} download @param {string} [path] */
async function arrived({ tab, ID }, path) {
  const ended = await ask(tab, 'download', { text: ID, path });
  if (ended.failure) throw failure(ended.failure, 'DownloadFailed');
  return ended.path;
}

/** A stream that has all its bytes at once. @param {unknown} content */
function makeStream(content) {
  const listen = (/** @type {unknown} */ _, /** @type {string} */ event, /** @type {(chunk?: unknown) => void} */ listener) => {
    if (event === 'data') Promise.resolve(content).then(listener);
    else if (event === 'end' || event === 'close') after(listener, 0);
    return stream;
  };
  /** @type {unknown} */
  const stream = kind('stream', { on: listen, once: listen, toArray: async () => [content] })(content);
  return stream;
}

export const makeDownload = kind(
  'download',
  /** @type {Methods} */ ({
    page,
    url: ({ URL }) => URL,
    suggestedFilename: ({ Name }) => Name,
    path: download => arrived(download),
    saveAs: async (download, path) => void (await arrived(download, path)),
    createReadStream: async download => makeStream((await readFile(download.tab, await arrived(download))).content),
    failure: async ({ tab, ID }) => (await ask(tab, 'download', { text: ID })).failure || null,
  }),
);

export const makeMessage = kind(
  'consoleMessage',
  /** @type {Methods} */ ({
    page,
    type: ({ Type }) => Type,
    text: ({ Text }) => Text,
    toString: (/** @type {Happening} */ { Text }) => Text,
    worker: () => null,
    location({ Location }) {
      const [, url = '', line = 0] = /^(.*):(\d+)$/s.exec(Location) ?? [];
      return { url, line: Number(line), lineNumber: Number(line) };
    },
  }),
);

/** @param {Options} message */
export function pageErrorOf({ Text }) {
  const [, name = 'Error', message] = /^(?:Uncaught )?(?:(\w*Error): )?(.*)/.exec(Text) ?? [];
  return Object.assign(new Error(message), { name, stack: Text });
}

export const makeWebError = kind('webError', /** @type {Methods} */ ({ page, error: ({ error }) => error }));
