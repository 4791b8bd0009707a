// Lists to pick from: native ones, and those that a page draws. Only a control's own list is ever searched.
import {
  collapse,
  focusedElement,
  isVisible,
  lineage,
  nextFrame,
  Obstacle,
  queryDeep,
  referencedBy,
  shorten,
  sketch,
} from './dom.js';
import { announce, fieldOf, isTextControl, valueIn } from './fields.js';
import { nameOf } from './names.js';
import { handleFor } from './refs.js';
import { isDisabled, roleOf } from './roles.js';

const OPTIONS = '[role=option], [role^=menuitem], [role=treeitem]';
const LISTS = '[role=listbox], [role=menu], [role=tree]';
/** What may be an option in a list with no roles. */
const ITEMS = 'li, [data-value], a[href]';
const NAMED_OPTIONS = 20;
/** How far from its control an open list may be drawn and still be taken for its own. */
const ADJACENT_PX = 24;

/** @param {string[]} labels */
const listLabels = labels =>
  labels
    .slice(0, NAMED_OPTIONS)
    .map(label => JSON.stringify(shorten(label, 80)))
    .join(', ') + (labels.length > NAMED_OPTIONS ? '…' : '');

/**
 * Picks options of a native list by value or label, by index, or by all the fields given. Returns nothing for any other kind of element.
 * @param {Element} element @param {(string | number | {value?: string, label?: string, index?: number})[]} wanted
 * @param {boolean} force
 */
export function selectOptions(element, wanted, force) {
  const select = element.closest('select') ?? fieldOf(element);
  if (!(select instanceof HTMLSelectElement)) return undefined;
  if (!force && !isVisible(select)) throw new Obstacle('it is not visible', true);
  if (isDisabled(select)) throw new Obstacle('it is disabled', true);
  if (wanted.length > 1 && !select.multiple) throw new Obstacle('it takes one value only');
  const options = [...select.options];
  const picked = wanted.map(want => {
    const option =
      typeof want !== 'string'
        ? options.find(option =>
            Object.entries(typeof want === 'number' ? { index: want } : want).every(
              ([field, value]) => Reflect.get(option, field) === value,
            ),
          )
        : (options.find(({ value }) => value === want) ??
          options.find(({ label }) => collapse(label) === collapse(want)) ??
          options.find(({ label }) => collapse(label).toLowerCase() === collapse(want).toLowerCase()));
    if (!option)
      throw new Obstacle(
        `it has no option ${JSON.stringify(want)}, only ${listLabels(options.map(({ label }) => collapse(label)))}`,
        true,
      );
    if (option.matches(':disabled')) throw new Obstacle(`its option ${JSON.stringify(want)} is disabled`, true);
    return option;
  });
  const changed = options.some(option => option.selected !== picked.includes(option));
  select.focus();
  select.selectedIndex = -1;
  for (const option of picked) option.selected = true;
  announce(select);
  if (select.isConnected && picked.some(option => option.isConnected && !option.selected))
    throw new Obstacle('the page put the selection back');
  return { values: picked.map(({ value }) => value), changed };
}

/**
 * The drawn list being picked from.
 * @type {{
 *   control: Element, shownBefore: Set<Element>, focusedBefore: Element | null, seen: Set<string>,
 *   scrolled?: boolean, option?: Element, wasChosen?: boolean,
 * } | undefined}
 */
let choice;

const shownParts = (selector = `${LISTS}, ${OPTIONS}`) => queryDeep(document, selector).filter(isVisible);

/** Whether a list is laid over the page, as an open menu is. @param {Element} list @param {Element} control */
function floats(list, control) {
  const around = new Set(lineage(control));
  return lineage(list).some(part => !around.has(part) && /absolute|fixed/.test(getComputedStyle(part).position));
}

/** @param {Element[]} parts */
const listsOf = parts => [...new Set(parts.map(part => part.closest(LISTS) ?? part.parentElement ?? part))];

/** @param {Element} control */
const listsBeside = control => listsOf(shownParts()).filter(list => touches(list, control) && !ownedByAnother(list));

/** The elements that may carry a control's ARIA: itself, the box around it, and its field or button. @param {Element} control */
const partsOf = control => [
  control,
  ...[control.closest('[role=combobox]') ?? []].flat(),
  ...queryDeep(control, '[role=combobox], [aria-haspopup]').slice(0, 1),
];

/** @param {Element} control */
const isExpanded = control => partsOf(control).some(part => part.ariaExpanded === 'true');

