export { lossNotes } from './backlog.ts';
export { catalogueOf, type Item } from './catalogue.ts';
export { dormantSkill } from './checks/dormant-skill.ts';
export { LoggedUser } from './logged-user.ts';
export { mutePlan, unmutePlan } from './mute.ts';
export { ThisUser } from './personal.ts';
export { archivePlan, archiveSummary, forgiveArchived, listPlan, restorePlan, startAnew } from './plans.ts';
export { takeInCounts } from './record-scan.ts';
export { findSkill, named, openSkillReport, type SkillReport, type SkillReportOptions } from './skill-report.ts';
export { exportOf } from './team.ts';
export { mayBeHeldUnseen } from './usage/elsewhere.ts';
export { type Facts, type SkillFacts, type Terms, watchedIn } from './usage/facts.ts';
export { gatherFacts } from './usage/gather.ts';
export { type ArchivedSkill, archivedSkills } from './usage/inventory.ts';
export { isArchivable, isShared, type Judged, judgeSkills, shouldGo } from './usage/judge-skills.ts';
export { indexLines } from './usage/skill-index.ts';

export const loadSkillReport = () => import('./skill-report.ts');
export const loadPersonal = () => import('./personal.ts');
