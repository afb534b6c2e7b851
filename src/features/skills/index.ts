export const loadSkillReport = () => import('./skill-report.ts');
export const loadPersonal = () => import('./personal.ts');
