// Where the CPU time of a step goes, by process.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { startSite } from './site.js';
import { subjects } from './subjects.js';

const MS_PER_TICK = 10;
/** The first that matches a command line names its part. */
const PARTS = { Extension: /--extension-process/, Page: /--type=renderer/, 'Rest of the browser': /^\S*chromium/, Server: /./ };

/** [label, how often, step] */
const STEPS = [
  ['Click', 200, (subject, { page }) => subject.click(subject.ref(page, 'Count'))],
  ['Typing', 200, (subject, { page, run }) => subject.type(subject.ref(page, 'Note'), `This is line number ${run}.`)],
  ['Navigating', 50, (subject, { site, run }) => subject.navigate(`${site.url}/table?elements=500&run=${run}`)],
];

/** The CPU time so far of some processes and all that they started, by pid. */
function timesUnder(roots) {
  const lines = execFileSync('ps', ['-eo', 'pid=,ppid=,args='], { encoding: 'utf8' }).trim().split('\n');
  const processes = lines.map(line => line.match(/(\d+) +(\d+) (.*)/).slice(1));
  const times = new Map();
  const family = new Set(roots.map(String));
  for (const member of family)
    for (const [pid, parent, command] of processes) {
      if (parent === member) family.add(pid);
      if (pid !== member) continue;
      const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13).map(Number);
      times.set(pid, { part: Object.keys(PARTS).find(part => PARTS[part].test(command)), ms: (user + system) * MS_PER_TICK });
    }
  return times;
}

/** The time that a step takes, and the CPU time of each part. */
async function profile(subject, site, runs, step) {
  const roots = [subject.transport?.pid, subject.browser?.pid].filter(Boolean);
  const page = await subject.navigate(`${site.url}/table?elements=0`);
  const [before, start] = [timesUnder(roots), performance.now()];
  for (let run = 0; run < runs; run++) await step(subject, { site, page, run });
  const elapsed = performance.now() - start;
  const spent = Object.fromEntries(Object.keys(PARTS).map(part => [part, 0]));
  for (const [pid, { part, ms }] of timesUnder(roots)) spent[part] += ms - (before.get(pid)?.ms ?? 0);
  return [elapsed, ...Object.values(spent)].map(ms => (ms / runs).toFixed(1));
}

const site = await startSite();
const rows = STEPS.map(() => []);
for (const subject of [subjects.floor(), subjects.relay(), subjects.unsettled()]) {
  try {
    await subject.prepare();
    await subject.connect();
    for (const [at, [label, runs, step]] of STEPS.entries())
      rows[at].push([`${label}: ${subject.name}`, ...(await profile(subject, site, runs, step))]);
  } finally {
    await subject.client?.close();
    await subject.dispose();
  }
}
site.close();

const header = ['Milliseconds a step', 'Elapsed', ...Object.keys(PARTS)];
for (const cells of [header, header.map(() => '---'), ...rows.flat()]) console.log(`| ${cells.join(' | ')} |`);
