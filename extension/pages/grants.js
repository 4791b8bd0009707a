// The page of stored grants, paired relays and the activity log.
import { ask, byId, element, showError } from './shared.js';

/**
 * @typedef {{id: string, client: string, site: string, level: string, lastUsed?: string}} Grant
 * @typedef {{time: string, client: string, site: string, tool: string, outcome: string}} Activity
 */

/** @type {Record<string, string>} */
const specialSites = { '*': 'All sites', clipboard: 'The clipboard' };

/** @param {string} [time] */
const when = time => (time ? new Date(time).toLocaleString() : 'Never');

/** @param {string} id @param {(Node | string)[][]} rows @param {string} empty */
function fill(id, rows, empty) {
  const filled = rows.map(cells => element('tr', {}, ...cells.map(cell => element('td', {}, cell))));
  if (!rows.length && empty) filled.push(element('tr', {}, element('td', { colSpan: 5, className: 'empty' }, empty)));
  byId(id).replaceChildren(...filled);
}

/** @param {string} what @param {() => Promise<unknown>} act */
const revokeButton = (what, act) =>
  element(
    'button',
    { type: 'button', className: 'danger', ariaLabel: `Revoke ${what}`, onclick: () => act().then(render).catch(showError) },
    'Revoke',
  );

async function render() {
  byId('error').textContent = '';
  const { pairings, hostProblem } = await ask('status');
  fill(
    'pairings',
    pairings.map(({ id, port }) => [`Port ${port}`, revokeButton(`port ${port}`, () => ask('unpair', { id }))]),
    '',
  );
  /** @type {{grants?: Grant[], activity?: Activity[]}} */
  const { grants, activity } = hostProblem ? {} : await ask('grants');
  const unavailable = hostProblem && 'Not available without the native host. Run “mcp-extension install”.';
  fill(
    'grants',
    (grants ?? []).map(({ id, client, site, level, lastUsed }) => [
      client,
      specialSites[site] ?? site,
      level === 'read' ? 'Read only' : 'Read and act',
      when(lastUsed),
      revokeButton(`${site} for ${client}`, () => ask('revoke', { id })),
    ]),
    unavailable || 'Nothing is always allowed.',
  );
  fill(
    'activity',
    (activity ?? []).reverse().map(({ time, client, site, tool, outcome }) => [when(time), client, site, tool, outcome]),
    unavailable || 'No activity yet.',
  );
}

const pairForm = /** @type {HTMLFormElement} */ (byId('pair'));
pairForm.onsubmit = event => {
  event.preventDefault();
  ask('pair', { code: String(new FormData(pairForm).get('code')) })
    .then(() => pairForm.reset())
    .then(render)
    .catch(showError);
};
chrome.storage.session.onChanged.addListener(changes => changes.hostProblem && render().catch(showError));
addEventListener('focus', () => render().catch(showError));
render().catch(showError);
