import type { Check } from '../core/check.ts';
import { namingDrift } from './convention/naming-drift.ts';
import { styleDrift } from './convention/style-drift.ts';
import { orphanedFile } from './dead-code/orphaned-file.ts';
import { unusedExport } from './dead-code/unused-export.ts';
import { laggingDependency } from './dependency/lagging-dependency.ts';
import { vulnerableDependency } from './dependency/vulnerable-dependency.ts';
import { staleCommand } from './documentation/stale-command.ts';
import { staleLink } from './documentation/stale-link.ts';
import { stalePath } from './documentation/stale-path.ts';
import { staleSymbol } from './documentation/stale-symbol.ts';
import { staleVersion } from './documentation/stale-version.ts';
import { couplingTrend } from './fitness/coupling-trend.ts';
import { fanOut } from './fitness/fan-out.ts';
import { hotspot } from './fitness/hotspot.ts';
import { importCycle } from './fitness/import-cycle.ts';
import { largeFile } from './fitness/large-file.ts';
import { layerViolation } from './fitness/layer-violation.ts';
import { brokenHook } from './harness/broken-hook.ts';
import { brokenImport } from './harness/broken-import.ts';
import { brokenMcpServer } from './harness/broken-mcp-server.ts';
import { contextBudget } from './harness/context-budget.ts';
import { deadGlob } from './harness/dead-glob.ts';
import { driftedCopy } from './harness/drifted-copy.ts';
import { hostGap } from './harness/host-gap.ts';
import { invalidRule } from './harness/invalid-rule.ts';
import { invalidSkill } from './harness/invalid-skill.ts';
import { leakedSecret } from './harness/leaked-secret.ts';
import { missingTool } from './harness/missing-tool.ts';
import { assessmentGap } from './learning/assessment-gap.ts';
import { recurringSurprise } from './learning/recurring-surprise.ts';
import { agedReflection } from './memory/aged-reflection.ts';
import { contradictedMemory } from './memory/contradicted-memory.ts';
import { dormantSkill } from './memory/dormant-skill.ts';
import { duplicateMemory } from './memory/duplicate-memory.ts';
import { expiredSession } from './memory/expired-session.ts';
import { memoryIndex } from './memory/memory-index.ts';
import { promotedReflection } from './memory/promoted-reflection.ts';
import { STORE_CHECKS } from './memory/store.ts';
import { oldSnapshot } from './schedule/old-snapshot.ts';
import { outdatedDerivative } from './schedule/outdated-derivative.ts';
import { overdue } from './schedule/overdue.ts';

export const CHECKS: Check[] = [
  stalePath,
  staleCommand,
  staleLink,
  staleSymbol,
  staleVersion,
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
