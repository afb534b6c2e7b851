// Evidence bundles: for each control, the records of the whole audit chain that speak to it.

import { createHash } from 'node:crypto';
import type { Content } from '../../../core/content.ts';
import { UserError } from '../../../core/errors.ts';
import { locate } from '../../../core/snapshot/locate.ts';
import { type Snapshot, streamOf } from '../../../core/snapshot/snapshot.ts';
import { eachLine, valueOfLine } from '../../../core/text/log-lines.ts';
import { chainFiles, describeBreak, recordIn, verifyChain } from './audit.ts';

const CONTROLS = [
  ['soc2', 'CC6.1', 'Decisions on access', 'policy_decision'],
  ['soc2', 'CC6.7', 'Use and rotation of secrets', 'secrets_rotation secrets_access'],
  ['soc2', 'CC7.2', 'Calls of models, and how tools were classified', 'model_call tool_classification'],
  ['soc2', 'CC7.3', 'Requests at the gateway', 'gateway_request'],
  ['iso27001', 'A.12.4', 'Privileged operations', 'policy_decision model_call secrets_rotation deployment_action'],
  ['hipaa', '164.312(b)', 'Access to protected data', 'policy_decision secrets_access tenancy_context'],
] as const;

export interface Bundle {
  path: string;
  recordCount: number;
  content: Content;
}

/** Unsigned. The period is a label, and filters nothing. */
export async function bundlesOf(snapshot: Snapshot, folder: string, now: number): Promise<Bundle[]> {
  const period = `${new Date(now).getUTCFullYear()}-Q${Math.floor(new Date(now).getUTCMonth() / 3) + 1}`;
  const controls = CONTROLS.map(([frameworkId, controlId, description, kinds]) => ({
    head: { frameworkId, controlId, description, period, generatedAt: now, recordCount: 0 },
    kinds: new Set<unknown>(kinds.split(' ')),
    hash: createHash('sha256'),
  }));
  const { broken } = await verifyChain(snapshot, folder, undefined, (record) => {
    for (const { head, kinds, hash } of controls)
      if (kinds.has(record.kind)) hash.update(`${head.recordCount++ > 0 ? '\n' : ''}${JSON.stringify(record)}`);
  });
  if (broken && broken.line > 0)
    throw new UserError(describeBreak(folder, broken), {
      code: 'audit-broken',
      hint: 'Restore the folder from a backup.',
    });
  const days = await Promise.all(
    chainFiles(snapshot, folder).map((path) => streamOf(snapshot, locate(snapshot, path)?.path ?? path)),
  );

  return controls.map(({ head, kinds, hash }) => {
    const frame = JSON.stringify({ ...head, records: [], digest: hash.digest('hex'), signature: null }, null, 2);
    const [before = '', after = ''] = frame.split('[]');
    /** One day's records are held at a time. */
    function* content(): Iterable<Uint8Array> {
      yield Buffer.from(`${before}[`);
      let count = 0;
      for (const day of head.recordCount > 0 ? days : []) {
        const pieces: Uint8Array[] = [];
        eachLine(folder, day, (line) => {
          const record = count < head.recordCount ? recordIn(valueOfLine(line)) : undefined;
          if (!record || !kinds.has(record.kind)) return;
          const text = `\n${JSON.stringify(record, null, 2)}`.replaceAll('\n', '\n    ');
          pieces.push(Buffer.from(count++ > 0 ? `,${text}` : text));
        });
        yield Buffer.concat(pieces);
      }
      yield Buffer.from(`${count > 0 ? '\n  ' : ''}]${after}\n`);
    }
    return {
      path: `compliance/${head.frameworkId}/${head.controlId}/${period}.json`,
      recordCount: head.recordCount,
      content,
    };
  });
}
