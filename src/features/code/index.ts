export { CODE_CHECKS } from './checks/on-request.ts';
export { directDependencies } from './dependencies/direct.ts';
export { milestonesOf } from './fitness/milestones.ts';
export { languageOf } from './format/module.ts';
export { isWritten, readEach, sourcesOf } from './graph/sources.ts';
export { projectToolsOf } from './project-tools/detect.ts';
export { withNamedScripts } from './project-tools/named-scripts.ts';

export const loadNetwork = () => import('./registries/network.ts');
