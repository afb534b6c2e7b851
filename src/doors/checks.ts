import { incompleteList } from '../claims/checks/incomplete-list.ts';
import { staleCommand } from '../claims/checks/stale-command.ts';
import { staleLink } from '../claims/checks/stale-link.ts';
import { stalePath } from '../claims/checks/stale-path.ts';
import { staleSymbol } from '../claims/checks/stale-symbol.ts';
import { staleVersion } from '../claims/checks/stale-version.ts';
import { type Check, type ListedCheck, loadCheck } from '../core/check.ts';
import { CODE_CHECKS } from '../features/code/checks/on-request.ts';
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
import { contradictedMemory } from '../features/memory/checks/contradicted-memory.ts';
import { duplicateMemory } from '../features/memory/checks/duplicate-memory.ts';
import { memoryIndex } from '../features/memory/checks/memory-index.ts';
import { LEARNING_CHECKS } from '../features/memory/checks/on-request.ts';
import { promotedReflection } from '../features/memory/checks/promoted-reflection.ts';
import { invalidRule } from '../features/rules/checks/invalid-rule.ts';
import { SCHEDULE_CHECKS } from '../features/rules/checks/on-request.ts';
import { dormantSkill } from '../features/skills/checks/dormant-skill.ts';
import { STORE_CHECKS } from '../features/twining/checks/store.ts';

export const CHECKS: ListedCheck[] = [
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
  ...LEARNING_CHECKS,
  ...SCHEDULE_CHECKS,
  ...CODE_CHECKS,
];

/** Every check with its text, for the manual and `explain`. */
export function loadChecks(): Promise<Check[]> {
  return Promise.all(CHECKS.map(loadCheck));
}
