import type { Consequence, Source } from '../facts.ts';
import type { HostId } from '../hosts.ts';
import { type Reaction, reacting, type Shape } from './shapes.ts';

const run = (host: HostId, version: string): Source => ({ host, kind: 'run', version });

export const CLAUDE = run('claude', '2.1.358');
export const CODEX = run('codex', '0.177.4');
export const GEMINI = run('gemini', '0.72.0');
export const COPILOT = run('copilot', '1.0.102');
export const OPENCODE = run('opencode', '1.19.5');

export const claudeDocs = (page: string): Source => ({
  host: 'claude',
  kind: 'docs',
  version: '2.1.239',
  where: `code.claude.com/docs/en/${page}`,
});
export const geminiCode = (where: string): Source => ({ ...GEMINI, kind: 'code', where });
/** For an editor, which cannot be run without a screen. */
export const editorDocs = (host: HostId, where: string): Source => ({ host, kind: 'docs', version: 'of 2026', where });

export function does(source: Source, consequence: Consequence, entry?: string): Reaction {
  return entry === undefined ? { source, consequence } : { source, consequence, entry };
}

/** Marks the keys that this host skips when their value is wrong, while it reads the rest. */
export function ignoredBy(source: Source): (shape: Shape) => Shape {
  return (shape) => reacting(does(source, 'ignores-key'), shape);
}
