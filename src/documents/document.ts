import type { AgentFileKind } from '../formats/hosts/agent-files.ts';
import type { Markdown } from '../formats/markdown/markdown.ts';
import { movedFrom } from '../formats/markdown/moved.ts';

/** How far a document's references can be taken as claims about this project. */
export type Standing =
  /** Written for this project: every reference is judged. */
  | { is: 'own' }
  /** Only what history proves. */
  | { is: 'secondary' }
  /** Made to be used in other projects: only references into its own folder. */
  | { is: 'portable'; folder: string }
  /** An account of its time, such as a changelog: only its links. */
  | { is: 'record' };

export interface Document {
  /** The real file, behind any link. */
  path: string;
  /** Every path under which it is loaded, the real one first. */
  names: string[];
  /** An `import` is loaded with an agent file, or was moved out of one; a `reading` is a document that one points to. */
  kind: AgentFileKind | 'import' | 'reading' | 'memory' | 'other';
  /** The folders that it is about. */
  homes: string[];
  standing: Standing;
  markdown: Markdown;
  /** The files that were one text with it, before `trim` moved a part. */
  parts?: Markdown[];
  /** It is part of a skill that the project makes for others, even if a host finds this copy here. */
  isHandedOut?: boolean;
}

/** An instruction file, or text that `trim` has moved out of one. */
export function isInstructions({ kind, markdown }: Document): boolean {
  return kind === 'instructions' || movedFrom(markdown.file).length > 0;
}

/** Skills, commands and subagents are often copied in, with another project's paths and commands. */
export function isCopyable({ kind }: Document): boolean {
  return kind === 'skill' || kind === 'command' || kind === 'subagent';
}

/** One that is handed out or that no host loads here, so it runs in the projects of this one's users. A skill's pages go with it. */
export function isShipped(document: Document): boolean {
  if (document.isHandedOut) return true;
  return (isCopyable(document) || isPageOfSkill(document)) && !document.names.some((name) => /(?:^|\/)\./.test(name));
}

export function isMarkdown(path: string): boolean {
  return /\.(?:md|mdc|mdx|markdown)$/i.test(path);
}

export function isPageOfSkill({ kind, path }: Document): boolean {
  return kind === 'reading' && /(?:^|\/)skills\//.test(path);
}
