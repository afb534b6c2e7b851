import { expect, test } from 'vitest';
import { json, repository, source } from '../../support/project.ts';

const ONLY = ['--only', 'broken-mcp-server'];

test('the script of a server is followed in every format', () => {
  const project = repository({
    '.mcp.json': json({ mcpServers: { a: { command: 'node', args: ['mcp/server.js'] } } }),
    '.codex/config.toml': '[mcp_servers.a]\ncommand = "node"\nargs = ["./mcp/server.js"]\n',
    '.vscode/mcp.json': json({ servers: { a: { command: 'node', args: [`\${workspaceFolder}/mcp/server.js`] } } }),
    'opencode.json': json({ mcp: { a: { type: 'local', command: ['bun', 'run', 'mcp/server.js'] } } }),
    'mcp/server.js': source('server'),
  });
  expect(project.findings(...ONLY)).toEqual([]);
  project.move('mcp', 'tools');
  expect(project.json('fix', ...ONLY, '--execute').result.fixes).toHaveLength(4);
  expect(project.findings(...ONLY)).toEqual([]);
  expect(project.read('.codex/config.toml')).toContain('"./tools/server.js"');
});

test('packages, remote servers, build output and servers that are off are fine', () => {
  const mcpServers = {
    a: { command: 'npx', args: ['-y', '@scope/server-files', 'docs/'] },
    b: { type: 'http', url: 'http://127.0.0.1:1/mcp' },
    c: { command: 'node', args: ['dist/index.js'] },
    d: { command: 'node', args: ['gone.js'], disabled: true },
    e: { command: 'uv', args: ['--directory', 'tool', 'run', 'main.py'] },
    f: { command: 'go', args: ['run', 'example.com/a/b@latest'] },
  };
  expect(repository({ '.mcp.json': json({ mcpServers }), 'tool/main.py': '' }).findings(...ONLY)).toEqual([]);
});

test('no output holds a value of env or headers', () => {
  const kept = { url: 'http://127.0.0.1:1', headers: { Team: 'plain-header' } };
  const gone = { command: 'node', args: ['gone.js'], env: { REGION: 'plain-value' } };
  const project = repository({ '.mcp.json': json({ mcpServers: { gone, kept } }) });
  const { id } = project.json('check', ...ONLY).findings[0];
  const outputs = [
    ...['text', 'json', 'sarif', 'github', 'markdown'].map((format) =>
      project.run('check', '--all', '--format', format),
    ),
    project.run('fix', '--finding', id, '--execute'),
  ];
  for (const { stdout, stderr } of outputs) {
    expect(stdout).toContain('gone.js');
    expect(stdout + stderr).not.toContain('plain-');
  }
  expect(project.read('.mcp.json')).toBe(json({ mcpServers: { kept } }));
});

test('a comment or a trailing comma is reported only where the host takes plain JSON', () => {
  const project = repository({
    '.mcp.json': '{\n  "mcpServers": {},\n}\n',
    'web/.mcp.json': '// None yet\n{ "mcpServers": {} }\n',
    'api/.mcp.json': json({ mcpServers: { docs: { url: 'https://docs.example/a,}' } } }),
    '.vscode/mcp.json': '// None yet\n{ "servers": {}, }\n',
  });
  expect(project.findings()).toEqual([
    expect.stringMatching(/^\.mcp\.json:2 warning broken-mcp-server/),
    expect.stringMatching(/^web\/\.mcp\.json:1 warning broken-mcp-server/),
  ]);
});
