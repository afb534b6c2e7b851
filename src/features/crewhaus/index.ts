export { expiredSession } from './checks/expired-session.ts';
export { ANCHOR, describeBreak, verdictOf } from './format/audit.ts';
export type { Item } from './knowledge/exchange.ts';
export { findHarnesses } from './knowledge/find-harnesses.ts';
export { planSync, SYNC_TRIES, type Sync, type Synced } from './knowledge/knowledge.ts';
export { sharedStoreOf } from './knowledge/shared-store.ts';
export { AuditLog } from './retention/attest.ts';
export { planExport } from './retention/export.ts';
export { harnessAround, noHarness, openLocation } from './retention/harness.ts';
export { planSweep, type Sweep } from './retention/sweep.ts';
export { FATES, idsOf } from './retention/verdict.ts';
export { planRestore } from './retire/restore.ts';
export { type Course, planRetirement } from './retire/retire.ts';
export type { RetireOptions } from './retire/subject.ts';

export const loadAttestation = () => import('./retention/attest.ts');
export const loadSweep = () => import('./retention/sweep.ts');
