export const loadIssues = () => import('./issues.ts');
