import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { programNamed } from '../../support/programs.ts';
import { CHECKOUT, repository, source } from '../../support/project.ts';

const NEOVIM = programNamed('nvim');

/** What a person would do, with what Neovim shows at each step. */
const SESSION = `
local function marked()
  return vim.tbl_map(function(one)
    return vim.api.nvim_buf_get_text(0, one.lnum, one.col, one.end_lnum, one.end_col, {})[1]
  end, vim.diagnostic.get(0))
end
local function await(what, test) assert(vim.wait(60000, test, 10), 'no ' .. what) end
local function show(count)
  await(count .. ' diagnostics', function() return #marked() == count end)
  io.write(vim.json.encode(marked()), '\\n')
end
local function choose(title)
  vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title:find(title) ~= nil end })
end

vim.cmd.edit('CLAUDE.md')
show(1)
vim.fn.search('auth')
vim.cmd.normal('K')
await('hover', function() return vim.b.lsp_floating_preview end)
io.write(table.concat(vim.fn.getbufline(vim.fn.winbufnr(vim.b.lsp_floating_preview), 1, '$'), ' '), '\\n')
choose('^Change')
show(0)

vim.fn.append('$', 'Ask 🙂 [Zoë](team.md).')
show(1)
vim.cmd.normal('G')
choose('meant to be so')
show(0)

os.rename('src/price.ts', 'src/cost.ts')
show(1)
vim.cmd.write()
`;

test.skipIf(!NEOVIM || process.platform === 'win32')("Neovim works with the manual's set-up", () => {
  const page = '# Shop\r\n\r\n🔑 Logins für alle are in `src/auth.ts`.\r\n\r\nPrices are in `src/price.ts`.\r\n\r\n';
  const project = repository({
    'CLAUDE.md': `\ufeff${page}`,
    'src/auth.ts': source('auth'),
    'src/price.ts': source('price'),
  }).withCommand();
  project.move('src/auth.ts', 'src/identity/auth.ts', 'Split auth');
  const [, setUp] =
    /^```lua\n(.*?)^```/ms.exec(fs.readFileSync(join(CHECKOUT, 'docs/reference/editors.md'), 'utf8')) ?? [];
  const [init, session] = ['init.lua', 'session.lua'].map((name) => join(project.sandbox, name));
  fs.writeFileSync(init, setUp);
  fs.writeFileSync(session, SESSION);

  const options = { cwd: project.root, env: project.env, encoding: 'utf8' } as const;
  const { status, stdout, stderr } = spawnSync(NEOVIM as string, ['-n', '-u', init, '-l', session], options);
  expect(status, stdout + stderr).toBe(0);
  expect(stdout.trim().split('\n')).toEqual([
    '["src/auth.ts"]',
    expect.stringMatching(/stale-path.*Split auth/),
    '[]',
    '["team.md"]',
    '[]',
    '["src/price.ts"]',
  ]);
  expect(project.read('CLAUDE.md')).toBe(`\ufeff${page.replace('src/', 'src/identity/')}Ask 🙂 [Zoë](team.md).\r\n`);
  expect(project.findings()).toEqual([expect.stringContaining('stale-path src/price.ts')]);
});
