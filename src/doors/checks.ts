import { incompleteList } from '../claims/checks/incomplete-list.ts';
import { staleCommand } from '../claims/checks/stale-command.ts';
import { staleLink } from '../claims/checks/stale-link.ts';
import { stalePath } from '../claims/checks/stale-path.ts';
import { staleSymbol } from '../claims/checks/stale-symbol.ts';
import { staleVersion } from '../claims/checks/stale-version.ts';
import type { Check } from '../core/check.ts';
import { couplingTrend } from '../features/code/checks/coupling-trend.ts';
import { fanOut } from '../features/code/checks/fan-out.ts';
import { hotspot } from '../features/code/checks/hotspot.ts';
import { importCycle } from '../features/code/checks/import-cycle.ts';
import { laggingDependency } from '../features/code/checks/lagging-dependency.ts';
import { largeFile } from '../features/code/checks/large-file.ts';
import { layerViolation } from '../features/code/checks/layer-violation.ts';
import { namingDrift } from '../features/code/checks/naming-drift.ts';
import { orphanedFile } from '../features/code/checks/orphaned-file.ts';
import { styleDrift } from '../features/code/checks/style-drift.ts';
import { unusedExport } from '../features/code/checks/unused-export.ts';
import { vulnerableDependency } from '../features/code/checks/vulnerable-dependency.ts';
import { expiredSession } from '../features/crewhaus/checks/expired-session.ts';
import { brokenHook } from '../features/loading/checks/broken-hook.ts';
import { brokenImport } from '../features/loading/checks/broken-import.ts';
import { brokenMcpServer } from '../features/loading/checks/broken-mcp-server.ts';
import { contextBudget } from '../features/loading/checks/context-budget.ts';
import { deadGlob } from '../features/loading/checks/dead-glob.ts';
import { driftedCopy } from '../features/loading/checks/drifted-copy.ts';
import { hostGap } from '../features/loading/checks/host-gap.ts';
import { invalidSkill } from '../features/loading/checks/invalid-skill.ts';
import { leakedSecret } from '../features/loading/checks/leaked-secret.ts';
import { missingTool } from '../features/loading/checks/missing-tool.ts';
import { agedReflection } from '../features/memory/checks/aged-reflection.ts';
import { assessmentGap } from '../features/memory/checks/assessment-gap.ts';
import { contradictedMemory } from '../features/memory/checks/contradicted-memory.ts';
import { duplicateMemory } from '../features/memory/checks/duplicate-memory.ts';
import { memoryIndex } from '../features/memory/checks/memory-index.ts';
import { promotedReflection } from '../features/memory/checks/promoted-reflection.ts';
import { recurringSurprise } from '../features/memory/checks/recurring-surprise.ts';
import { invalidRule } from '../features/rules/checks/invalid-rule.ts';
import { oldSnapshot } from '../features/rules/checks/old-snapshot.ts';
import { outdatedDerivative } from '../features/rules/checks/outdated-derivative.ts';
import { overdue } from '../features/rules/checks/overdue.ts';
import { dormantSkill } from '../features/skills/checks/dormant-skill.ts';
import { STORE_CHECKS } from '../features/twining/checks/store.ts';

export const CHECKS: Check[] = [
  stalePath,
  staleCommand,
  staleLink,
  staleSymbol,
  staleVersion,
  incompleteList,
  brokenImport,
  brokenHook,
  brokenMcpServer,
  deadGlob,
  invalidSkill,
  missingTool,
  driftedCopy,
  hostGap,
  contextBudget,
  leakedSecret,
  invalidRule(() => CHECKS),
  promotedReflection,
  agedReflection,
  duplicateMemory,
  contradictedMemory,
  memoryIndex,
  dormantSkill,
  expiredSession,
  ...STORE_CHECKS,
  recurringSurprise,
  assessmentGap,
  overdue,
  oldSnapshot,
  outdatedDerivative,
  namingDrift,
  styleDrift,
  orphanedFile,
  unusedExport,
  vulnerableDependency,
  laggingDependency,
  layerViolation,
  importCycle,
  couplingTrend,
  fanOut,
  hotspot,
  largeFile,
];
