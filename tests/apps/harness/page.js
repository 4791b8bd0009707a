// Libraries have no server of their own, so each gets a small page in ../pages.
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import express from 'express';

/**
 * Returns the `start` of an application that is one page. The page's script defines `model()`, which reads the library's data.
 * @param {string} title
 * @param {string} script a file in ../pages
 * @returns {import('./task.js').Application['start']}
 */
export const page = (title, script) => async stage => {
  await build({
    entryPoints: { page: fileURLToPath(new URL(`../pages/${script}`, import.meta.url)) },
    outdir: stage.path('www'),
    bundle: true,
    jsx: 'automatic',
    loader: { '.png': 'dataurl' },
    define: { 'process.env.NODE_ENV': '"production"' },
  });
  stage.write(
    'www/index.html',
    `<!doctype html><html lang="en"><meta charset="utf-8"><title>${title}</title><link rel="stylesheet" href="page.css">
    <h1>${title}</h1><main></main><script src="page.js"></script>`,
  );
  return { url: await stage.serve(express().use(express.static(stage.path('www')))), data: judge => judge.evaluate('model()') };
};
