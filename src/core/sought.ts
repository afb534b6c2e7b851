// What work can tell a recording that it looked for, among the project's files and among their paths.

/** The files that a search covers. `documents/file-sets.ts` says which each has. */
export type FileSet =
  'code' | 'rest' | 'codeAndSettings' | 'sources' | 'texts' | 'definers' | 'homes' | 'pages' | 'allButPages';

/** What a search looked for in files of which it used nothing else. */
export type Sought = { among: FileSet } & Target;

type Target =
  /** The lines that have the text outside comments. A search that found one has seen no file whose path sorts later. */
  | { text: string; found?: { path: string; before: string; after: string } | undefined }
  /** Any file that has the text, or had it in a commit. By default only outside comments. */
  | { trace: string; inComments?: true }
  /** Whether a judged change removed or edited a line with the word. */
  | { lost: string }
  /** Any file that defines the function. */
  | { function: string }
  /** Whatever this expression matches outside comments, in any letter case. It is stored as it stands. */
  | { pattern: string }
  /** The subcommands that each file declares. */
  | { subcommands: true };

/** A question about the project's paths, by what is asked for. */
export type PathQuestion =
  /** What stands at a path. */
  | 'at'
  /** The paths with these last segments. */
  | 'ending'
  /** The paths directly in a folder. */
  | 'in'
  /** The files at any depth in a folder. */
  | 'under'
  /** The files with this `looseNameOf`. */
  | 'like'
  /** The paths of one folder that have it, as in `src/PARSER`. */
  | 'near'
  /** The paths of one folder whose names have one length, as in `src/9`. */
  | 'sized';
