// The sections of the health page that show figures. Each chart has all its rows in the table behind it.

import { compareText } from '../../core/collections.ts';
import { type Hotspot, type ModuleCoupling, type ReviewedFile, reviewedInAll } from '../../core/figures.ts';
import { reviewedSentence, reviewedShare } from '../wording.ts';
import { bar, bars, legend, MOST_BARS, sparkline } from './charts.ts';
import type { RuleStanding, SkillCost } from './health.ts';
import { badge, command, cutNote, table, tableBehind } from './layout.ts';
import { type Content, figure, html } from './markup.ts';

export function reviewedChart(unordered: ReviewedFile[], review: string | undefined): Content {
  const files = unordered.toSorted((a, b) => b.of - b.tokens - (a.of - a.tokens) || compareText(a.file, b.file));
  const total = reviewedInAll(files);
  return [
    html`<p>${reviewedSentence(total)}.</p>`,
    html`<p class="muted">A check proves that paths, commands and names still exist. Whether a sentence is true takes a model, which reads it once; from then on, every check tests what it verified.${review !== undefined && total.tokens < total.of && html` ${command(review)} lists what is due.`}</p>`,
    bars(
      files.slice(0, MOST_BARS).map((one) => ({
        label: one.file,
        cells: [[bar([{ value: one.tokens, tone: 'good' }], one.of), `${reviewedShare(one)} reviewed`]],
      })),
    ),
    cutNote(MOST_BARS, files.length),
    files.length > MOST_BARS &&
      tableBehind(
        'Reviewed files',
        ['File', 'Reviewed'],
        files.map((one) => [one.file, reviewedShare(one)]),
      ),
  ];
}

export function rulesTable(rules: RuleStanding[]): Content {
  const tones: Record<string, string> = { passed: 'good', findings: 'warning', failed: 'error' };
  const isOfRun = rules.some(({ thisRun }) => thisRun);
  const statusOf = ({ thisRun, lastStatus }: RuleStanding): Content => {
    const status = isOfRun ? thisRun?.status : lastStatus;
    return [
      badge(status ?? 'not run', tones[status ?? ''] ?? 'plain'),
      Boolean(thisRun?.fixed) && html`<small>${thisRun?.fixed} fixed</small>`,
    ];
  };
  const remarksOf = ({ thisRun }: RuleStanding): Content =>
    [thisRun?.reason, ...(thisRun?.notes ?? [])].map((remark) => remark && html`<small>${remark}</small>`);
  return [
    table(
      'Rules',
      ['Rule', isOfRun ? 'This run' : 'Status', 'Last run', 'Frequency', 'Due'],
      rules.map((rule) => [
        [rule.name, remarksOf(rule)],
        statusOf(rule),
        rule.lastRun ? html`<time>${rule.lastRun.slice(0, 10)}</time>` : rule.lastStatus ? 'none finished' : 'never',
        rule.frequency,
        rule.due ? 'yes' : 'no',
      ]),
    ),
    html`<p class="muted">Runs are remembered on the machine that made them.</p>`,
  ];
}

export function skillsChart(unordered: SkillCost[]): Content {
  const priceOf = ({ tokens, use }: SkillCost): number => tokens / ((use?.uses ?? 0) + 1);
  const skills = unordered.toSorted(
    (a, b) => Number(!a.use) - Number(!b.use) || priceOf(b) - priceOf(a) || compareText(a.name, b.name),
  );
  const isObserved = skills.some(({ use }) => use);
  const mostTokens = skills.reduce((most, { tokens }) => Math.max(most, tokens), 1);
  const mostUses = skills.reduce((most, { use }) => Math.max(most, use?.uses ?? 0), 1);
  const rows = skills.slice(0, MOST_BARS).map(({ name, tokens, use }) => {
    const cost: [Content, Content] = [bar([{ value: tokens, tone: 'second' }], mostTokens), `${figure(tokens)} tokens`];
    const used: [Content, Content] = [
      bar([{ value: use?.uses ?? 0, tone: 'good' }], mostUses),
      use ? `${figure(use.uses)} of ${figure(use.opportunity)}` : 'unknown',
    ];
    return {
      label: html`${name}${use && html`<small>${use.state}</small>`}`,
      cells: isObserved ? [cost, used] : [cost],
    };
  });
  return [
    html`<p class="muted">A skill's line in the list is paid for in every session, and is shown as in the host where it costs most. ${isObserved ? 'Those that cost most for each use come first.' : 'The dearest come first.'}</p>`,
    isObserved &&
      legend([
        ['second', 'cost in a session'],
        ['good', 'requests that used it, of those that offered it'],
      ]),
    bars(rows),
    cutNote(MOST_BARS, skills.length),
    tableBehind(
      'Skills',
      ['Skill', 'Tokens', 'Uses', 'Offered', 'State'],
      skills.map(({ name, tokens, use }) => [name, tokens, use?.uses, use?.opportunity, use?.state ?? 'unknown']),
    ),
  ];
}

export function hotspotsChart(hotspots: Hotspot[]): Content {
  const most = hotspots[0]?.score ?? 1;
  return [
    html`<p class="muted">Source files by their commits in the last 30 days of work, times their complexity.</p>`,
    bars(
      hotspots.slice(0, MOST_BARS).map(({ file, commits, complexity, score }) => ({
        label: file,
        cells: [[bar([{ value: score, tone: 'accent' }], most), `${figure(commits)} commits × ${figure(complexity)}`]],
      })),
    ),
    cutNote(MOST_BARS, hotspots.length),
    tableBehind(
      'Hotspots',
      ['File', 'Commits', 'Complexity', 'Score'],
      hotspots.map(({ file, commits, complexity, score }) => [file, commits, complexity, score]),
    ),
  ];
}

export function couplingChart(unordered: ModuleCoupling[]): Content {
  const importsOf = ({ outgoing, incoming }: ModuleCoupling): number => (outgoing.at(-1) ?? 0) + (incoming.at(-1) ?? 0);
  const modules = unordered.toSorted((a, b) => importsOf(b) - importsOf(a));
  const knownIn = ({ instability }: ModuleCoupling): string[] =>
    instability.flatMap((value) => value?.toFixed(2) ?? []);
  return [
    html`<p class="muted">Instability of the most connected modules, over recent commits: from 0, where others only depend on one, to 1, where it only depends on others.</p>`,
    bars(
      modules.slice(0, MOST_BARS).map((one) => ({
        label: one.module === '.' ? 'the root folder' : one.module,
        cells: [[sparkline(one.instability), `${knownIn(one)[0]} → ${knownIn(one).at(-1)}`]],
      })),
    ),
    cutNote(MOST_BARS, modules.length),
    tableBehind(
      'Coupling',
      ['Module', 'Imports', 'Imported', 'Instability, oldest first'],
      modules.map((one) => [one.module, one.outgoing.at(-1), one.incoming.at(-1), knownIn(one).join(', ')]),
    ),
  ];
}
