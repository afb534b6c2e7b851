import { execFile } from 'node:child_process';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';
import { BIN, type Project, WARM } from './project.ts';

/** A server on loopback, and the requests that it has had. */
export async function serve(listener: RequestListener) {
  const requests: { url: string | undefined; authorization: string | undefined }[] = [];
  const server = createServer((request, response) => {
    requests.push({ url: request.url, authorization: request.headers.authorization });
    listener(request, response);
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  onTestFinished(close);
  const connections = () => new Promise((resolve) => server.getConnections((_, count) => resolve(count)));
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests, close, connections };
}

/** Leaves this process free to answer. */
export function checkAsync({ root, env }: Project, ...args: string[]) {
  return new Promise<ReturnType<Project['json']>>((resolve) => {
    execFile(process.execPath, [...WARM, BIN, 'check', '--json', ...args], { cwd: root, env }, (error, stdout) =>
      resolve({ exit: error?.code ?? 0, ...JSON.parse(stdout) }),
    );
  });
}
