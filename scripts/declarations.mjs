import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { CHECKOUT } from './bundling.mjs';

const RELATIVE_IMPORT = /(['"])(\.{1,2}\/[^'"]+)\.[tj]s\1/g;

/** Writes the declarations that the library entry reaches. The others name packages that a consumer does not have. */
export function emitDeclarations(outdir) {
  const all = fs.mkdtempSync(join(tmpdir(), 'harness-gc-types-'));
  try {
    const tsc = join(CHECKOUT, 'node_modules/typescript/bin/tsc');
    const flags = ['--noEmit', 'false', '--noCheck', '--declaration', '--emitDeclarationOnly', '--rootDir', '.'];
    execFileSync(process.execPath, [tsc, ...flags, '--outDir', all], { cwd: CHECKOUT, stdio: ['ignore', 2, 2] });

    const reached = new Set(['doors/index.d.ts']);
    for (const file of reached) {
      const text = fs.readFileSync(join(all, 'src', file), 'utf8');
      for (const [, , target] of text.matchAll(RELATIVE_IMPORT)) reached.add(join(dirname(file), `${target}.d.ts`));
      fs.mkdirSync(dirname(join(outdir, file)), { recursive: true });
      fs.writeFileSync(join(outdir, file), text.replace(RELATIVE_IMPORT, '$1$2.js$1'));
    }
  } finally {
    fs.rmSync(all, { recursive: true, force: true });
  }
}
