// The commands `retention`, `knowledge` and `retire`. The flags are CrewHaus's, where it has them.

import { type Command, Option } from 'commander';
import type { Choose } from './command.ts';
import { aboveZero, folder } from './flag-values.ts';
import { addCollectFlags, addConsentFlags, needlessExecuteOption } from './flags.ts';
import { timeOf } from './invocation.ts';
import { withoutSubcommand } from './subcommands.ts';

export function declareRetention(parent: Command, choose: Choose): void {
  const declare = (name: string, description: string): Command =>
    parent
      .command(name)
      .description(description)
      .option('--dir <root>', 'the harness; by default, this folder', folder);
  const user = "include Codex's and Claude Code's transcripts, of all projects";

  for (const action of ['sweep', 'purge'] as const) {
    const command = declare(
      action,
      action === 'sweep' ? 'delete the sessions that have expired' : 'a sweep that spares what is newer than a date',
    );
    if (action === 'purge')
      command.option('--before <date>', 'only what was last written before this', (text) => timeOf(text, '--before'));
    addCollectFlags(command)
      .option('--user', user)
      .option('--max-age-days <days>', 'with --user, the limit for transcripts', aboveZero)
      .addOption(new Option('--permanent', 'erase the undo copy once the run is complete').conflicts('savePlan'))
      .action((flags) =>
        choose(async (call) => (await import('./commands/retention/sweep.ts')).sweep(call, action, flags)),
      );
  }

  declare('export', 'copy sessions and the audit log, byte for byte')
    .addOption(needlessExecuteOption())
    .option('--dry-run', 'only show what would be copied')
    .argument('<out>', 'a new folder', folder)
    .option('--since <date>', 'only what was written at this time or later', (text) => timeOf(text, '--since'))
    .option('--user', user)
    .action((out, flags) =>
      choose(async (call) => (await import('./commands/retention/export.ts')).exportTo(call, out, flags)),
    );

  declare('verify', 'check the audit chain; exit 1 if it is broken').action((flags) =>
    choose(async (call) => (await import('./commands/retention/verify.ts')).verify(call, flags)),
  );
  withoutSubcommand(parent);
}

export function declareKnowledge(parent: Command, choose: Choose): void {
  addConsentFlags(
    parent.command('sync').description('push to a shared store and pull from it, for each harness that opts in'),
  )
    .option('--push', 'only push')
    .option('--pull', 'only pull')
    .option('--root <dir>', 'where to look for harnesses; by default, this folder', folder)
    .option('--shared <dir>', 'the store; by default $CREWHAUS_SHARED_DIR, or .crewhaus-shared in the root', folder)
    .action((flags) => choose(async (call) => (await import('./commands/knowledge.ts')).sync(call, flags)));
  withoutSubcommand(parent);
}

export function declareRetire(command: Command, choose: Choose): void {
  const others = ['archive', 'force', 'ignoreAuditWindows', 'ignoreDaemon', 'pushKnowledge', 'shared'];
  addConsentFlags(command)
    .argument('[spec]', 'the name or the spec file of the harness in this folder')
    .option('--archive <dir>', 'a new folder; by default retired-NAME-DATE', folder)
    .option('--force', 'even though a deployment pin is active')
    .option('--force-unverified', 'even though the audit chain, or the archive to restore, does not verify')
    .option('--ignore-audit-windows', 'even though an audit window is open')
    .option('--ignore-daemon', 'even though its daemon seems to be running')
    .option('--push-knowledge', 'push its knowledge to the shared store first')
    .option('--shared <dir>', 'the store; by default $CREWHAUS_SHARED_DIR, or ../.crewhaus-shared', folder)
    .option('--root-dir <dir>', 'the spec registry; by default .crewhaus/specs', folder)
    .addOption(
      new Option('--restore <archive>', 'verify an archive, and bring its harness back here')
        .argParser(folder)
        .conflicts(others),
    )
    .action((spec, flags) =>
      choose(async (call) => (await import('./commands/retire.ts')).retire(call, { ...flags, spec })),
    );
}
