// Runs in the page's own world. While the agent acts, it stands in for the browser's own dialogs, which no agent can see or close.
// At any other time the page has its own functions back. helper/surfaces.js is the other end of the events.
import { entryOf, handleOf } from './handles.js';

const FORGOTTEN_MS = 30_000;
const BROWSER_SCHEMES = /^(https?|file|filesystem|data|blob|about|javascript|view-source|chrome(-\w+)?):$/;

/** @param {string} channel @param {boolean} [bornInAction] The document is new, and no helper is there to start the guard. */
export function guardSurfaces(channel, bornInAction) {
  /** @param {Window} target @param {string} type Reports whether a guard there took it. */
  const tell = (target, type) => !target.dispatchEvent(new Event(`${channel}:${type}`, { cancelable: true }));
  if (bornInAction && frameElement && tell(parent, 'frame')) return;
  if (tell(window, 'guarded')) return; // The guard of an earlier attach is still here, and serves.
  addEventListener(`${channel}:guarded`, event => event.preventDefault());

  const { apply } = Reflect;
  /** What the page asked for, each kind with a detail. @type {Record<string, string>} */
  let met = {};
  /** @type {PromiseWithResolvers<FileSystemFileHandle[]> | undefined} */
  let picker;
  let guard = new AbortController();

  /** @param {any} owner @param {string} name @param {(original: () => any, args: any[], self: any) => unknown} instead */
  function wrap(owner, name, instead) {
    const original = owner[name];
    if (typeof original !== 'function') return;
    const { signal } = guard;
    const wrapper = new Proxy(original, {
      apply: (_, self, args) =>
        signal.aborted ? apply(original, self, args) : instead(() => apply(original, self, args), args, self),
    });
    owner[name] = wrapper;
    signal.addEventListener('abort', () => {
      try {
        if (owner[name] === wrapper) owner[name] = original;
      } catch {} // A window that has gone to another site.
    });
  }

  /** Pages often print from a hidden frame, or from a window that they have just written. @param {Window} view */
  function stopPrinting(view) {
    try {
      wrap(view, 'print', () => {
        met.print = '';
      });
    } catch {} // It belongs to another site.
    for (let i = 0; i < view.length; i++) stopPrinting(view[i]);
  }

  /** @param {unknown} address */
  function stopsApp(address) {
    const scheme = URL.parse(String(address), document.baseURI)?.protocol;
    if (!scheme || BROWSER_SCHEMES.test(scheme)) return false;
    met.app = scheme;
    return true;
  }

  function guardWindows() {
    const { signal } = guard;
    stopPrinting(window);
    /** @param {Event} event */
    const frameAdded = event => {
      event.preventDefault();
      for (let i = 0; i < window.length; i++) stopPrinting(window[i]);
    };
    addEventListener(`${channel}:frame`, frameAdded, { signal });
    wrap(window, 'open', (open, [address]) => {
      const opened = stopsApp(address ?? '') ? null : open();
      if (opened) stopPrinting(opened);
      return opened;
    });
    window.navigation?.addEventListener?.(
      'navigate',
      event => event.cancelable && stopsApp(event.destination.url) && event.preventDefault(),
      {
        signal,
      },
    );
    /** A link to another window fires no navigate event here. @param {Event} event */
    const clicked = event => {
      const link = event.composedPath().find(node => node instanceof HTMLAnchorElement);
      if (link?.target && !event.defaultPrevented && stopsApp(link.href)) event.preventDefault();
    };
    addEventListener('click', clicked, { signal });
  }

  function watchFullScreen() {
    for (const name of ['requestFullscreen', 'webkitRequestFullscreen', 'webkitRequestFullScreen'])
      wrap(Element.prototype, name, request => {
        if (!document.fullscreenElement) met.fullScreen = 'asked';
        return request();
      });
    const options = { capture: true, signal: guard.signal };
    for (const prefix of ['', 'webkit']) {
      addEventListener(`${prefix}fullscreenchange`, () => delete met.fullScreen, options);
      addEventListener(`${prefix}fullscreenerror`, () => Object.assign(met, { fullScreen: 'refused' }), options);
    }
  }

  function guardFiles() {
    wrap(window, 'showOpenFilePicker', (refuse, [options]) => {
      if (!navigator.userActivation.isActive || [...location.ancestorOrigins].some(other => other !== origin)) return refuse();
      answerPicker([]);
      picker = Promise.withResolvers();
      met.picker = options?.multiple ? 'many' : 'one';
      return picker.promise;
    });
    for (const name of ['showSaveFilePicker', 'showDirectoryPicker'])
      wrap(window, name, show => {
        met.otherPicker = '';
        return show(); // The driver has the browser cancel it.
      });
    // The browser has an entry and a handle only for a dropped file that is on disk.
    const item = DataTransferItem.prototype;
    const { webkitGetAsEntry, getAsFile } = item;
    /** @param {DataTransferItem} self @returns {File | null} */
    const inMemory = self => (apply(webkitGetAsEntry, self, []) ? null : apply(getAsFile, self, []));
    wrap(item, 'webkitGetAsEntry', (original, _, self) => {
      const file = inMemory(self);
      return file ? entryOf(file) : original();
    });
    wrap(item, 'getAsFileSystemHandle', (original, _, self) => {
      const file = inMemory(self);
      return file ? Promise.resolve(handleOf(file)) : original();
    });
  }

  /** @param {File[]} files */
  function answerPicker(files) {
    if (files.length) picker?.resolve(files.map(handleOf));
    else picker?.reject(new DOMException('The user aborted a request.', 'AbortError'));
    picker = undefined;
  }

  function begin() {
    guard.abort();
    guard = new AbortController();
    AbortSignal.timeout(FORGOTTEN_MS).addEventListener('abort', guard.abort.bind(guard), { signal: guard.signal });
    guardWindows();
    watchFullScreen();
    guardFiles();
  }

  addEventListener(`${channel}:begin`, begin);
  addEventListener(`${channel}:end`, () => guard.abort());
  addEventListener(`${channel}:ask`, () => {
    dispatchEvent(new CustomEvent(`${channel}:met`, { detail: met }));
    met = {};
  });
  addEventListener(`${channel}:pick`, event => {
    if (picker) event.preventDefault();
    const { dataTransfer } = /** @type {DragEvent} */ (event);
    answerPicker([...(dataTransfer?.files ?? [])]);
  });
  if (!bornInAction) return;
  begin();
  // The agent's next input would begin a guard of its own first, so this is the user's.
  for (const type of ['pointerdown', 'keydown'])
    addEventListener(type, () => guard.abort(), { capture: true, signal: guard.signal });
}