/** Notes what is on show before a control is opened, and says whether it is open already. @param {Element} control */
export function beginChoice(control) {
  const opensList = partsOf(control).some(part =>
    part.matches('[role=combobox], [aria-haspopup], [aria-expanded], [aria-controls]'),
  );
  const submits = /** @type {HTMLButtonElement} */ (control).type === 'submit' && control.closest('form');
  if (!opensList && (submits || control.matches('a[href]:not([href^="#"]), input[type=checkbox], input[type=radio]')))
    throw new Obstacle(`${sketch(control)} is not a list; use browser_click`);
  const closed = partsOf(control).some(part => part.ariaExpanded === 'false');
  const shownBefore = new Set(shownParts(`${LISTS}, ${OPTIONS}, ${ITEMS}`));
  choice = { control, shownBefore, focusedBefore: focusedElement(), seen: new Set() };
  return { open: isExpanded(control) || (!closed && declaredLists(control).some(isVisible)) };
}

/** Whether the click on the control closed a list and opened none: then that was its own, open already. */
export const closedInstead = () => !ownLists().some(isVisible) && [...(choice?.shownBefore ?? [])].some(part => !isVisible(part));

/** The lists that a control is, holds or names. @param {Element} control */
function declaredLists(control) {
  if (control.matches(LISTS)) return [control];
  const named = partsOf(control).flatMap(part => [
    ...referencedBy(part, 'aria-controls'),
    ...referencedBy(part, 'aria-owns'),
    ...referencedBy(part, 'aria-activedescendant').flatMap(option => option.closest(LISTS) ?? []),
  ]);
  const holdsOptions = (/** @type {Element} */ part) => part.matches(LISTS) || queryDeep(part, `${LISTS}, ${OPTIONS}`).length > 0;
  return [...named.filter(holdsOptions), ...queryDeep(control, LISTS)];
}

/** Menus are often drawn far away in the document, with nothing to tie them to their control but that they came when it was opened. */
function ownLists() {
  if (!choice) return [];
  const { control, shownBefore } = choice;
  const declared = declaredLists(control);
  if (declared.length) return declared;
  const own = listsOf(shownParts().filter(part => !shownBefore.has(part) || lineage(part).includes(control)));
  if (own.length) return own;
  const beside = isExpanded(control) ? listsBeside(control) : [];
  if (beside.length) return beside;
  const fresh = listsOf(shownParts(ITEMS).filter(item => !shownBefore.has(item)));
  return fresh.filter(list => lineage(list).includes(control) || (floats(list, control) && touches(list, control)));
}

/** @param {Element} list @param {Element} control */
function touches(list, control) {
  const [a, b] = [list.getBoundingClientRect(), control.getBoundingClientRect()];
  return a.left < b.right && b.left < a.right && a.top - b.bottom < ADJACENT_PX && b.top - a.bottom < ADJACENT_PX;
}

/** @param {Element} list */
const ownedByAnother = list =>
  Boolean(list.id) &&
  queryDeep(document, `[aria-controls~="${CSS.escape(list.id)}"], [aria-owns~="${CSS.escape(list.id)}"]`).length > 0;

/** What a person sees of a list. One with no size is there for screen readers, beside the one that is drawn. @param {Element} list */
function drawnPart(list) {
  const drawn = list.checkVisibility() ? lineage(list).find(isVisible) : undefined;
  return drawn === list || !lineage(choice?.control ?? null).includes(/** @type {Element} */ (drawn)) ? drawn : undefined;
}

/** @param {Element} list @returns {Element[]} */
function optionsOf(list) {
  const drawn = drawnPart(list);
  if (!drawn) return list.checkVisibility() ? queryDeep(list, OPTIONS).filter(isVisible) : [];
  /** @param {string} selector */
  const shown = selector =>
    queryDeep(drawn, selector).filter(option => isVisible(option) && (drawn === list || !list.contains(option)));
  for (const selector of [OPTIONS, '[aria-selected], [aria-checked]', 'a, button, li, label, [data-value]']) {
    const options = shown(selector);
    if (options.length) return options;
  }
  return shown('*').filter(element => !element.firstElementChild && element.textContent.trim());
}

/** Without the flags, ticks and icons around it. @param {string} text */
const plainLabel = text => collapse(text.replace(/[\p{So}\p{Co}]|\ufe0f/gu, ' ')).toLowerCase();

/** @param {Element} option */
const labelOf = option => nameOf(option, 'option');

/** The text that is drawn apart from the description below or beside it. @param {Element} option */
function titleOf(option) {
  const range = new Range();
  let [title, last] = ['', new DOMRect()];
  for (const walker = document.createTreeWalker(option, NodeFilter.SHOW_TEXT); walker.nextNode(); ) {
    range.selectNode(walker.currentNode);
    const boxes = [...range.getClientRects()];
    if (!boxes.length) continue;
    if (plainLabel(title) && (boxes[0].top > last.bottom - 3 || boxes[0].left > last.right + 3)) break;
    [title, last] = [title + walker.currentNode.nodeValue, boxes[boxes.length - 1]];
  }
  // A part marked as matching a search is no title.
  const marks = [...option.querySelectorAll('mark, b, strong, em, [class*=ighlight]')];
  return marks.some(mark => plainLabel(mark.textContent) === plainLabel(title)) ? undefined : plainLabel(title);
}

