import { extensionOf } from '../../../core/paths.ts';

/** `javascript` includes TypeScript. */
export type Language = 'javascript' | 'python' | 'go';

/** A `type` import is gone at run time. A `lazy` one waits until a function runs. */
export type Timing = 'eager' | 'lazy' | 'type';

export interface Import {
  specifier: string;
  /** Where the specifier starts. */
  offset: number;
  timing: Timing;
  /** What it takes. `*` stands for the whole module. */
  names: string[];
  /** `export * from` hands on every name and uses none. */
  handsOn?: 'all' | 'some';
}

export interface Export {
  name: string;
  offset: number;
  isType: boolean;
}

/** What one source file says about its neighbours. */
export interface Module {
  imports: Import[];
  /** The names that it exports as types and nothing else. */
  types: ReadonlySet<string>;
  /** It can be started by itself. */
  isProgram: boolean;
  /** It loads modules whose names it computes. */
  loadsByName: boolean;
  /** How the relative paths that it computes start and end. */
  patterns?: { start: string; end: string }[];
  isGenerated: boolean;
  /** A Go file that lies in a package's folder and is no part of it. */
  isLeftOutOfBuild?: boolean;
}

export function languageOf(path: string): Language | undefined {
  const extension = extensionOf(path);
  if (/^(?:[cm]?[jt]s|[jt]sx|vue|svelte|astro)$/.test(extension)) return 'javascript';
  return extension === 'py' ? 'python' : extension === 'go' ? 'go' : undefined;
}

const NOTICE =
  /^\W*(?:.{0,80}(?:@generated|do not (?:edit|modify)|auto(?:matically)?[- ]?generated)|(?:this (?:file|code) (?:is|was|has been) |code )?generated (?:by|from|with|using))/im;
const LONGEST_WRITTEN_LINE = 5000;

export function isGeneratedCode(text: string): boolean {
  const comments = text.slice(0, 1500).match(/^[ \t]*(?:\/\/|\/?\*|#|--|<!--|""").*/gm) ?? [];
  const isMinified = text.length > LONGEST_WRITTEN_LINE && !text.slice(500, LONGEST_WRITTEN_LINE).includes('\n');
  return isMinified || NOTICE.test(comments.join('\n'));
}
