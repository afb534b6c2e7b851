import { source } from './project.ts';

export const files = (...paths: string[]) => Object.fromEntries(paths.map((path) => [path, source(path)]));
export const SKILL = '.claude/skills/setup/SKILL.md';
export const fence = (language: string, ...lines: string[]) => [`\`\`\`${language}`, ...lines, '```', ''].join('\n');
export const tree = (...names: string[]) => fence('', 'shop/', ...names.map((name) => `├── ${name}`));
