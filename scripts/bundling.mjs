import fs from 'node:fs';
import { resolve } from 'node:path';
import { build } from 'rolldown';

export const CHECKOUT = resolve(import.meta.dirname, '..');

const BROWSER = resolve(CHECKOUT, 'src/report/html/browser');
const page = await build({
  input: resolve(BROWSER, 'page.ts'),
  write: false,
  output: { format: 'iife', minify: true },
});

/** @type {import('rolldown').InputOptions} */
const FOR_NODE = {
  cwd: CHECKOUT,
  platform: 'node',
  // The `main` of jsonc-parser loads its parts in a way that no bundler can follow.
  resolve: { mainFields: ['module', 'main'] },
  // Optional peers, which only a fleet's queue loads.
  external: ['bullmq', 'ioredis'],
  // So a name that is taken from a feature's index.ts brings only the file that it comes from.
  treeshake: { moduleSideEffects: (path) => !/[\\/]src[\\/]features[\\/]/.test(path) },
  transform: {
    target: 'node20',
    // What an HTML report carries inside it.
    define: {
      PAGE_SCRIPT: JSON.stringify(page.output[0].code.trim()),
      PAGE_STYLE: JSON.stringify(fs.readFileSync(resolve(BROWSER, 'page.css'), 'utf8').replace(/\s+/g, ' ').trim()),
    },
  },
};

/**
 * Bundles entry points for Node, with every dependency inside. Returns the files that went in.
 * @param {import('rolldown').InputOption} input
 * @param {import('rolldown').OutputOptions} output
 */
export async function bundle(input, output) {
  const { output: chunks } = await build({ ...FOR_NODE, input, output });
  return chunks.flatMap((chunk) => chunk.moduleIds ?? []);
}

/** Node 20 cannot import TypeScript, so a script that needs `src` is first made into one ES module. */
export async function bundledScript(input) {
  const { output } = await build({ ...FOR_NODE, input, write: false, output: { format: 'esm', codeSplitting: false } });
  return output[0].code;
}
