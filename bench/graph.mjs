// Times cycles and layers beside dependency-cruiser, and compares the imports that the two see.

import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { bundledScript } from '../scripts/bundling.mjs';
import { BIN, checkoutsIn, inScratchFolder, median, milliseconds, printRow, race } from './timing.mjs';

const TARGET = { ratio: 3, agreement: 0.99 };
const SOURCE = /\.(?:[cm]?[jt]s|[jt]sx)$/;

/** Like ours, it reads the whole project, types included, and follows nothing into installed packages. */
function cruiserConfig(root) {
  return {
    forbidden: [
      { name: 'cycles', from: {}, to: { circular: true } },
      { name: 'layers', from: { path: '^src/' }, to: { path: '^tests?/' } },
    ],
    options: {
      exclude: { path: '(^|/)(node_modules|vendor|\\.git|\\.yarn)/|\\.min\\.js$' },
      tsPreCompilationDeps: true,
      ...(fs.existsSync(join(root, 'tsconfig.json')) && { tsConfig: { fileName: join(root, 'tsconfig.json') } }),
      enhancedResolveOptions: {
        exportsFields: ['exports'],
        conditionNames: ['import', 'require', 'node', 'default', 'types'],
      },
    },
  };
}

function agreementIn(root, scratch, cruiser) {
  const read = (args) =>
    JSON.parse(
      execFileSync(process.execPath, args, {
        cwd: root,
        env: { PATH: process.env.PATH, HOME: scratch },
        maxBuffer: 1 << 30,
      }),
    );
  const { files, edges } = read([join(scratch, 'edges.mjs')]);
  const { modules } = read(cruiser);
  const known = new Set(files);
  const cruised = new Set(modules.map(({ source }) => source).filter((path) => SOURCE.test(path) && known.has(path)));
  const setOf = (pairs) =>
    new Set(
      pairs.filter(([from, to]) => from !== to && cruised.has(from) && known.has(to)).map((pair) => pair.join(' → ')),
    );
  const ours = setOf(edges);
  const theirs = setOf(
    modules.flatMap(({ source, dependencies }) => dependencies.map(({ resolved }) => [source, resolved])),
  );
  const all = [...new Set([...ours, ...theirs])];
  const differing = all.filter((edge) => ours.has(edge) !== theirs.has(edge));
  return {
    count: all.length,
    differences: differing.map((edge) => `only ${ours.has(edge) ? 'ours' : 'theirs'}: ${edge}`),
  };
}

export async function benchGraph(folder, peer, runs) {
  const edges = await bundledScript('bench/edges.ts');
  const names = checkoutsIn(folder);
  const width = Math.max(...names.map((name) => name.length));
  printRow(width, '', 'depcruise', 'ours', 'ratio', 'edges', 'agreement');
  const rows = inScratchFolder((scratch) => {
    fs.writeFileSync(join(scratch, 'edges.mjs'), edges);
    return names.map((name) => {
      const [root, config] = [join(folder, name), join(scratch, 'cruiser.json')];
      fs.writeFileSync(config, JSON.stringify(cruiserConfig(root)));
      const cruiser = [peer, '--config', config, '--output-type', 'json', '.'];
      const hasAnswered = (run) => run.stdout.startsWith('{');
      const tools = [
        { name: 'depcruise', args: cruiser, hasAnswered },
        {
          name: 'ours',
          args: [BIN, 'check', '--json', '--only', 'import-cycle,layer-violation'],
          hasAnswered: (run) => run.status < 2 && hasAnswered(run),
        },
      ];
      const [theirs, ours] = race(tools, root, runs);
      const { count, differences } = agreementIn(root, scratch, cruiser);
      const agreement = 1 - differences.length / count;
      printRow(
        width,
        name,
        milliseconds(theirs),
        milliseconds(ours),
        (theirs / ours).toFixed(2),
        String(count),
        `${(agreement * 100).toFixed(2)}%`,
      );
      for (const line of differences.slice(0, 8)) console.log(`  ${line}`);
      return { ratio: theirs / ours, agreement };
    });
  });
  const [ratio, agreement] = [median(rows.map((row) => row.ratio)), Math.min(...rows.map((row) => row.agreement))];
  const verdict = (isMet) => (isMet ? 'met' : 'missed');
  console.log(
    `\nMedian ratio ${ratio.toFixed(2)}: the target of ${TARGET.ratio} is ${verdict(ratio >= TARGET.ratio)}.`,
  );
  console.log(
    `Least agreement ${(agreement * 100).toFixed(2)}%: the target of 99% is ${verdict(agreement >= TARGET.agreement)}.`,
  );
  return ratio >= TARGET.ratio && agreement >= TARGET.agreement;
}
