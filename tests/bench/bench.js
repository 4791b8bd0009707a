// Prints the tables of docs/performance.md. `RUNS=1 node bench.js relay,playwright click` runs some subjects on some rows, once.
import { execFileSync } from 'node:child_process';
import { cpus } from 'node:os';
import { compared, relayOnly } from './measures.js';
import { startSite } from './site.js';
import { chromium, engines, subjects } from './subjects.js';

const names = process.argv[2]?.split(',') ?? Object.keys(subjects);
const runs = Number(process.env.RUNS ?? 3);
const chosen = measures => measures.filter(([label]) => new RegExp(process.argv[3] ?? '', 'i').test(label));

async function measureAll(name, site) {
  const subject = (subjects[name] ?? engines[name])();
  const figures = new Map();
  try {
    await subject.prepare();
    await subject.connect();
    for (const [label, , measure] of chosen(name === 'relay' ? [...compared, ...relayOnly] : compared)) {
      if (subject.rows?.test(label) === false) continue;
      figures.set(label, await measure(subject, site));
      console.error(`${subject.name}: ${label}: ${figures.get(label).toFixed(1)}`);
    }
  } finally {
    await subject.client?.close();
    await subject.dispose();
  }
  return { title: subject.name, figures };
}

/** One subject's runs as one, with the median of each figure. */
function medianOf(results) {
  const middle = label => results.map(({ figures }) => figures.get(label)).sort((a, b) => a - b)[results.length >> 1];
  const [{ title, figures }] = results;
  return { title, figures: new Map([...figures.keys()].map(label => [label, middle(label)])) };
}

const site = await startSite();
const results = names.map(() => []);
// The subjects take turns, so that a slow spell of the machine falls on all of them.
for (let run = 0; run < runs; run++) for (const [at, name] of names.entries()) results[at].push(await measureAll(name, site));
site.close();
const columns = results.map(medianOf);

const rounded = value => value.toLocaleString('en', { maximumFractionDigits: value < 100 ? 1 : 0 });
const printRow = cells => console.log(`| ${cells.join(' | ')} |`);

function printTable(measures, [first, ...others]) {
  console.log();
  printRow(['Measure', first.title, ...others.map(({ title }) => title)]);
  printRow(Array(others.length + 2).fill('---'));
  for (const [label, unit] of chosen(measures)) {
    const own = first.figures.get(label);
    const theirs = others.map(({ figures }) => figures.get(label));
    const shown = value => (value === undefined ? '' : `${rounded(value)} ${unit} (${rounded(value / own)}×)`);
    printRow([label, `${rounded(own)} ${unit}`, ...theirs.map(shown)]);
  }
}

const version = execFileSync(chromium, ['--version'], { encoding: 'utf8', stdio: 'pipe' }).trim();
console.log(`${cpus().length} × ${cpus()[0].model}; ${version}; Node ${process.version}`);
printTable(compared, columns);
if (names[0] === 'relay' && chosen(relayOnly).length) printTable(relayOnly, columns.slice(0, 1));
