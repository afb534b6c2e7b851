// Rewrites the references and the JSON Schema.

import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { bundledScript, CHECKOUT } from './bundling.mjs';

const scratch = fs.mkdtempSync(join(tmpdir(), 'harness-gc-generate-'));
try {
  const outfile = join(scratch, 'generated-files.mjs');
  fs.writeFileSync(outfile, await bundledScript('scripts/generated-files.ts'));
  const { generatedFiles } = await import(pathToFileURL(outfile).href);
  for (const [file, content] of Object.entries(await generatedFiles())) {
    fs.mkdirSync(dirname(join(CHECKOUT, file)), { recursive: true });
    fs.writeFileSync(join(CHECKOUT, file), content);
  }
} finally {
  fs.rmSync(scratch, { recursive: true, force: true });
}
