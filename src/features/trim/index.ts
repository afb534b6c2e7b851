export const loadTrim = () => import('./on-request.ts');
export const loadSections = () => import('./outline/sections.ts');
export type { Trim, Trimmed } from './trim.ts';
