// ARIA roles and states, explicit or implied by HTML.
import { lineage } from './dom.js';

/** @param {string} text */
const words = text => new Set(text.split(/\s+/));

export const WIDGET_ROLES = words(`button checkbox combobox gridcell link listbox menuitem menuitemcheckbox menuitemradio
  option radio scrollbar searchbox slider spinbutton switch tab textbox treeitem`);
export const NAMED_BY_CONTENT = words(`button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox
  menuitemradio option radio row rowheader switch tab tooltip treeitem`);
const KNOWN_ROLES = WIDGET_ROLES.union(NAMED_BY_CONTENT).union(
  words(`alert alertdialog application article banner blockquote
  caption code complementary contentinfo definition deletion dialog document emphasis feed figure form generic grid group
  image img insertion list listitem log main mark marquee math menu menubar meter navigation none note paragraph
  presentation progressbar radiogroup region rowgroup search separator status strong subscript superscript table tablist
  tabpanel term time timer toolbar tree treegrid`),
);
const CHECKABLE_ROLES = words('checkbox menuitemcheckbox menuitemradio radio switch');

/** @type {Map<string, string>} */
const ROLE_BY_TAG = new Map(
  Object.entries({
    article: 'article',
    aside: 'complementary',
    blockquote: 'blockquote',
    button: 'button',
    caption: 'caption',
    code: 'code',
    dd: 'definition',
    del: 'deletion',
    details: 'group',
    dialog: 'dialog',
    dt: 'term',
    em: 'emphasis',
    fieldset: 'group',
    figure: 'figure',
    h1: 'heading',
    h2: 'heading',
    h3: 'heading',
    h4: 'heading',
    h5: 'heading',
    h6: 'heading',
    hr: 'separator',
    ins: 'insertion',
    li: 'listitem',
    main: 'main',
    math: 'math',
    menu: 'list',
    meter: 'meter',
    nav: 'navigation',
    ol: 'list',
    optgroup: 'group',
    option: 'option',
    output: 'status',
    p: 'paragraph',
    progress: 'progressbar',
    search: 'search',
    strong: 'strong',
    summary: 'button',
    table: 'table',
    textarea: 'textbox',
    ul: 'list',
  }),
);

/** @type {Record<string, string>} */
const ROLE_BY_INPUT_TYPE = {
  button: 'button',
  checkbox: 'checkbox',
  file: 'button',
  hidden: '',
  image: 'button',
  number: 'spinbutton',
  radio: 'radio',
  range: 'slider',
  reset: 'button',
  search: 'searchbox',
  submit: 'button',
};

/** @param {Element} element */
const isLabelled = element => ['aria-label', 'aria-labelledby', 'title'].some(name => element.getAttribute(name));

/** @param {Element} element @returns {string} the role, or '' for a plain container */
export function roleOf(element) {
  const explicit = element
    .getAttribute('role')
    ?.toLowerCase()
    .split(/\s+/)
    .find(role => KNOWN_ROLES.has(role));
  if (explicit === 'none' || explicit === 'presentation')
    return /** @type {HTMLElement} */ (element).tabIndex >= 0 ? impliedRole(element) : '';
  if (explicit === 'generic') return '';
  return explicit === 'image' ? 'img' : (explicit ?? impliedRole(element));
}

