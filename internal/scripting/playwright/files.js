// Files that a script gives to a page, or reads from the workspace.
import { received, sendable } from './buffer.js';
import { failure } from './channel.js';
import { only } from './kinds.js';
import { ask } from './tabs.js';

/** @param {unknown} given Paths, or objects with name, mimeType and buffer. */
export const filesOf = given =>
  [given ?? []].flat().map(file => {
    if (typeof file === 'string') return { path: file };
    const { name, mimeType, buffer } = only(/** @type {object} */ (file), 'name mimeType buffer');
    if (!name || !buffer) throw failure('a file needs a name and a buffer');
    return { name, mimeType, buffer: sendable(buffer) };
  });

/** @param {import('./tabs.js').Tab} tab @param {string} path */
export async function readFile(tab, path) {
  const { content, type } = await ask(tab, 'read', { path });
  return { content: received(content), type: /** @type {string} */ (type) };
}

/** @param {import('./tabs.js').Tab} tab @param {string} path */
export const readText = async (tab, path) => (await readFile(tab, path)).content.toString().replace(/^\uFEFF/, '');
