import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'rolldown';
import { quickSpreads } from './spreads.mjs';

export const CHECKOUT = resolve(import.meta.dirname, '..');

const BROWSER = resolve(CHECKOUT, 'src/report/html/browser');
const page = await build({
  input: resolve(BROWSER, 'page.ts'),
  write: false,
  output: { format: 'iife', minify: true },
});

const SOURCE = resolve(CHECKOUT, 'src');
const WATCHED_FS = resolve(SOURCE, 'core/watched-fs.ts');

/**
 * Gives our own code a `node:fs` that notes what is read, which the cache of reports rests on.
 * @type {import('rolldown').Plugin}
 */
const watchReads = {
  name: 'watch-reads',
  resolveId: {
    filter: { id: /^node:fs$/ },
    handler(_, importer = '') {
      const file = resolve(importer);
      const isWatcher = file === WATCHED_FS || file === resolve(SOURCE, 'core/stamp.ts');
      return file.startsWith(SOURCE + sep) && !isWatcher ? '\0watched-fs' : null;
    },
  },
  load: {
    filter: { id: /^\0watched-fs$/ },
    handler: () =>
      [
        `import { watchedFs, watchedMember } from ${JSON.stringify(WATCHED_FS)};`,
        'export { watchedFs as default };',
        ...Object.keys(fs).map((name) => `export const ${name} = /* @__PURE__ */ watchedMember('${name}');`),
      ].join('\n'),
  },
};

/** Stands for all that goes into a build, so that no build takes another's results for its own. */
function buildId() {
  const sources = fs.readdirSync(SOURCE, { recursive: true }).filter((name) => /\.\w+$/.test(name));
  const files = [...sources.sort().map((name) => `src/${name}`), 'package.json', 'package-lock.json'];
  const hash = createHash('sha256');
  for (const file of files) hash.update(fs.readFileSync(resolve(CHECKOUT, file)));
  return hash.digest('hex').slice(0, 16);
}

/** @type {import('rolldown').InputOptions} */
const FOR_NODE = {
  cwd: CHECKOUT,
  platform: 'node',
  plugins: [watchReads],
  // The `main` of jsonc-parser loads its parts in a way that no bundler can follow.
  resolve: { mainFields: ['module', 'main'] },
  // A chunk may hold more than the entry that names it.
  preserveEntrySignatures: 'allow-extension',
  checks: { ineffectiveDynamicImport: false },
  // Optional peers, which only a fleet's queue loads.
  external: ['bullmq', 'ioredis'],
  // So a name that is taken from a feature's index.ts brings only the file that it comes from.
  treeshake: { moduleSideEffects: (path) => !/[\\/]src[\\/]features[\\/]/.test(path) },
  transform: {
    target: 'node20',
    define: {
      BUILD_ID: JSON.stringify(buildId()),
      // What an HTML report carries inside it.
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
  const { output: chunks } = await build({ ...FOR_NODE, input, output: { ...output, plugins: [quickSpreads] } });
  return chunks.flatMap((chunk) => chunk.moduleIds ?? []);
}

/**
 * The chunks that the bundler would make by itself.
 * @param {import('rolldown').InputOption} input
 */
export async function chunksOf(input) {
  const { output } = await build({ ...FOR_NODE, input, write: false });
  return output.filter((chunk) => chunk.type === 'chunk');
}

/** Node 20 cannot import TypeScript, so a script that needs `src` is first made into one ES module. */
export async function bundledScript(input) {
  const { output } = await build({ ...FOR_NODE, input, write: false, output: { format: 'esm', codeSplitting: false } });
  return output[0].code;
}

/** Imports a TypeScript file of the checkout. */
export async function importSource(input) {
  const scratch = fs.mkdtempSync(join(tmpdir(), 'harness-gc-script-'));
  try {
    fs.writeFileSync(join(scratch, 'script.mjs'), await bundledScript(input));
    return await import(pathToFileURL(join(scratch, 'script.mjs')).href);
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}
