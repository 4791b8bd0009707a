// What a page has set about that only a browser's events would tell: leaving, opening a window, asking for a file, dragging.
import { hush } from './frames.js';

/** @type {{unloading?: boolean, traversed?: boolean, dragged?: boolean, chooser?: HTMLInputElement}} */
let noted = {};
/**
 * The last click on a link, or submission. Only later does it show whether the page cancelled it.
 * @type {{event: Event, target: string, url: string} | undefined}
 */
let followed;
let lastButton = 0;

/** @param {string} name */
const isHere = name => ['', '_self', '_top', '_parent', window.name].includes(name);

/** @param {HTMLInputElement} input */
function choose(input) {
  /** @param {Event} event */
  const intercept = event => {
    if (!event.defaultPrevented) noted.chooser = input;
    event.preventDefault(); // The browser would cancel the chooser at once.
  };
  input.addEventListener('click', intercept, { once: true });
}

/** @param {unknown} node @returns {node is HTMLInputElement} */
const isFileInput = node => node instanceof HTMLInputElement && node.type === 'file';

/** @type {Record<string, (event: any) => void>} */
const listeners = {
  blur: hush,
  focus: hush,
  focusin: hush,
  focusout: hush,
  beforeunload() {
    noted.unloading = true;
  },
  /** @param {PageTransitionEvent} event */
  pageshow(event) {
    if (event.persisted) [noted, followed] = [{ traversed: true }, undefined];
  },
  dragstart() {
    noted.dragged = true;
  },
  /** @param {MouseEvent} event */
  mousedown(event) {
    if (event.isTrusted) lastButton = event.button;
  },
  /** @param {MouseEvent} event */
  click(event) {
    if (event.isTrusted && event.detail && lastButton === 2) {
      // With its menu turned off, WebKit takes the right button for a click.
      event.preventDefault();
      return event.stopImmediatePropagation();
    }
    const path = event.composedPath();
    if (isFileInput(path[0])) choose(path[0]);
    const link = path.find(node => node instanceof HTMLAnchorElement);
    if (link?.protocol.startsWith('http') && !link.hasAttribute('download'))
      followed = { event, target: link.target, url: link.href };
  },
  /** @param {SubmitEvent} event */
  submit(event) {
    const form = /** @type {HTMLFormElement} */ (event.target);
    const url = URL.parse(form.getAttribute('action') || location.href, document.baseURI)?.href ?? '';
    if (form.getAttribute('method') !== 'dialog') followed = { event, target: form.getAttribute('target') ?? '', url };
  },
};

let wrapped = false;

/** It is called again and again, because document.open() drops every listener. */
export function listen() {
  for (const [type, listener] of Object.entries(listeners)) addEventListener(type, listener, true);
  if (wrapped) return;
  wrapped = true;
  noted.traversed = /** @type {any} */ (performance.getEntriesByType('navigation')[0])?.type === 'back_forward';
  // An input that is in no document sends no click past the window.
  HTMLElement.prototype.click = new Proxy(HTMLElement.prototype.click, {
    apply(click, element, args) {
      if (isFileInput(element) && !element.isConnected) choose(element);
      return Reflect.apply(click, element, args);
    },
  });
}

export function takeGestures() {
  const { target = '', url = '' } = followed && !followed.event.defaultPrevented ? followed : {};
  const taken = { ...noted, heading: isHere(target) ? url : '', popup: target === '_blank' };
  [noted, followed] = [{}, undefined];
  return taken;
}
