import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { fillFile, inScratchFolder, milliseconds, peakMemory, printRow } from './timing.mjs';

const TARGETS = { growth: 12, sweepMegabytes: 400, verifyMegabytes: 200 };
const OLD = new Date('2020-01-01');

/** Every session has a transcript, and has expired. */
function sweep(count) {
  return inScratchFolder((root) => {
    const folder = join(root, '.crewhaus/sessions');
    fs.mkdirSync(folder, { recursive: true });
    for (let at = 0; at < count; at++) {
      for (const ending of ['json', 'jsonl']) {
        const file = join(folder, `sess_${at.toString(16).padStart(16, '0')}.${ending}`);
        fs.writeFileSync(file, `{"id":${at}}\n`);
        fs.utimesSync(file, OLD, OLD);
      }
    }
    const { elapsed, megabytes } = peakMemory(['retention', 'sweep', '--execute'], root);
    if (fs.readdirSync(folder).length > 0) throw new Error('The sweep left sessions behind.');
    printRow(
      32,
      `Sweeping ${count.toLocaleString('en')} sessions`,
      milliseconds(elapsed),
      `${megabytes.toFixed(0)} MB`,
    );
    return { elapsed, megabytes };
  });
}

function verify() {
  return inScratchFolder((root) => {
    let prevHash = 'GENESIS';
    const records = fillFile(join(root, '.crewhaus/audit/2026-01-01.jsonl'), 1024 ** 3, (seq) => {
      const body = { ts: seq, version: 1, kind: 'model_call', seq, payload: { text: 'word '.repeat(80) } };
      const record = { ...body, prevHash };
      prevHash = createHash('sha256')
        .update(`${prevHash}|${JSON.stringify(body)}`)
        .digest('hex');
      return `${JSON.stringify({ ...record, hash: prevHash })}\n`;
    });
    const { elapsed, megabytes, result } = peakMemory(['retention', 'verify'], root);
    if (result.recordsChecked !== records) throw new Error('Not every record was verified.');
    printRow(32, 'Verifying a chain of 1 GB', milliseconds(elapsed), `${megabytes.toFixed(0)} MB`);
    return megabytes;
  });
}

/** One run each, since each takes long and uses up its input. */
export function benchRetention() {
  const [few, many, megabytes] = [sweep(10_000), sweep(100_000), verify()];
  const growth = many.elapsed / few.elapsed;
  console.log(
    `Ten times the sessions take ${growth.toFixed(1)}x. Targets: ${TARGETS.growth}x, sweeping in under ${TARGETS.sweepMegabytes} MB, and verifying in under ${TARGETS.verifyMegabytes} MB.`,
  );
  return growth <= TARGETS.growth && many.megabytes < TARGETS.sweepMegabytes && megabytes < TARGETS.verifyMegabytes;
}
