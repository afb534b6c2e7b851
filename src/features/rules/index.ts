export const loadIssues = () => import('./github/file-issues.ts');
