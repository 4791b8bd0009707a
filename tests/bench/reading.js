// Prints the bytes that real pages cost: to open, to read, and over a whole task.
import assert from 'node:assert/strict';
import { serveManuals } from './pages.js';
import { subjects } from './subjects.js';

const MODES = [
  ['brief', 'relay', '--snapshot-mode=brief'],
  ['diff', 'relay'],
  ['Playwright MCP', 'unsettled'],
];

/** The name of a link from the middle of the page that leads to another. It runs in the page. */
function middleLink() {
  const links = [...document.links].filter(
    link => link.checkVisibility() && link.host === location.host && link.pathname !== location.pathname,
  );
  const named = links.filter(
    link => !link.firstElementChild && /^[\w ()-]{6,40}$/.test(link.innerText) && link.pathname.endsWith('.html'),
  );
  return named[named.length >> 1]?.innerText ?? '';
}

const refOfLink = (reply, name) =>
  reply
    .split('\n')
    .find(line => line.includes(`link "${name}"`) && line.includes('[ref='))
    ?.match(/\[ref=(\w+)\]/)[1];

async function costs(subject, url, brief) {
  subject.bytesRead = 0;
  const page = await subject.navigate(url);
  const open = subject.bytesRead;
  const found = await subject.call('browser_evaluate', { function: String(middleLink) });
  const link = JSON.parse(found.split('\n')[1]);
  subject.bytesRead = open;
  if (brief) await subject.call('browser_read'); // A whole snapshot has all the text already.
  const read = subject.bytesRead;
  subject.bytesRead = open;
  if (!link) return { open, read };
  const ref = refOfLink(page, link) ?? refOfLink(await subject.call('browser_find', { text: `link "${link}"` }), link);
  assert(ref, `${url}: no ref for the link ${link}`);
  await subject.click(ref);
  return { open, read, follow: subject.bytesRead };
}

const manuals = await serveManuals();
const columns = [];
for (const [title, name, ...flags] of MODES) {
  const [subject, column] = [subjects[name](), []];
  try {
    await subject.prepare();
    await subject.connect(...flags);
    for (const url of manuals.urls) column.push(await costs(subject, url, title === 'brief'));
  } finally {
    await subject.client?.close();
    await subject.dispose();
  }
  columns.push(column);
}
manuals.close();

console.log(
  `\n| Median of ${manuals.urls.length} real pages | ${MODES.map(([title]) => title).join(' | ')} |\n|---|---|---|---|`,
);
for (const [key, label] of [
  ['open', 'Opening it'],
  ['read', 'Opening it, and having all its text'],
  ['follow', 'Opening it, finding a link in the middle, and following that'],
]) {
  const medians = columns.map(column => {
    const sizes = column.flatMap(cost => cost[key] ?? []).sort((a, b) => a - b);
    return sizes[sizes.length >> 1];
  });
  console.log(
    `| ${label} | ${medians.map(size => `${(size / 1000).toFixed(1)} KB (${(size / medians[0]).toFixed(1)}×)`).join(' | ')} |`,
  );
}
