import { changeTrust, type TrustedCommand } from '../../../features/rules/index.ts';
import type { Invocation, Outcome } from '../command.ts';
import { commandLine } from '../command-line.ts';
import { plainOutcome } from '../plain-outcome.ts';

export async function trust(
  { cwd, env }: Invocation,
  { revoke, dryRun }: { revoke?: boolean; dryRun?: boolean },
): Promise<Outcome> {
  const action = dryRun ? 'show' : revoke ? 'revoke' : 'approve';
  const { root, commands } = await changeTrust({ cwd, env, action });
  const closing = {
    show: `Nothing was changed. To approve what is installed: ${commandLine(cwd, 'trust')}`,
    revoke: `Nothing is trusted in ${root}.`,
    approve: commands.some(({ status }) => status === 'trusted')
      ? `These may run in ${root} until they or their scripts change. To take it back: ${commandLine(cwd, 'trust', '--revoke')}`
      : "Nothing was approved. Install the project's tools first.",
  }[action];
  const lines =
    commands.length === 0
      ? ['This project has no command that needs trust.']
      : [...commands.flatMap(describe), '', closing];
  return plainOutcome({ json: { result: { commands } }, lines });
}

function describe({ command, onCopy, scripts, status }: TrustedCommand): string[] {
  const details = [...(onCopy ? [`on a copy: ${onCopy}`] : []), ...scripts.map((script) => `obeys ${script}`)];
  return [`${status.replace('-', ' ').padEnd(15)}${command}`, ...details.map((line) => `${''.padEnd(17)}${line}`)];
}
