// The activity log as data: filtering it, sorting it into sessions, and writing it out.

/**
 * @typedef {{time: string, client: string, site: string, tool: string, outcome: string, session?: string, step?: string,
 *   picture?: string}} Entry
 * @typedef {{words?: string, client?: string, site?: string, outcome?: string}} Filters
 */

export const FACETS = /** @type {const} */ (['client', 'site', 'outcome']);
const COLUMNS = /** @type {const} */ (['time', 'client', 'session', 'site', 'tool', 'step', 'outcome']);

/** @param {Entry[]} entries @param {Filters} filters */
export function matching(entries, filters) {
  const words = (filters.words ?? '').toLowerCase().split(/\s+/);
  return entries.filter(entry => {
    const text = [entry.step, entry.tool, entry.site, entry.session].join(' ').toLowerCase();
    return FACETS.every(facet => !filters[facet] || filters[facet] === entry[facet]) && words.every(word => text.includes(word));
  });
}

/** An entry of release 0.1.0 names no session, so it goes with its client's others of that day. @param {Entry} entry */
export const sessionOf = ({ session, client, time }) => session ?? `${client} ${new Date(time).toDateString()}`;

/** The latest session first, each with its steps in order. @param {Entry[]} entries Oldest first. */
export function bySession(entries) {
  /** @type {Map<string, Entry[]>} */
  const sessions = new Map();
  for (const entry of entries) {
    const steps = sessions.get(sessionOf(entry)) ?? [];
    steps.push(entry);
    sessions.delete(sessionOf(entry));
    sessions.set(sessionOf(entry), steps);
  }
  return [...sessions.values()].reverse();
}

/** A client names itself, so a cell that a spreadsheet would run is made text. @param {string} text */
const cell = text => `"${text.replace(/^(?=\s*[=+@-])/, "'").replaceAll('"', '""')}"`;

/** The byte order mark tells spreadsheets that it is UTF-8. @param {Entry[]} entries */
export function asCSV(entries) {
  const rows = entries.map(entry => COLUMNS.map(column => cell(entry[column] ?? '')));
  return `\ufeff${[COLUMNS, ...rows].map(row => `${row.join()}\r\n`).join('')}`;
}

/** @param {Entry[]} entries */
export const asJSON = entries => JSON.stringify(entries, [...COLUMNS], 2);