/** @param {Element} element */
function impliedRole(element) {
  const tag = element.localName;
  switch (tag) {
    case 'a':
    case 'area':
      return element.hasAttribute('href') || element.hasAttribute('xlink:href') ? 'link' : '';
    case 'input': {
      const { type, list } = /** @type {HTMLInputElement} */ (element);
      const role = ROLE_BY_INPUT_TYPE[type] ?? 'textbox';
      return list && role.endsWith('box') && role !== 'checkbox' ? 'combobox' : role;
    }
    case 'select': {
      const { multiple, size } = /** @type {HTMLSelectElement} */ (element);
      return multiple || size > 1 ? 'listbox' : 'combobox';
    }
    case 'img':
      return element.getAttribute('alt') === '' && !isLabelled(element) ? '' : 'img';
    case 'image':
    case 'svg':
      return isLabelled(element) || element.querySelector(':scope > title') ? 'img' : '';
    case 'header':
    case 'footer':
      if (element.parentElement?.closest('article, aside, main, nav, section')) return '';
      return tag === 'header' ? 'banner' : 'contentinfo';
    case 'section':
      return isLabelled(element) ? 'region' : '';
    case 'form':
      return isLabelled(element) ? 'form' : '';
    case 'tbody':
    case 'tfoot':
    case 'thead':
    case 'tr':
    case 'td':
    case 'th':
      return tablePartRole(element, tag);
    default:
      return ROLE_BY_TAG.get(tag) ?? (isEditingHost(element) ? 'textbox' : '');
  }
}

/** @param {Element} element @param {string} tag */
function tablePartRole(element, tag) {
  const tableRole = element.closest('table')?.getAttribute('role');
  if (tableRole === 'none' || tableRole === 'presentation') return '';
  if (tag === 'td') return tableRole?.endsWith('grid') ? 'gridcell' : 'cell';
  if (tag !== 'th') return tag === 'tr' ? 'row' : 'rowgroup';
  const scope = element.getAttribute('scope') ?? (element.parentElement?.querySelector(':scope > td') ? 'row' : 'col');
  return scope.startsWith('row') ? 'rowheader' : 'columnheader';
}

/** @param {Element} element */
export const isEditingHost = element =>
  element.hasAttribute('contenteditable')
    ? /** @type {HTMLElement} */ (element).isContentEditable && !element.parentElement?.isContentEditable
    : element.localName === 'body' && document.designMode === 'on';

/** @param {Element} element */
export const isDisabled = element =>
  element.matches(':disabled') ||
  lineage(element).some(ancestor => ancestor.getAttribute('aria-disabled') === 'true' || ancestor.matches('button:disabled'));

/** @param {Element} element @param {string} name @returns {boolean | 'mixed' | undefined} */
function ariaState(element, name) {
  const value = element.getAttribute(name);
  return value === null ? undefined : value === 'mixed' ? value : value === 'true';
}

/** @param {Element} element @param {string} role */
export function checkedState(element, role) {
  if (element instanceof HTMLInputElement && (element.type === 'checkbox' || element.type === 'radio'))
    return element.indeterminate ? 'mixed' : element.checked;
  return CHECKABLE_ROLES.has(role) ? (ariaState(element, 'aria-checked') ?? false) : undefined;
}

/** The states that a snapshot shows and a locator can ask for. @param {Element} element @param {string} role */
export function statesOf(element, role) {
  const implicitLevel = role === 'heading' ? Number(element.localName[1]) || 2 : undefined;
  return {
    checked: checkedState(element, role),
    disabled: element.matches(':disabled, [aria-disabled=true]'),
    expanded: element.localName === 'summary' ? element.parentElement?.hasAttribute('open') : ariaState(element, 'aria-expanded'),
    invalid: ariaState(element, 'aria-invalid'),
    level: Number(element.getAttribute('aria-level')) || implicitLevel,
    pressed: ariaState(element, 'aria-pressed'),
    selected: element instanceof HTMLOptionElement ? element.selected : ariaState(element, 'aria-selected'),
  };
}

/** Fields that were once masked stay secret when a "show" button turns them into text. @type {WeakSet<Element>} */
const passwordFields = new WeakSet();

/** @param {Element} element */
export function isPassword(element) {
  if (!(element instanceof HTMLInputElement)) return false;
  // The search box of a list may claim to be a new password, only to keep the browser's suggestions away.
  const claims = /(current|new)-password/.test(element.autocomplete) && !element.matches('[role=combobox], [type=search]');
  if (element.type === 'password' || claims) passwordFields.add(element);
  return passwordFields.has(element);
}
