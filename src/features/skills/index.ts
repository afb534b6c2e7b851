export const loadTrial = () => import('./trial.ts');
export const loadPersonal = () => import('./personal.ts');
