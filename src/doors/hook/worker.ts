// No timer can interrupt a long read, so slow work runs in a process of its own. The hook answers by its deadline
// either way, and the worker finishes behind it, so that the next session finds the work done.

import { printOnce } from '../stdio.ts';
import { type Answer, complaintOf, type Session, SILENCE } from './session/session.ts';

export const WORKER_FLAG = '--as-worker';
const LIFETIME_MS = 10 * 60_000;

export async function askWorker(session: Session): Promise<Answer> {
  const { spawn } = await import('node:child_process');
  const worker = spawn(process.execPath, [process.argv[1] ?? '', 'hook', WORKER_FLAG, JSON.stringify(session)], {
    detached: true,
    windowsHide: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  return new Promise((resolve, reject) => {
    let text = '';
    const finish = (): void => {
      clearTimeout(timer);
      worker.stdout.destroy();
      worker.unref();
      resolve(text.endsWith('\n') ? JSON.parse(text) : SILENCE);
    };
    const timer = setTimeout(finish, session.deadline - Date.now());
    worker.on('error', reject).on('close', finish);
    worker.stdout.setEncoding('utf8').on('data', (chunk: string) => {
      text += chunk;
    });
  });
}

export async function serveAsWorker(): Promise<void> {
  setTimeout(() => process.exit(0), LIFETIME_MS).unref();
  const session: Session = JSON.parse(process.argv.at(-1) ?? '');
  // Nobody is listening by the time that a signal comes, and the journal shows what became of the run.
  (await import('../../core/apply/signals.ts')).stopCleanlyOnSignals(() => undefined);
  const handle =
    session.event === 'stop'
      ? (await import('./turn/stop.ts')).judgeTurn
      : (await import('./session/handle.ts')).handleSession;
  await (await import('../cli/short-run.ts')).tuneForShortRun();
  const answer = await handle(session, process.env).catch(complaintOf);
  if (Date.now() < session.deadline) await printOnce(`${JSON.stringify(answer)}\n`);
}
