// The approval page: a tab, a site, the clipboard, one action, or a request for help.
import { pickTab } from './picker.js';
import { ask, byId, element, showError } from './shared.js';
import { describeStep } from './step.js';

/** How long the allow buttons stay off, so that a key or click meant for another window cannot approve. */
const ARMING_MS = 600;

const id = location.hash.slice(1);
const question = await ask('question', { id });
const form = /** @type {HTMLFormElement} */ (byId('form'));
const armed = /** @type {const} */ (['once', 'hour', 'day', 'always', 'never']);
const armedButtons = /** @type {HTMLButtonElement[]} */ (armed.map(byId));

/** @type {Record<string, string>} */
const levels = {
  act: 'It can click, type and run scripts, as you could.',
  ask: 'It can look. You are shown each click, key or script before it happens.',
  read: 'It can look, but not click, type or run scripts.',
};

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
  action: [`wants to act on ${question.site}`, 'You chose to be asked first on this site. If you deny it, it is not done.'],
  help: ['needs your help', `“${question.message}” The agent sees nothing of the tab until you press Done.`],
}[/** @type {Exclude<typeof question.kind, 'marks'>} */ (question.kind)];
byId('heading').replaceChildren(element('bdi', {}, question.client), ` ${heading}`);
byId('workspace').textContent = question.workspace;
byId('detail').textContent = detail;
byId('shared').hidden = !question.shared || question.kind === 'help';
byId('tabs').hidden = question.kind !== 'tab';
byId('access').hidden = !['tab', 'site'].includes(question.kind);
if (!byId('access').hidden) describeFiles();
byId('always').hidden = Boolean(question.onceOnly) || ['help', 'action'].includes(question.kind);
// An older relay would take these for Deny, or for a grant to act.
byId('hour').hidden = byId('day').hidden = byId('always').hidden || !question.terms;
byId('ask').hidden = !question.terms;
byId('never').hidden = !question.terms || byId('access').hidden || !question.site?.startsWith('http');
byId('never').textContent = `Never let any agent use ${question.site?.replace(/^\w+:../, '')}`;
if (question.action) {
  byId('step').hidden = false;
  byId('step').append(...describeStep(question.action));
  const { tabId } = question;
  const show = () => tabId && ask('show', { tabId }).catch(showError);
  if (tabId) byId('step').append(element('button', { type: 'button', className: 'link', onclick: show }, 'Show the tab'));
}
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

const picked = pickTab(question, describeChoice);

function chosen() {
  const data = new FormData(form);
  const level = data.get('level');
  return { ...picked(), scope: String(data.get('scope')), readOnly: level === 'read', askEach: level === 'ask' };
}

function describeChoice() {
  const sites = [...new Set([picked().site, question.site].filter(Boolean))];
  byId('origin').textContent = sites.length ? `Only ${sites.join(' and ')}` : 'Ask me about each site';
  byId('level').textContent = levels[String(new FormData(form).get('level'))];
}

let arming = 0;
function arm() {
  for (const button of armedButtons) button.disabled = true;
  clearTimeout(arming);
  arming = setTimeout(() => {
    for (const button of armedButtons) button.disabled = false;
  }, ARMING_MS);
}

for (const decision of /** @type {const} */ ([...armed, 'deny']))
  byId(decision).onclick = () => ask('answer', { id, choice: { decision, ...chosen() } }).catch(showError);
form.onchange = describeChoice;
form.onsubmit = event => event.preventDefault();
addEventListener('keydown', event => event.key === 'Escape' && byId('deny').click());
describeChoice();
form.hidden = false;
byId('deny').removeAttribute('disabled');
const checked = /** @type {HTMLElement} */ (form.querySelector('#tabs :checked'));
checked.scrollIntoView({ block: 'center' });
[byId('search'), checked, byId('deny')].find(control => control.checkVisibility())?.focus();
arm();
