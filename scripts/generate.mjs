// Rewrites the references and the JSON Schema.

import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { CHECKOUT, importSource } from './bundling.mjs';

const { generatedFiles } = await importSource('scripts/generated-files.ts');
for (const [file, content] of Object.entries(await generatedFiles())) {
  fs.mkdirSync(dirname(join(CHECKOUT, file)), { recursive: true });
  fs.writeFileSync(join(CHECKOUT, file), content);
}
