// The table of devices. Run as a program, this rewrites it from the public `devices` of the Playwright that is compared with.
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { inProject } from './servers.js';

const FILE = inProject('internal/persona/devices.tsv');
const HEAD = `# Written by tests/parity/devices.js. The figures are Playwright's (Microsoft Corporation, Apache License 2.0).
# name, viewport, screen, scale, mobile, touch, user agent
`;

function rows() {
  const { devices } = createRequire(inProject('tests/bench/package.json'))('playwright-core');
  const size = ({ width, height }) => `${width}x${height}`;
  return Object.entries(devices).map(([name, d]) =>
    [name, size(d.viewport), size(d.screen ?? d.viewport), d.deviceScaleFactor, d.isMobile, d.hasTouch, d.userAgent].join('\t'),
  );
}

const byName = lines => Object.fromEntries(lines.filter(line => /^[^#]/.test(line)).map(line => [line.split('\t')[0], line]));

export const compare = async () => ({ theirs: byName(rows()), ours: byName(readFileSync(FILE, 'utf8').split('\n')) });

if (process.argv[1] === inProject('tests/parity/devices.js')) writeFileSync(FILE, `${HEAD}${rows().join('\n')}\n`);
