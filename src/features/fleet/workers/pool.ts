import { type ChildProcess, fork } from 'node:child_process';
import { killTree } from '../../../system/programs/run.ts';
import type { Answer, Job } from '../result.ts';

/** A process that has grown past this is replaced, so that one huge repository is not paid for until the end. */
const MOST_BYTES = 1024 ** 3;

/** The login travels beside the job, and only between processes of one user on one machine. */
export interface Request {
  job: Job;
  login: string | undefined;
}

type Reply = { answer: Answer; bytes: number } | { notice: string };

/** Processes that do one job at a time, so that a slow or crashing one can be ended without harm to the others. */
export class Pool {
  private readonly idle: ChildProcess[] = [];
  private readonly living = new Set<ChildProcess>();
  private readonly told = new Set<string>();

  /** `command` starts a process that calls `serveParent`. */
  constructor(
    private readonly command: { script: string; args: string[] },
    private readonly env: NodeJS.ProcessEnv,
    private readonly onNotice?: (text: string) => void,
  ) {}

  /** Never rejects. It starts a process if none is idle, so the caller decides how many there are. */
  run(request: Request): Promise<Answer> {
    const child = this.idle.pop() ?? this.start();
    return new Promise((resolve) => {
      const finish = (answer: Answer, isSound = false): void => {
        clearTimeout(timer);
        child.off('message', onReply).off('exit', onExit).off('error', onError);
        if (isSound) this.idle.push(child);
        else killTree(child);
        resolve(answer);
      };
      const onReply = (reply: Reply): void =>
        'notice' in reply ? this.tell(reply.notice) : finish(reply.answer, reply.bytes < MOST_BYTES);
      const onError = ({ message }: Error): void =>
        finish({ status: 'failed', reason: `Its process failed: ${message}.`, isTransient: true });
      const onExit = (status: number | null, signal: string | null): void =>
        finish({
          status: 'failed',
          reason: `Its process ended with ${signal ?? `status ${status}`}, perhaps for want of memory. Try fewer --workers.`,
          isTransient: true,
        });
      const { seconds } = request.job;
      const reason = `It was not done after ${seconds} seconds. --timeout allows more.`;
      const timer = setTimeout(() => finish({ status: 'failed', reason }), seconds * 1000);
      child.on('message', onReply).once('exit', onExit).once('error', onError).send(request);
    });
  }

  close(): void {
    for (const child of this.living) killTree(child);
  }

  private tell(notice: string): void {
    if (!this.told.has(notice)) this.onNotice?.(notice);
    this.told.add(notice);
  }

  private start(): ChildProcess {
    const { script, args } = this.command;
    // A group of its own lets its git processes end with it, and keeps SSH from asking on our terminal.
    const child = fork(script, args, {
      env: this.env,
      detached: process.platform !== 'win32',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    this.living.add(child);
    const forget = (): void => {
      this.living.delete(child);
      if (this.idle.includes(child)) this.idle.splice(this.idle.indexOf(child), 1);
    };
    return child.on('error', forget).on('exit', forget);
  }
}

/** Answers a pool's requests. When the parent is gone, even by a kill, this process ends with all that it started. */
export function serveParent(
  answerTo: (request: Request, onNotice: (text: string) => void) => Promise<Answer>,
): Promise<void> {
  const send = (reply: Reply): void => void process.send?.(reply, undefined, undefined, () => undefined);
  process.on('message', async (request: Request) => {
    send({ answer: await answerTo(request, (notice) => send({ notice })), bytes: process.memoryUsage.rss() });
  });
  return new Promise((resolve) => {
    if (!process.connected) resolve();
    process.once('disconnect', () =>
      process.kill(process.platform === 'win32' ? process.pid : -process.pid, 'SIGKILL'),
    );
  });
}
