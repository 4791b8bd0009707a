// The approval page: a tab, a site, the clipboard, or a request for help.
import { ask, byId, element, showError, siteOf, tabSummary } from './shared.js';

/** How long the allow buttons stay off, so that a key or click meant for another window cannot approve. */
const ARMING_MS = 600;

const id = location.hash.slice(1);
const question = await ask('question', { id });
const form = /** @type {HTMLFormElement} */ (byId('form'));
const allowButtons = /** @type {HTMLButtonElement[]} */ ([byId('once'), byId('always')]);

const [heading, detail] = {
  tab: [
    'wants to work in a tab',
    question.site
      ? `It will open ${question.site} there, logged in as you.`
      : 'It will be logged in as you there. Your other tabs stay private.',
  ],
  site: [
    `wants to use ${question.site === 'null' ? 'a page of unknown origin' : question.site}`,
    'It will be logged in as you there.',
  ],
  clipboard: ['wants to read your clipboard', 'The clipboard holds something that the agent did not put there.'],
  help: ['needs your help', `“${question.message}” The agent sees nothing of the tab until you press Done.`],
}[question.kind];
byId('heading').replaceChildren(element('bdi', {}, question.client), ` ${heading}`);
byId('workspace').textContent = question.workspace;
byId('detail').textContent = detail;
byId('tabs').hidden = question.kind !== 'tab';
byId('access').hidden = !['tab', 'site'].includes(question.kind);
if (!byId('access').hidden) describeFiles();
byId('always').hidden = Boolean(question.onceOnly) || question.kind === 'help';
if (question.kind === 'help') {
  byId('once').textContent = 'Done';
  byId('deny').textContent = 'I cannot help';
}

/** Says which files come with the approval. An older relay does not tell. */
function describeFiles() {
  const wide = { home: 'any file in your home folder', disk: 'any of your files on this computer' }[question.reach ?? ''];
  const narrow = { folder: '', folders: ' and the client’s other folders' }[question.reach ?? ''];
  if (wide) {
    byId('files').className = 'caution';
    byId('files').append(
      element('b', {}, `It can upload and overwrite ${wide}.`),
      element(
        'small',
        {},
        'Keys and credentials are left out. To narrow this, name a folder with ',
        element('code', {}, '--workspace'),
        ' and leave unrestricted file access off.',
      ),
    );
  } else if (narrow !== undefined)
    byId('files').append(
      element('small', {}, 'It can upload and overwrite files in ', element('bdi', {}, question.workspace), `${narrow}.`),
    );
}

/** @param {number} tabId @param {boolean} checked @returns {Node} */
const radio = (tabId, checked) => element('input', { type: 'radio', name: 'tab', value: String(tabId), checked });

/** @param {number} tabId @param {boolean} checked @param {Node[]} summary */
const option = (tabId, checked, summary) => element('label', { className: 'row' }, radio(tabId, checked), ...summary);

byId('tabs').append(
  option(0, true, [
    element('span', { className: 'icon' }, '+'),
    element('span', { className: 'lines' }, element('b', {}, 'New tab'), element('small', {}, 'Opens in the background')),
  ]),
  ...question.tabs.map(tab => option(tab.id, tab.id === question.preselected, tabSummary(tab))),
);

function chosen() {
  const data = new FormData(form);
  const tab = question.tabs.find(tab => tab.id === Number(data.get('tab')));
  return { tabId: tab?.id, site: tab && siteOf(tab.url), scope: String(data.get('scope')), readOnly: data.has('readOnly') };
}

function nameSites() {
  const sites = [...new Set([chosen().site, question.site].filter(Boolean))];
  byId('origin').textContent = sites.length ? `Only ${sites.join(' and ')}` : 'Ask me about each site';
}

let arming = 0;
function arm() {
  for (const button of allowButtons) button.disabled = true;
  clearTimeout(arming);
  arming = setTimeout(() => {
    for (const button of allowButtons) button.disabled = false;
  }, ARMING_MS);
}

for (const decision of /** @type {const} */ (['once', 'always', 'deny']))
  byId(decision).onclick = () => ask('answer', { id, choice: { decision, ...chosen() } }).catch(showError);
form.onchange = nameSites;
form.onsubmit = event => event.preventDefault();
addEventListener('keydown', event => event.key === 'Escape' && byId('deny').click());
nameSites();
form.hidden = false;
byId('deny').removeAttribute('disabled');
/** @type {HTMLElement} */ (form.querySelector('#tabs:not([hidden]) :checked') ?? byId('deny')).focus();
arm();
