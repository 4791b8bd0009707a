// What a program that works on stages needs around it: a place for logs, an exit code, and clearing up after an interrupt.
import { mkdirSync } from 'node:fs';
import { constants } from 'node:os';
import { join } from 'node:path';
import { findChromium } from './browser.js';
import { bin, SetupError } from './install.js';
import { Stage } from './stage.js';

export const logs = join(bin, 'apps', 'logs');

/** @type {Stage | undefined} */
let stage;
/** Never settles, so that nothing more is begun or reported while the process ends. @type {Promise<never> | undefined} */
let ending;

/**
 * @template T
 * @param {string} installed the folder of the application's programs
 * @param {string} log
 * @param {(stage: Stage) => Promise<T>} work
 */
export async function onStage(installed, log, work) {
  stage = new Stage(installed, log);
  try {
    await stage.open();
    return await work(stage);
  } finally {
    await stage.close();
    await ending;
  }
}

/** @param {() => Promise<boolean>} main says whether all went well */
export async function suite(main) {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => {
      ending ??= Promise.resolve(stage?.close()).then(() => process.exit(128 + constants.signals[signal]));
    });
  }
  try {
    findChromium();
    mkdirSync(logs, { recursive: true });
    process.exitCode = (await main()) ? 0 : 1;
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    console.error(error.message);
    process.exitCode = 2;
  }
}
