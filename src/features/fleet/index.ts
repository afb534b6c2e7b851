export const loadFleetPage = () => import('./report/page.ts');
