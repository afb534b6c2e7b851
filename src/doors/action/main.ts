// The GitHub Action. `action.yml` hands it its inputs as variables.

import { messageOf, UserError } from '../../core/errors.ts';
import { annotation } from '../../report/github.ts';
import { EXIT, exitCodeOf } from '../cli/exit-codes.ts';
import { deliver } from '../cli/output.ts';
import { connectFeatures } from '../extensions.ts';
import { planSaving } from './caches.ts';
import { gate } from './gate.ts';
import { Job } from './job.ts';
import { runRules } from './run-rules.ts';

async function main(): Promise<number> {
  connectFeatures();
  try {
    const job = new Job(process.env);
    const command = job.choice('command', ['run', 'check']) === 'run' ? runRules : gate;
    const finish = await planSaving(job);
    return EXIT[await command(job).finally(finish)];
  } catch (error) {
    const sentences = [messageOf(error), ...(error instanceof UserError ? [error.hint] : [])];
    await deliver(`${annotation('error', { title: 'harness-gc' }, sentences)}\n`);
    return exitCodeOf(error);
  }
}

// This is built into CommonJS, which has no top-level await.
void main().then((code) => {
  process.exitCode = code;
});
