// For the HTML page: how near each host is to its limits, measured on the same files as `context-budget` judges.

import type { CheckContext } from '../../../core/check.ts';
import { unique } from '../../../core/collections.ts';
import { foldersUpFrom, nameOf } from '../../../core/paths.ts';
import { listed } from '../../../core/text/phrases.ts';
import type { TextFile } from '../../../core/text/text-file.ts';
import { discover } from '../../../documents/discover.ts';
import { Reader } from '../../../documents/reader.ts';
import { HOSTS, LIMITS } from '../../../formats/hosts/hosts.ts';
import { ruleFormatOf } from '../../../formats/hosts/rules.ts';
import type { Limit } from '../../../report/html/health.ts';
import {
  claudeCuts,
  claudeDescriptionsOf,
  codexCuts,
  codexFilesOf,
  windsurfCuts,
  windsurfRulesOf,
} from '../context/cuts.ts';
import { loadSettingsOf } from '../context/setup.ts';
import { startsOf } from '../context/start.ts';
import { overBudget } from './budget.ts';
import { sharedCostsOf } from './start-cost.ts';

type Measure = Pick<Limit, 'of' | 'used' | 'most' | 'remark' | 'observation'>;

export async function limitsOf(context: CheckContext): Promise<Limit[]> {
  const kinds = [budgetLimit, codexLimit, claudeLimits, windsurfLimit, cursorAdvice];
  return (await Promise.all(kinds.map((kind) => kind(context)))).flat();
}

/** The measure that comes nearest to its limit, or goes furthest over it. */
function worstOf(measures: Measure[], kind: Pick<Limit, 'host' | 'unit' | 'isAdvice'>): Limit[] {
  const [worst, ...others] = measures.toSorted((a, b) => b.used - b.most - (a.used - a.most));
  return worst ? [{ ...kind, ...worst, othersOver: others.filter(({ used, most }) => used > most).length }] : [];
}

async function budgetLimit(context: CheckContext): Promise<Limit[]> {
  const most = context.policy.budget.startTokens;
  if (most === undefined) return [];
  const found = await overBudget(context);
  const measures = (await sharedCostsOf(context)).map(({ name, tokens }) => ({
    ...{ of: name, used: tokens, most },
    observation: found.find(({ subject }) => subject === name),
  }));
  return worstOf(measures, { host: "The project's budget", unit: 'token' });
}

/** Codex joins the files from the root down to where it starts, so each folder that has one is measured. */
async function codexLimit(context: CheckContext): Promise<Limit[]> {
  const reader = new Reader(context);
  const { codexBytes: most } = await loadSettingsOf(context);
  const [byFolder, found] = [await codexFilesOf(context, reader), await codexCuts(context, reader)];
  const measures = [...byFolder.keys()].map((folder): Measure => {
    const chain = foldersUpFrom(folder)
      .flatMap((one) => byFolder.get(one) ?? [])
      .reverse();
    const paths = chain.map(({ file }) => file.path);
    const observation = found.find(({ file }) => paths.includes(file));
    const isEarlier = observation && observation.file !== paths.at(-1);
    return {
      of: listed(paths) + (folder === '' ? '' : `, when it starts in ${folder}/`),
      used: chain.reduce((sum, { bytes }) => sum + bytes.length, 0),
      most,
      remark: isEarlier ? `The cut falls already in ${observation.file}.` : undefined,
      observation,
    };
  });
  const isInUse = (await startsOf(context)).some(({ host }) => host.id === 'codex');
  return isInUse || found.length > 0 ? worstOf(measures, { host: HOSTS.codex.name, unit: 'byte' }) : [];
}

async function claudeLimits(context: CheckContext): Promise<Limit[]> {
  const start = (await startsOf(context)).find(({ host }) => host.id === 'claude');
  if (!start) return [];
  const { name: host } = start.host;
  const found = await claudeCuts(context, start.files);
  const measure = (file: string, used: number, most: number, of = file): Measure => ({
    ...{ of, used, most },
    observation: found.find((one) => one.file === file && one.size === used - most),
  });
  const nested = (await discover(context)).agentFiles.filter(({ name }) => nameOf(name) === 'CLAUDE.md');
  const lines = (await textsOf(context, [...start.files, ...nested.map(({ path }) => path)])).map((file) =>
    inLines(file, LIMITS.claudeAdvisedLines),
  );
  const bytes = (await textsOf(context, start.files)).map(({ path, bytes }) =>
    measure(path, bytes.length, LIMITS.claudeFileBytes),
  );
  const { claudeListingCharacters } = await loadSettingsOf(context);
  const descriptions = (await claudeDescriptionsOf(context)).map(({ offer: { file }, description }) =>
    measure(file.path, description.length, claudeListingCharacters, `the description in ${file.path}`),
  );
  // Few projects come near these two.
  const isNear = ({ used, most }: Measure): boolean => used * 2 > most;
  return [
    ...worstOf(lines, { host, unit: 'line', isAdvice: true }),
    ...worstOf(bytes.filter(isNear), { host, unit: 'byte' }),
    ...worstOf(descriptions.filter(isNear), { host, unit: 'character' }),
  ];
}

async function windsurfLimit(context: CheckContext): Promise<Limit[]> {
  const reader = new Reader(context);
  const found = await windsurfCuts(context, reader);
  const measures: Measure[] = [];
  for (const { path, most } of await windsurfRulesOf(context)) {
    const used = (await reader.text(path))?.text.trimEnd().length;
    if (used !== undefined)
      measures.push({ of: path, used, most, observation: found.find(({ file }) => file === path) });
  }
  return worstOf(measures, { host: HOSTS.windsurf.name, unit: 'character' });
}

async function cursorAdvice(context: CheckContext): Promise<Limit[]> {
  const { name: host } = HOSTS.cursor;
  const rules = (await discover(context)).agentFiles.flatMap(({ kind, name, path }) =>
    kind === 'rule' && ruleFormatOf(name)?.host === host ? path : [],
  );
  const lines = (await textsOf(context, rules)).map((file) => inLines(file, LIMITS.cursorAdvisedLines));
  return worstOf(lines, { host, unit: 'line', isAdvice: true });
}

async function textsOf(context: CheckContext, paths: string[]): Promise<TextFile[]> {
  const files = await Promise.all(unique(paths).map((path) => new Reader(context).text(path)));
  return files.filter((file) => file !== undefined);
}

function inLines(file: TextFile, most: number): Measure {
  return { of: file.path, used: file.position(file.text.trimEnd().length).line, most };
}
