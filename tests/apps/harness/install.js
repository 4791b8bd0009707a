// Fetches the programs that are not on npm into bin/apps, once for each set of versions.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const bin = fileURLToPath(new URL('../../../bin', import.meta.url));

/** Something that the user must put right before any task can run. */
export class SetupError extends Error {}

/**
 * Returns the path of a program that must be installed already.
 * @param {string} program
 * @param {string} advice how to get it
 */
export function prerequisite(program, advice) {
  const folders = process.env.PATH.split(delimiter);
  const path = folders.map(folder => join(folder, program)).find(existsSync);
  if (!path) throw new SetupError(`${program} is not on the PATH. ${advice}`);
  return path;
}

const installers = {
  conda(folder, packages) {
    const micromamba = prerequisite('micromamba', 'Install it from https://mamba.readthedocs.io, or choose tasks with TASK=.');
    const flags = ['--yes', '--quiet', '--override-channels', '--channel=conda-forge', `--prefix=${folder}`];
    execFileSync(micromamba, ['create', ...flags, ...packages], { stdio: 'inherit' });
  },

  // Unpacking a package, unlike installing it, needs no root and leaves the system alone.
  debian(folder, packages) {
    const aptGet = prerequisite('apt-get', 'This application needs Debian or Ubuntu; choose other tasks with TASK=.');
    mkdirSync(folder, { recursive: true });
    execFileSync(aptGet, ['download', '-qq', ...packages], { cwd: folder, stdio: 'inherit' });
    for (const archive of readdirSync(folder)) execFileSync('dpkg-deb', ['--extract', archive, '.'], { cwd: folder });
  },
};

/**
 * Installs what an application needs, and returns the folder that holds it.
 * @param {string} name
 * @param {import('./task.js').Application} application
 */
export function install(name, { needs }) {
  const folder = join(bin, 'apps', name);
  const stamp = join(folder, 'installed.json');
  const wanted = JSON.stringify(needs);
  if (!needs || (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted)) return folder;

  console.log(`Installing ${needs.packages.join(', ')}`);
  rmSync(folder, { recursive: true, force: true });
  try {
    installers[needs.from](folder, needs.packages);
  } catch (error) {
    if (error instanceof SetupError) throw error;
    throw new SetupError(`${name} could not be installed; see the messages above. ${error.message}`);
  }
  writeFileSync(stamp, wanted);
  return folder;
}
