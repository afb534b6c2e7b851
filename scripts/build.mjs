// Bundles the command line and the library, each with every dependency inside.

import fs from 'node:fs';
import { join, resolve } from 'node:path';
import { bundle, CHECKOUT } from './bundling.mjs';
import { fewerChunks } from './chunks.mjs';
import { emitDeclarations } from './declarations.mjs';
import { thirdPartyLicences } from './licences.mjs';

// A build into another folder is for tests. It leaves `dist` alone, and has only `cli.js` and `action.js`.
const scratch = process.env.HARNESS_GC_DIST;
// A release names a new folder for the whole build.
const [, , released] = process.argv;
if (released && fs.existsSync(released)) throw new Error(`${released} exists, and a build would replace it.`);
const outdir = resolve(scratch || released || join(CHECKOUT, 'dist'));

/** CommonJS, which Node loads faster than ES modules. What `import()` names is a chunk that loads only on use. */
async function buildCommand() {
  const input = { launch: 'src/doors/launch.ts', action: 'src/doors/action/main.ts' };
  return bundle(input, {
    dir: outdir,
    format: 'cjs',
    strict: true,
    entryFileNames: '[name].cjs',
    chunkFileNames: 'command/[name]-[hash].cjs',
    dynamicImportInCjs: false,
    codeSplitting: await fewerChunks(input),
    // Node decodes and parses plain ASCII faster.
    charset: 'ascii',
    // The names of functions and classes stay, so that a stack trace can be read.
    minify: { compress: true, mangle: { keepNames: true } },
  });
}

async function buildLibrary() {
  const inputs = await bundle('src/doors/index.ts', {
    dir: outdir,
    format: 'esm',
    chunkFileNames: 'library/[name]-[hash].js',
  });
  emitDeclarations(join(outdir, 'types'));
  return inputs;
}

const existing = fs.existsSync(outdir) ? fs.readdirSync(outdir) : [];
if (scratch && existing.length > 0 && !existing.some((name) => name.startsWith('cli.'))) {
  throw new Error(`HARNESS_GC_DIST names ${outdir}, which holds something other than a build.`);
}
fs.rmSync(outdir, { recursive: true, force: true });

if (scratch) {
  await buildCommand();
  fs.writeFileSync(join(outdir, 'package.json'), '{ "type": "commonjs" }\n');
  fs.writeFileSync(join(outdir, 'cli.js'), "require('./launch.cjs');\n");
  fs.writeFileSync(join(outdir, 'action.js'), "require('./action.cjs');\n");
} else {
  const licences = thirdPartyLicences([...(await buildCommand()), ...(await buildLibrary())]);
  fs.writeFileSync(join(outdir, 'THIRD-PARTY-LICENSES.txt'), licences);
}
