// The page of stored grants, the never-list, paired relays and the activity log.
import { ask, byId, element, showError } from './shared.js';

/**
 * @typedef {{id: string, client: string, site: string, level: string, lastUsed?: string, expires?: string}} Grant
 * @typedef {{time: string, client: string, site: string, tool: string, step?: string, outcome: string}} Activity
 */

/** @type {Record<string, string>} */
const specialSites = { '*': 'All sites', clipboard: 'The clipboard' };

/** @param {string} [time] */
const when = time => (time ? new Date(time).toLocaleString() : 'Never');

/** @param {string} time */
const briefly = time => new Date(time).toLocaleString([], { month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' });

/** @param {string} id @param {(Node | string)[][]} rows @param {string} empty */
function fill(id, rows, empty) {
  const filled = rows.map(cells => element('tr', {}, ...cells.map(cell => element('td', {}, cell))));
  if (!rows.length && empty) filled.push(element('tr', {}, element('td', { colSpan: 6, className: 'empty' }, empty)));
  byId(id).replaceChildren(...filled);
}

/** @param {string} what @param {() => Promise<unknown>} act */
const revokeButton = (what, act, verb = 'Revoke') =>
  element(
    'button',
    { type: 'button', className: 'danger', ariaLabel: `${verb} ${what}`, onclick: () => act().then(render).catch(showError) },
    verb,
  );

/** @param {Grant} grant */
function levelMenu({ id, client, site, level }) {
  if (site === 'clipboard' && level === 'act') return 'Read';
  const levels = Object.entries({ read: 'Read only', ask: 'Ask before each action', act: 'Read and act' });
  const options = levels.map(([value, text]) => element('option', { value, selected: value === level }, text));
  const menu = element('select', { ariaLabel: `Access to ${site} for ${client}` }, ...options);
  menu.onchange = () => ask('level', { id, level: menu.value }).catch(error => render().finally(() => showError(error)));
  return menu;
}

async function render() {
  byId('error').textContent = '';
  const { pairings, hostProblem } = await ask('status');
  fill(
    'pairings',
    pairings.map(({ id, port }) => [`Port ${port}`, revokeButton(`port ${port}`, () => ask('unpair', { id }))]),
    '',
  );
  /** @type {{grants?: Grant[], never?: {sites?: string[], problem?: string}, activity?: Activity[]}} */
  const { grants, never, activity } = hostProblem ? {} : await ask('grants');
  const unavailable = hostProblem && 'Not available without the native host. Run “mcp-extension install”.';
  fill(
    'grants',
    (grants ?? []).map(grant => [
      grant.client,
      specialSites[grant.site] ?? grant.site,
      levelMenu(grant),
      grant.expires ? briefly(grant.expires) : 'You revoke it',
      grant.lastUsed ? briefly(grant.lastUsed) : 'Never',
      revokeButton(`${grant.site} for ${grant.client}`, () => ask('revoke', { id: grant.id })),
    ]),
    unavailable || 'Every client has to ask.',
  );
  fill(
    'never',
    (never?.sites ?? []).map(site => [site, revokeButton(site, () => ask('never', { site, listed: false }), 'Remove')]),
    unavailable || (never?.problem ? `No agent can use any site until this is mended: ${never.problem}` : ''),
  );
  fill(
    'activity',
    (activity ?? [])
      .reverse()
      .map(({ time, client, site, tool, step, outcome }) => [
        when(time),
        client,
        site,
        step ? `${tool}: ${step}` : tool,
        outcome,
      ]),
    unavailable || 'No activity yet.',
  );
}

/** @param {string} id A form with one field. @param {(text: string) => Promise<unknown>} send */
function onSubmit(id, send) {
  const form = /** @type {HTMLFormElement} */ (byId(id));
  form.onsubmit = event => {
    event.preventDefault();
    send(String([...new FormData(form).values()][0]))
      .then(() => form.reset())
      .then(render)
      .catch(showError);
  };
}

onSubmit('pair', code => ask('pair', { code }));
onSubmit('never-add', site => ask('never', { site, listed: true }));
chrome.storage.session.onChanged.addListener(changes => changes.hostProblem && render().catch(showError));
addEventListener('focus', () => render().catch(showError));
render().catch(showError);
