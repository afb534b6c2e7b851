// Bundles the command line and the library, each with every dependency inside.

import fs from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { build, transform } from 'esbuild';
import { BUNDLING, CHECKOUT, ES_MODULE } from './bundling.mjs';
import { emitDeclarations } from './declarations.mjs';
import { thirdPartyLicences } from './licences.mjs';

// A build into another folder is for tests. It leaves `dist` alone, and has only `cli.js` and `action.js`.
const scratch = process.env.HARNESS_GC_DIST;
const outdir = scratch ? resolve(scratch) : join(CHECKOUT, 'dist');

/** A chunk is loaded only on use. Each becomes a script, since Node 20 can save no bytecode for an ES module. */
async function buildCommand() {
  const chunks = join(outdir, 'command');
  const { metafile, outputFiles } = await build({
    ...BUNDLING,
    entryPoints: { main: 'src/doors/cli/main.ts', action: 'src/doors/action/main.ts', hook: 'src/doors/hook/main.ts' },
    outdir: chunks,
    format: 'esm',
    splitting: true,
    write: false,
  });
  fs.mkdirSync(chunks, { recursive: true });
  await Promise.all(outputFiles.map(async ({ path, text }) => fs.writeFileSync(path, await asScript(text))));
  fs.copyFileSync(join(CHECKOUT, 'src/doors/cli/launch.cjs'), join(outdir, 'launch.cjs'));
  createRequire(import.meta.url)(join(outdir, 'launch.cjs')).saveBytecode();
  return metafile;
}

/** Left to itself, esbuild would give each chunk its own helpers, and each export a getter that slows every call. */
async function asScript(chunk) {
  const plain = chunk
    .replace(/^import (\w+) from ("node:[\w/]+");$/gm, 'const $1 = require($2);')
    .replace(
      /^export \{([^}]*)\};$/m,
      (_, names) => `module.exports = { __esModule: true, ${names.replace(/(\S+) as (\w+)/g, '$2: $1')} };`,
    );
  const { code } = await transform(plain, {
    format: 'cjs',
    target: BUNDLING.target,
    minifyWhitespace: true,
    // A script that is run from bytecode has neither `import()` nor `import.meta`.
    supported: { 'dynamic-import': false },
    logOverride: { 'empty-import-meta': 'error' },
  });
  return code;
}

async function buildLibrary() {
  const { metafile } = await build({ ...ES_MODULE, entryPoints: ['src/doors/index.ts'], outdir, splitting: true });
  emitDeclarations(join(outdir, 'types'));
  return metafile;
}

const existing = fs.existsSync(outdir) ? fs.readdirSync(outdir) : [];
if (scratch && existing.length > 0 && !existing.some((name) => name.startsWith('cli.'))) {
  throw new Error(`HARNESS_GC_DIST names ${outdir}, which holds something other than a build.`);
}
fs.rmSync(outdir, { recursive: true, force: true });

if (scratch) {
  await buildCommand();
  fs.writeFileSync(join(outdir, 'package.json'), '{ "type": "commonjs" }\n');
  fs.writeFileSync(join(outdir, 'cli.js'), "require('./launch.cjs').launch();\n");
  fs.writeFileSync(join(outdir, 'action.js'), "require('./launch.cjs').launch('action');\n");
} else {
  const licences = thirdPartyLicences([await buildCommand(), await buildLibrary()]);
  fs.writeFileSync(join(outdir, 'THIRD-PARTY-LICENSES.txt'), licences);
}
