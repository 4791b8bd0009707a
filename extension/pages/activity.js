// The activity page: a timeline for each session, with filters, export and the steps' pictures.
import { ask, byId, element, showError } from './shared.js';
import { asCSV, asJSON, bySession, FACETS, matching, sessionOf } from './timeline.js';

/** @typedef {import('./timeline.js').Entry} Entry */

const filters = /** @type {HTMLFormElement} */ (byId('filters'));
const keep = /** @type {HTMLInputElement} */ (byId('keep'));
const clear = /** @type {HTMLButtonElement} */ (byId('clear'));
const zoom = /** @type {HTMLDialogElement} */ (byId('zoom'));

/** Oldest first. @type {Entry[]} */
let entries = [];
/** Whether the user has opened or closed a session's timeline. @type {Map<string, boolean>} */
const opened = new Map();

const shown = () => matching(entries, Object.fromEntries(new FormData(filters)));

/** @param {number} count @param {string} noun */
const counted = (count, noun) => `${count.toLocaleString()} ${noun}${count === 1 ? '' : 's'}`;

/** Pictures are fetched as they come into view. */
const pictureLoader = new IntersectionObserver(changes => {
  for (const { target, isIntersecting } of changes) {
    if (!isIntersecting || !(target instanceof HTMLImageElement)) continue;
    pictureLoader.unobserve(target);
    ask('pictures', { read: target.id }).then(
      data => target.setAttribute('src', `data:image/jpeg;base64,${data}`),
      () => target.parentElement?.remove(), // It has been deleted meanwhile.
    );
  }
});

/** @param {string} name @param {string} step */
function thumbnail(name, step) {
  const image = element('img', { id: name, alt: `The page after: ${step}` });
  pictureLoader.observe(image);
  const enlarge = () => {
    Object.assign(zoom.querySelector('img') ?? {}, { src: image.src, alt: image.alt });
    zoom.showModal();
  };
  return element('button', { type: 'button', className: 'thumbnail', onclick: enlarge }, image);
}

/** @param {Entry} entry */
function stepItem({ time, site, tool, step, outcome, picture }) {
  return element(
    'li',
    { className: outcome === 'ok' ? '' : 'refused' },
    element('time', { dateTime: time, title: new Date(time).toLocaleString() }, new Date(time).toLocaleTimeString()),
    element('span', {}, element('bdi', {}, step ?? tool), element('small', {}, [site, step && tool].filter(Boolean).join(' · '))),
    outcome === 'ok' ? '' : element('b', { className: 'danger' }, outcome),
    picture ? thumbnail(picture, step ?? tool) : '',
  );
}

/** @param {Entry[]} steps @param {boolean} byDefault */
function timeline(steps, byDefault) {
  const [first] = steps;
  const refused = steps.filter(({ outcome }) => outcome !== 'ok').length;
  const facts = [
    new Date(first.time).toLocaleString(),
    counted(steps.length, 'step'),
    refused && `${refused} not done`,
    first.session,
  ];
  const open = opened.get(sessionOf(first)) ?? byDefault;
  const details = element('details', { className: 'card', open });
  const remember = () => opened.set(sessionOf(first), !details.open);
  details.append(
    element(
      'summary',
      { onclick: remember },
      element('bdi', {}, first.client),
      element('small', {}, facts.filter(Boolean).join(' · ')),
    ),
    element('ol', {}, ...steps.map(stepItem)),
  );
  return details;
}

function render() {
  const steps = shown();
  const filtered = steps.length < entries.length;
  const all = counted(entries.length, 'step');
  byId('count').textContent = entries.length
    ? filtered
      ? `${steps.length.toLocaleString()} of ${all}`
      : all
    : 'No activity yet.';
  for (const id of ['csv', 'json']) byId(id).toggleAttribute('disabled', !steps.length);
  pictureLoader.disconnect();
  byId('timelines').replaceChildren(...bySession(steps).map((session, index) => timeline(session, filtered || index === 0)));
}

function offerFacets() {
  for (const facet of FACETS) {
    const select = /** @type {HTMLSelectElement} */ (filters.elements.namedItem(facet));
    const chosen = select.value;
    const values = [...new Set([chosen, ...entries.map(entry => entry[facet])])].filter(Boolean).sort();
    select.replaceChildren(select.options[0], ...values.map(value => new Option(value, value)));
    select.value = chosen;
  }
}

async function load() {
  /** @type {Entry[]} */
  const loaded = [];
  let page;
  do {
    page = await ask('activity', { before: loaded.at(-1)?.time });
    loaded.push(...page.entries);
  } while (page.more && page.entries.length);
  byId('error').textContent = '';
  keep.checked = page.picturesOn;
  clear.disabled = !page.pictures;
  // Drawing the same again would take the focus away, and swallow the click that brought the window to the front.
  if (entries.length && JSON.stringify(loaded.toReversed()) === JSON.stringify(entries)) return;
  entries = loaded.toReversed();
  offerFacets();
  render();
}

const refresh = () =>
  load().catch(error => showError(new Error(`The log cannot be read: ${error.message} See “mcp-extension doctor”.`)));

/** @param {string} extension @param {string} text */
function download(extension, text) {
  const href = URL.createObjectURL(new Blob([text], { type: extension === 'csv' ? 'text/csv' : 'application/json' }));
  element('a', { href, download: `mcp-extension-activity.${extension}` }).click();
  URL.revokeObjectURL(href);
}

filters.oninput = render;
filters.onsubmit = event => event.preventDefault();
byId('csv').onclick = () => download('csv', asCSV(shown()));
byId('json').onclick = () => download('json', asJSON(shown()));
keep.onchange = () => ask('pictures', { keep: keep.checked }).then(refresh, showError);
clear.onclick = () => ask('pictures', { clear: true }).then(refresh, showError);
chrome.storage.session.onChanged.addListener(changes => changes.hostProblem && refresh());
addEventListener('focus', refresh);
refresh();
