export const loadTrial = () => import('./skill-report.ts');
export const loadPersonal = () => import('./personal.ts');
