// Rewrites the references and the JSON Schema. Node 20 cannot import TypeScript, so it is bundled first.

import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { CHECKOUT, ES_MODULE } from './bundling.mjs';

const scratch = fs.mkdtempSync(join(tmpdir(), 'harness-gc-generate-'));
try {
  const outfile = join(scratch, 'generated-files.mjs');
  await build({ ...ES_MODULE, entryPoints: ['scripts/generated-files.ts'], outfile });
  const { generatedFiles } = await import(pathToFileURL(outfile).href);
  for (const [file, content] of Object.entries(generatedFiles())) {
    fs.mkdirSync(dirname(join(CHECKOUT, file)), { recursive: true });
    fs.writeFileSync(join(CHECKOUT, file), content);
  }
} finally {
  fs.rmSync(scratch, { recursive: true, force: true });
}
