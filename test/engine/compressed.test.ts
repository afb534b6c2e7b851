import zlib from 'node:zlib';
import { expect, test } from 'vitest';
import { handWritten, skillsOf, withSkills } from '../support/skills.ts';

test.runIf('zstdCompressSync' in zlib)('a transcript that Codex has compressed is counted', () => {
  const project = withSkills(handWritten('ship', '.agents/skills'));
  const file = project.path('.agents/skills/ship/SKILL.md');
  const message = (role: string, text: string) => ['response_item', { type: 'message', role, content: [{ text }] }];
  const lines = [
    ['session_meta', { id: 'a', cwd: project.root }],
    message('developer', `<skills_instructions>\n- ship: About it (file: ${file})\n`),
    ['event_msg', { type: 'task_started', turn_id: 't' }],
    ['event_msg', { type: 'user_message', message: 'Go' }],
    message('user', `<skill>\n<name>ship</name>\n<path>${file}</path>`),
  ].map(([type, payload]) => `${JSON.stringify({ type, payload })}\n`);
  project.write({ '../home/.codex/archived_sessions/rollout-a.jsonl.zst': zlib.zstdCompressSync(lines.join('')) });
  expect(skillsOf(project).ship).toMatchObject({ opportunity: 1, channels: { mention: 1 } });
});
