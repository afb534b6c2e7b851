import { amount, listed } from '../../core/text/phrases.ts';
import { unlistedPhrases } from '../selection.ts';
import { findingsBody } from './findings.ts';
import { firstSteps } from './first-steps.ts';
import type { Health } from './health.ts';
import { couplingChart, hotspotsChart, reviewedChart, rulesTable, skillsChart } from './health-charts.ts';
import { type Chapter, page, sectionBody } from './layout.ts';
import { html } from './markup.ts';
import { startCostBody } from './start-cost.ts';
import { tilesOf } from './tiles.ts';
import { pointsOf, trendBody } from './trend.ts';

/** One file that needs no network, and no script but to filter. */
export async function renderHealth(health: Health): Promise<string> {
  const { name, commit, isOfCommit, report, unselected, ignoredFiles, fixed, commands } = health;
  const { reviewed, rules, skills, hotspots, coupling } = health;
  const chapters: (Chapter | undefined)[] = [
    { id: 'first', label: 'First', title: 'What to do first', body: firstSteps(health) },
    { id: 'findings', label: 'Findings', title: 'Findings', body: await findingsBody(health) },
    { id: 'decay', label: 'Trend', title: 'Findings over time', body: trendBody(health) },
    { id: 'loads', label: 'Start-up', title: 'What every start costs', body: startCostBody(health) },
    {
      id: 'reviewed',
      label: 'Reviewed',
      title: 'How much is reviewed',
      body: sectionBody(reviewed, (files) => reviewedChart(files, commands.review)),
    },
    rules && { id: 'rules', label: 'Rules', title: 'Rules', body: sectionBody(rules, rulesTable) },
    { id: 'skills', label: 'Skills', title: 'Skills: use against cost', body: sectionBody(skills, skillsChart) },
    { id: 'hotspots', label: 'Hotspots', title: 'Hotspots', body: sectionBody(hotspots, hotspotsChart) },
    { id: 'coupling', label: 'Coupling', title: 'Coupling', body: sectionBody(coupling, couplingChart) },
  ];
  return page({
    title: name,
    subtitle: html`${pointsOf(health).at(-1)?.day} · ${amount(report.filesChecked, 'file')} and ${amount(report.referencesChecked, 'reference')} checked${commit && html` · ${isOfCommit ? 'at' : 'last'} commit <code>${commit.id.slice(0, 7)}</code>`}`,
    tiles: tilesOf(health),
    leftOut: [
      ...unselected,
      ...(fixed > 0 ? [`${amount(fixed, 'finding')} that this run fixed`] : []),
      ...(ignoredFiles.length > 0 ? [`${listed(ignoredFiles)} (ignored in harness-gc.json)`] : []),
      ...unlistedPhrases([report]),
    ],
    chapters: chapters.filter((chapter) => chapter !== undefined),
  });
}
