import { resolve } from 'node:path';
import { buildSync } from 'esbuild';

export const CHECKOUT = resolve(import.meta.dirname, '..');

/** What an HTML report carries inside it, as a string literal. */
function forBrowser(path) {
  const { outputFiles } = buildSync({
    entryPoints: [resolve(CHECKOUT, path)],
    bundle: true,
    minify: true,
    write: false,
  });
  return JSON.stringify(outputFiles[0].text.trim());
}

/** @type {import('esbuild').BuildOptions} */
export const BUNDLING = {
  absWorkingDir: CHECKOUT,
  bundle: true,
  metafile: true,
  platform: 'node',
  target: 'node20',
  // The `main` of jsonc-parser loads its parts in a way that no bundler can follow.
  mainFields: ['module', 'main'],
  // Optional peers, which only a fleet's queue loads.
  external: ['bullmq', 'ioredis'],
  define: {
    PAGE_SCRIPT: forBrowser('src/report/html/browser/page.ts'),
    PAGE_STYLE: forBrowser('src/report/html/browser/page.css'),
  },
};

/** @type {import('esbuild').BuildOptions} */
export const ES_MODULE = {
  ...BUNDLING,
  format: 'esm',
  // Bundled CommonJS libraries call `require` for Node's own modules.
  banner: { js: "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);" },
};
