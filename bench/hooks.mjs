// The part of the `check` benchmark that calls the hooks as Claude Code does.

import fs from 'node:fs';
import { join } from 'node:path';
import { BARE_NODE } from './timing.mjs';

/** At most so many times as long as a Node that does nothing. */
export const HOOK_ROWS = ['start', 'prompt', 'stop', 'end'].flatMap((name) => [
  { name, target: 3 },
  { name: `${name}+`, target: 8 },
]);

/** Each hook meets an edit that no other run has seen. The first round of each loop only warms the state folder. */
export function timeHooks({ bin, copy, runs, time, home }) {
  const transcript = join(home(), 'session.jsonl');
  const payload = { session_id: 'bench', cwd: copy.root, transcript_path: transcript, source: 'startup' };
  const rounds = (work) => {
    for (let round = 0; round <= runs; round++) {
      time('node', BARE_NODE);
      work((event, row) =>
        time(round > 0 && row, {
          name: `hook ${event}`,
          args: [bin, 'hook', event],
          input: JSON.stringify(payload),
          hasAnswered,
        }),
      );
    }
  };
  const editAsAgent = () => {
    const use = { type: 'tool_use', name: 'Edit', input: { file_path: join(copy.root, copy.editSource()) } };
    fs.appendFileSync(transcript, `${JSON.stringify({ type: 'assistant', message: { content: [use] } })}\n`);
  };

  fs.writeFileSync(transcript, '');
  rounds((hook) => {
    copy.editSource();
    hook('session-start', 'start+');
    hook('session-start', 'start');
  });
  rounds((hook) => {
    hook('prompt', 'prompt');
    hook('stop', 'stop');
    copy.editSource();
    hook('prompt', 'prompt+');
    editAsAgent();
    hook('stop', 'stop+');
  });
  rounds((hook) => {
    editAsAgent();
    hook('session-end', 'end+');
    hook('session-end', 'end');
  });
}

/** A hook always exits with 0. It tells the user of a failure, as of other news, so all such messages are shown. */
function hasAnswered({ status, stdout, stderr }) {
  if (stdout.includes('"systemMessage"')) console.error(JSON.parse(stdout).systemMessage);
  return status === 0 && stderr === '';
}