/** A longer or shorter word is never a match. @param {Element[]} options @param {string} wanted */
function matchOption(options, wanted) {
  const exact =
    options.find(option => labelOf(option) === collapse(wanted) || collapse(option.textContent) === collapse(wanted)) ??
    options.find(option => ['data-value', 'value'].some(name => option.getAttribute(name) === wanted));
  const plain = plainLabel(wanted);
  if (exact || !plain) return exact;
  for (const spelling of [(/** @type {Element} */ option) => plainLabel(labelOf(option)), titleOf]) {
    const matches = options.filter(option => spelling(option) === plain);
    if (matches.length > 1)
      throw new Obstacle(`${JSON.stringify(wanted)} could be any of ${listLabels(matches.map(labelOf))}; pass the whole label`);
    if (matches.length) return matches[0];
  }
}

/** The field that narrows the list: the control's own, or one that opening it focused. */
function searchBox() {
  const focused = focusedElement();
  const candidates = [choice && fieldOf(choice.control), focused === choice?.focusedBefore ? undefined : focused];
  return candidates.find(box => box && isTextControl(box) && box.matches(':read-write'));
}

/** What ARIA says of an option, or of its twin for screen readers. @param {Element} option */
function statedChoice(option) {
  const forReaders = choice ? declaredLists(choice.control).flatMap(list => queryDeep(list, OPTIONS)) : [];
  const twin = option.matches(OPTIONS) ? undefined : forReaders.find(other => collapse(other.textContent) === labelOf(option));
  return (
    option.ariaChecked ?? option.ariaSelected ?? twin?.ariaSelected ?? (option.matches(':has(:checked)') ? 'true' : undefined)
  );
}

/** A class is only a hint: it may as well mark the option that the keys are on. @param {Element} option */
const isChosen = option =>
  (statedChoice(option) ?? String(/(^|[ _-])(?<!not.)(selected|checked)( |$)/.test(option.className))) === 'true';

/** Whether the click took away an option that was chosen already. */
export const choiceUndone = () =>
  Boolean(choice?.wasChosen && choice.option && isVisible(choice.option) && !isChosen(choice.option));

/** Looks for an option among those that are drawn now. @param {string} wanted */
export function findOption(wanted) {
  const options = [...new Set(ownLists().flatMap(optionsOf))];
  const option = matchOption(options, wanted);
  if (option && choice) {
    choice.option = option;
    choice.wasChosen = isChosen(option);
    // In a list of several choices, a click would take it away again. One with no roles does not say which kind it is.
    const toggles =
      option.closest('[aria-multiselectable=true]') ||
      !['option', 'menuitem', 'menuitemradio', 'treeitem'].includes(roleOf(option));
    return { option: handleFor(option), chosen: Boolean(toggles) && statedChoice(option) === 'true' };
  }
  for (const other of options.slice(0, NAMED_OPTIONS + 1))
    if (choice && choice.seen.size <= NAMED_OPTIONS) choice.seen.add(labelOf(other));
  const box = /** @type {HTMLInputElement | undefined} */ (searchBox());
  return { search: box && handleFor(box), searchText: box?.value, seen: listLabels([...(choice?.seen ?? [])]) };
}

/** Whether anything shows that the page took the option that was clicked. @param {string} wanted */
export function choiceShows(wanted) {
  const { control, option } = choice ?? {};
  if (!control?.isConnected || !option || option.role?.startsWith('menuitem')) return true;
  if (isChosen(option)) return true;
  const around = /** @type {HTMLElement} */ (lineage(control)[2] ?? control);
  const shown = plainLabel([around.innerText, valueIn(control), nameOf(control, '')].join(' '));
  const stillOpen = isVisible(option) && !option.closest('[aria-multiselectable=true]');
  return !stillOpen && [wanted, labelOf(option)].some(text => shown.includes(plainLabel(text)));
}

/** Shows the next part of a list that draws only what is in view, starting from its top. Says whether there was any. */
export async function scrollList() {
  const [option] = ownLists().flatMap(optionsOf);
  const around = new Set(lineage(choice?.control.matches(LISTS) ? choice.control.parentElement : (choice?.control ?? null)));
  const scroller = lineage(option ?? null).find(
    part => !around.has(part) && part.scrollHeight > part.clientHeight + 1 && getComputedStyle(part).overflowY !== 'visible',
  );
  if (!choice || !scroller) return false;
  const from = scroller.scrollTop;
  const top = choice.scrolled || from === 0 ? from + scroller.clientHeight * 0.9 : 0;
  choice.scrolled = true;
  scroller.scrollTo({ top, behavior: 'instant' });
  if (scroller.scrollTop === from) return false;
  await nextFrame();
  await nextFrame(); // The scroll event comes with the first frame, and what it draws with the second.
  return true;
}
