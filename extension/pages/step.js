// The approval page's picture and description of one action.
import { element } from './shared.js';

/** The steps whose names do not speak for themselves. @type {Record<string, string>} */
const wordings = {
  navigate: 'go to',
  traverse: 'go back (-1) or forward (1)',
  evaluate: 'run a script',
  'wait for value': 'run a script, again and again',
  'use storage': 'use the site’s storage',
  'answer chooser': 'upload',
  'read pages': 'click through pages, and read them',
  print: 'save the page as a PDF',
};

/** @param {import('../worker/prompts.js').Action} action @returns {Node[]} */
export function describeStep({ name, element: target = '', details, picture, outline }) {
  const parts = [];
  parts.push(element('h2', {}, element('span', { className: 'verb' }, wordings[name] ?? name), element('bdi', {}, target)));
  if (details) parts.push(element('pre', { tabIndex: 0 }, details));
  if (picture && outline) {
    const [left, top, width, height] = outline.map(part => `${part * 100}%`);
    const mark = element('span', { className: 'mark' });
    Object.assign(mark.style, { left, top, width, height });
    const image = element('img', { src: `data:image/jpeg;base64,${picture}`, alt: 'The element, on its page' });
    parts.push(element('figure', {}, image, mark));
  }
  return parts;
}
