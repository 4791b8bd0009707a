// The toolbar popup: who is connected to which tabs, and the user's controls over them.
import { diagnose } from './diagnosis.js';
import { ask, byId, element, showError, siteOf, tabSummary } from './shared.js';

/** @typedef {Awaited<ReturnType<import('./shared.js').Controls['status']>>} Status */

/** @param {string} id @param {string} text @param {() => Promise<unknown>} act @param {Partial<HTMLButtonElement>} [properties] */
const button = (id, text, act, properties) =>
  element('button', { id, type: 'button', onclick: () => act().then(render, showError), ...properties }, text);

/** @param {Status['sessions'][number]} session @param {Status['front']} front */
function card({ id: session, client, workspace, paused, tabs }, front) {
  const share = async () => front && ask('share', { session, tabId: front.tabId, site: siteOf(front.url) });
  return element(
    'section',
    { className: 'card' },
    element(
      'h2',
      {},
      element('bdi', {}, client),
      element('span', { className: paused ? 'state paused' : 'state' }, paused ? 'Paused' : 'Connected'),
    ),
    element('small', {}, workspace),
    element(
      'div',
      { className: 'list' },
      ...tabs.map(tab =>
        element('button', { type: 'button', className: 'row', onclick: () => ask('show', tab) }, ...tabSummary(tab)),
      ),
    ),
    element(
      'footer',
      {},
      button(`share-${session}`, 'Share this tab', share, { disabled: !front }),
      button(`pause-${session}`, paused ? 'Resume' : 'Pause', () => ask('pause', { session, paused: !paused })),
      button(`stop-${session}`, 'Stop', () => ask('stop', { session }), { className: 'danger' }),
    ),
  );
}

async function render() {
  const status = await ask('status');
  const { text, broken } = diagnose(status);
  Object.assign(byId('diagnosis'), { textContent: text, className: broken ? 'warning' : '' });
  const focused = document.activeElement?.id;
  byId('sessions').replaceChildren(...status.sessions.map(session => card(session, status.front)));
  if (focused) document.getElementById(focused)?.focus();
}

chrome.storage.session.onChanged.addListener(render);
render().catch(showError);
