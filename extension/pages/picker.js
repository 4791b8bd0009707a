// The approval page's list of tabs, and the search in it.
import { byId, element, siteOf, tabSummary } from './shared.js';

/** @typedef {{id: number, title: string, url: string, ruledOut: boolean}} Tab */

/** A list this short is taken in at a glance. */
const SEARCH_FROM = 5;

/** Letter case and accents do not count in a search. @param {string} text */
const fold = text => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();

/** @param {{title: string, url: string}} tab @param {string} query Words that must all be in the title or the address. */
export function matches({ title, url }, query) {
  const text = fold(`${title} ${url}`);
  return fold(query)
    .split(/\s+/)
    .every(word => text.includes(word));
}

/** @param {number} tabId @param {Partial<HTMLInputElement>} state @param {Node[]} summary @param {string} [remark] */
function choice(tabId, state, summary, remark) {
  const radio = element('input', { type: 'radio', name: 'tab', value: String(tabId), ...state });
  const row = element('label', { className: 'row' }, radio, ...summary);
  if (remark) row.append(element('small', { className: 'remark' }, remark));
  return { radio, row };
}

/**
 * Fills the list, and returns a function that gives the picked tab and the site shown beside it; none means a new tab.
 * @param {{tabs: Tab[], preselected?: number, front?: number}} question @param {() => void} changed
 */
export function pickTab({ tabs, preselected, front }, changed) {
  const fresh = choice(0, { checked: true }, [
    element('span', { className: 'icon' }, '+'),
    element('span', { className: 'lines' }, element('b', {}, 'New tab'), element('small', {}, 'Opens in the background')),
  ]);
  const choices = tabs.map(tab => {
    const remark = tab.ruledOut ? 'On your never-list' : tab.id === front ? 'You were here' : '';
    return { tab, ...choice(tab.id, { checked: tab.id === preselected, disabled: tab.ruledOut }, tabSummary(tab), remark) };
  });
  byId('choices').append(fresh.row, ...choices.map(({ row }) => row));

  const search = /** @type {HTMLInputElement} */ (byId('search'));
  Object.assign(search, { hidden: tabs.length < SEARCH_FROM, placeholder: `Search ${tabs.length} tabs by title or address` });
  search.oninput = () => {
    for (const { tab, row } of choices) row.hidden = !matches(tab, search.value);
    const found = choices.filter(({ row }) => !row.hidden);
    // What is handed over must be in sight.
    if (choices.some(({ radio, row }) => radio.checked && row.hidden)) fresh.radio.checked = true;
    byId('matches').textContent = search.value.trim() && `${found.length} of ${tabs.length} tabs match.`;
    changed();
  };
  search.onkeydown = event => {
    if (event.key === 'Escape' && search.value) {
      event.stopPropagation(); // It clears the search, and is no Deny.
      search.value = '';
      search.dispatchEvent(new Event('input'));
    } else if (event.key === 'ArrowDown' || event.key === 'Enter') {
      event.preventDefault();
      const first = choices.find(({ tab, row }) => !row.hidden && !tab.ruledOut) ?? fresh;
      first.radio.click();
      first.radio.focus();
    }
  };
  return () => {
    const tab = choices.find(({ radio }) => radio.checked)?.tab;
    return { tabId: tab?.id, site: tab && siteOf(tab.url) };
  };
}
