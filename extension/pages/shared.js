// What the extension's pages have in common. Text only ever enters a page as a text node.

/** @typedef {typeof import('../worker/controls.js').controls} Controls */

/**
 * Asks the worker.
 * @template {keyof Controls} Name
 * @param {Name} control @param {Parameters<Controls[Name]>[0]} [request]
 * @returns {Promise<Awaited<ReturnType<Controls[Name]>>>}
 */
export async function ask(control, request) {
  const { result, error } = await chrome.runtime.sendMessage({ control, ...request });
  if (error) throw new Error(error);
  return result;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Record<string, unknown>} properties @param {(Node | string)[]} children
 */
export function element(tag, properties, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties).append(...children);
  return made;
}

/** @param {string} id */
export const byId = id => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {Error} error */
export function showError(error) {
  byId('error').textContent = error.message;
}

/** @param {string} url */
export const siteOf = url => (url.startsWith('file:') ? 'file://' : new URL(url).origin.replace(/^null$/, ''));

/** A tab's icon, title and site. The icon comes from the browser's cache, not from the site. @param {{title?: string, url: string}} tab */
export function tabSummary({ title = '', url }) {
  const src = chrome.runtime.getURL(`_favicon/?size=32&pageUrl=${encodeURIComponent(url)}`);
  return [
    element('img', { src, alt: '', className: 'icon' }),
    element('span', { className: 'lines' }, element('b', {}, title || url), element('small', {}, siteOf(url))),
  ];
}
