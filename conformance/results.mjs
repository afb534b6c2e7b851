// The table of the last whole run, in docs/reference/hosts.md.

import fs from 'node:fs';
import { join } from 'node:path';
import { HOSTS } from './hosts.mjs';
import { versionOf } from './programs.mjs';

const PAGE = join(import.meta.dirname, '../docs/reference/hosts.md');
const HEAD = '| Real host | Version | Healthy setups that agree | Broken setups that agree |';

export function writeResults(results) {
  const rows = Object.entries(HOSTS).flatMap(([id, { name }]) => {
    const own = results.filter(({ host }) => host === id);
    const share = (works) => {
      const some = own.filter((one) => one.works === works);
      return `${some.filter(({ isAgreed }) => isAgreed).length} of ${some.length}`;
    };
    return own.length > 0 ? [`| ${name} | ${versionOf(id)} | ${share(true)} | ${share(false)} |`] : [];
  });
  const blocks = fs.readFileSync(PAGE, 'utf8').split('\n\n');
  const at = blocks.findIndex((block) => block.startsWith(HEAD));
  if (at === -1) throw new Error(`docs/reference/hosts.md has no table that starts with ${HEAD}`);
  fs.writeFileSync(PAGE, blocks.with(at, [HEAD, '|---|---|---|---|', ...rows].join('\n')).join('\n\n'));
}
