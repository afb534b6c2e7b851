// Types into an instruction file of 50 KB, and times the language server's answers beside a start of Node.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createProtocolConnection } from 'vscode-languageserver/node';
import { decayedProject, makeRepository } from './made-up.mjs';
import { BARE_NODE, BIN, checkoutsIn, median, milliseconds, printRow, race } from './timing.mjs';

const BYTES = 50_000;
const EDITS = 1000;
/** A real repository gets fewer, which show its speed and not its memory. */
const EDITS_IN_CHECKOUT = 100;
const MOST_STARTS = 2;
const MOST_GROWTH = 1.1;
const WIDTH = 20;

/** Runs in the server, and says what it has used. */
const PROBE = `process.on('message', (collects) => {
  if (collects) gc();
  const [{ user, system }, { heapUsed, external }] = [process.cpuUsage(), process.memoryUsage()];
  process.send({ cpu: (user + system) / 1000, bytes: heapUsed + external });
});`;

function makeProject(root) {
  const commits = decayedProject({ sources: 1000, rules: 40, references: 20, stride: 25, commits: 500 });
  const sectionAt = (at) => `## Part ${at}

Whoever changes \`src/part-${at % 20}/module-${at}.ts\` keeps \`module${at}()\` free of side effects, since it runs
under \`useOuterHook${at}\` too. Run \`npm run test\` afterwards, and read [the first part](#part-0) before a release.

`;
  const sections = Array.from({ length: BYTES / sectionAt(100).length + 2 }, (_, at) => sectionAt(at));
  Object.assign(commits[0], { 'CLAUDE.md': sections.join(''), 'package.json': '{ "scripts": { "test": "node ." } }' });
  makeRepository(root, commits);
}

/** The largest instruction file at the top, repeated up to the size. */
function documentIn(root) {
  const files = ['CLAUDE.md', 'AGENTS.md'].map((name) => join(root, name)).filter(fs.existsSync);
  const [file] = files.sort((a, b) => fs.statSync(b).size - fs.statSync(a).size);
  const text = file && fs.readFileSync(file, 'utf8');
  return text && { uri: pathToFileURL(file).href, text: `\n\n${text}`.padEnd(BYTES, text) };
}

async function typeIn(root, { uri, text }, edits, home) {
  fs.writeFileSync(join(home, 'probe.cjs'), PROBE);
  const server = spawn(process.execPath, ['--expose-gc', '--require', join(home, 'probe.cjs'), BIN, 'lsp'], {
    env: { PATH: process.env.PATH, HOME: home, HARNESS_GC_STATE: join(home, 'state') },
    stdio: ['pipe', 'pipe', 'inherit', 'ipc'],
  });
  const connection = createProtocolConnection(server.stdout, server.stdin);
  connection.onNotification('textDocument/publishDiagnostics', (params) => {
    if (params.uri === uri) server.emit(`version ${params.version}`);
  });
  connection.onNotification('window/showMessage', ({ message }) => server.emit('error', new Error(message)));
  connection.listen();
  const usage = async (collects) => server.send(collects) && (await once(server, 'message'))[0];
  const answered = (method, params) =>
    Promise.all([once(server, `version ${params.textDocument.version}`), connection.sendNotification(method, params)]);
  const [clock, cpu, memory] = [[], [], []];
  try {
    await connection.sendRequest('initialize', {
      processId: null,
      rootUri: pathToFileURL(root).href,
      capabilities: {},
    });
    await connection.sendNotification('initialized', {});
    await answered('textDocument/didOpen', { textDocument: { uri, languageId: 'markdown', version: 0, text } });
    await connection.sendRequest('workspace/executeCommand', { command: 'harness-gc.check' });
    // Each round writes a new path and a new name, key by key, over the last.
    for (let version = 1, round = 0; version <= edits; round++) {
      const line = `See \`src/new-${round}/notes.ts\` and \`takeNote${round}()\`.`;
      for (let typed = 1; typed <= line.length && version <= edits; typed++, version++) {
        const range = { start: { line: 0, character: 0 }, end: { line: 0, character: 100 } };
        const contentChanges = [{ range, text: line.slice(0, typed) }];
        const [before, started] = [await usage(false), performance.now()];
        await answered('textDocument/didChange', { textDocument: { uri, version }, contentChanges });
        clock.push(performance.now() - started);
        cpu.push((await usage(false)).cpu - before.cpu);
        if (version % 100 === 0) memory.push((await usage(true)).bytes / 1e6);
      }
    }
  } finally {
    server.kill();
    await once(server, 'exit');
  }
  return { clock: median(clock), cpu: median(cpu), slowest: Math.max(...clock), memory };
}

export async function benchEditor(checkouts, runs) {
  const home = fs.mkdtempSync(join(tmpdir(), 'harness-gc-bench-'));
  try {
    const madeUp = join(home, 'made-up');
    makeProject(madeUp);
    const ratios = [];
    let memory;
    printRow(WIDTH, 'An edit of 50 KB', 'Clock', 'node -e 0', 'Ratio', 'Processor', 'node -e 0', 'Ratio', 'Slowest');
    for (const root of [madeUp, ...(checkouts ? checkoutsIn(checkouts).map((name) => join(checkouts, name)) : [])]) {
      const document = documentIn(root);
      if (!document) continue;
      const typed = await typeIn(root, document, root === madeUp ? EDITS : EDITS_IN_CHECKOUT, home);
      const [clock, cpu] = race([BARE_NODE, { ...BARE_NODE, byCpu: true }], home, runs);
      const cells = (own, start) => [`${own.toFixed(1)} ms`, `${start.toFixed(1)} ms`, (own / start).toFixed(2)];
      printRow(
        WIDTH,
        basename(root),
        ...cells(typed.clock, clock),
        ...cells(typed.cpu, cpu),
        milliseconds(typed.slowest),
      );
      ratios.push(typed.clock / clock);
      memory ??= typed.memory;
    }
    const [ratio, growth] = [median(ratios), median(memory.slice(-3)) / median(memory.slice(0, 3))];
    const verdict = (isMet) => (isMet ? 'met' : 'missed');
    console.log(
      `\nMedian ratio ${ratio.toFixed(2)}: the target of ${MOST_STARTS} is ${verdict(ratio <= MOST_STARTS)}.`,
    );
    console.log(`Megabytes held after each 100 of ${EDITS} edits: ${memory.map((one) => one.toFixed(1)).join(', ')}.`);
    console.log(`Growth ${growth.toFixed(2)}: the target of ${MOST_GROWTH} is ${verdict(growth <= MOST_GROWTH)}.`);
    return ratio <= MOST_STARTS && growth <= MOST_GROWTH;
  } finally {
    fs.rmSync(home, { recursive: true, force: true });
  }
}
