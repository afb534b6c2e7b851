import type { CheckContext } from '../core/check.ts';
import { addTo, unique } from '../core/collections.ts';
import { memo } from '../core/memo.ts';
import { extensionOf, nameOf, parentOf } from '../core/paths.ts';
import { literal } from '../core/text/pattern.ts';
import type { TextFile } from '../core/text/text-file.ts';
import { Reader } from './reader.ts';

/** Where projects keep what runs things: at the top, in a tool's own folder, in scripts, and in configuration. */
const MAY_CALL =
  /^[^/]*$|^\.|(?:^|\/)(?:scripts?|ci|bin|tools)\/|\/(?:[^./]+|package\.json|Dockerfile[^/]*)$|\.(?:ya?ml|toml|ini|cfg|mk|just|\w*sh|ps1|bat|cmd|gradle|groovy|kts)$/i;
/** These name a path without running it: prose, logs, locks, git's own lists, permissions, and the skills themselves. */
const ONLY_NAMES =
  /\.(?:mdx?|mdc|rst|txt|jsonl|log|lock)$|(?:-lock\.\w+|ignore|\.gitattributes|CODEOWNERS|\/settings(?:\.local)?\.json|harness-gc\.json)$|(?:^|\/)(?:skills(?:-archive)?|\.twining|\.harness-gc)\//i;
const CALLER = new RegExp(`^(?!.*(?:${ONLY_NAMES.source})).*(?:${MAY_CALL.source})`, 'is');

const possibleCallers = memo(async (context: CheckContext): Promise<TextFile[]> => {
  const files: TextFile[] = [];
  for (const path of context.snapshot.paths.matching(CALLER)) {
    // A program may be no text at all, which is no fault.
    const file = await new Reader(context).text(path);
    if (file) files.push(file);
  }
  return files;
});

/** The places where CI, a task or a script names a file, or a glob in its folder. */
export async function callersOfFile(context: CheckContext, path: string): Promise<string[]> {
  const pattern = new RegExp(
    String.raw`\b${literal(nameOf(parentOf(path)))}[\\/]+(?:${literal(nameOf(path))}|(?:\*|\$[^\s/]+|\$\{\{.*?\}\})\.${literal(extensionOf(path))})`,
  );
  return (await possibleCallers(context)).flatMap((file) => {
    const at = file.text.search(pattern);
    return at === -1 ? [] : file.where(at);
  });
}

/** The files of CI, tasks and scripts that have this text. */
export async function placesNaming(context: CheckContext, text: string): Promise<string[]> {
  return (await possibleCallers(context)).filter((file) => file.text.includes(text)).map(({ path }) => path);
}

/** By a skill's name, the places where CI, a task or a script has a path into its folder. */
export async function callersOf(context: CheckContext, skills: { name: string }[]): Promise<Map<string, string[]>> {
  const callers = new Map<string, string[]>();
  if (skills.length === 0) return callers;
  const names = unique(skills.map(({ name }) => literal(name)));
  // A task may share its name with a skill, so only a path counts.
  const pattern = new RegExp(String.raw`\bskills[\\/]+(${names.join('|')})(?![\w-]|\.\w)`, 'g');
  for (const file of await possibleCallers(context)) {
    for (const { 1: name = '', index } of file.text.matchAll(pattern)) addTo(callers, name, file.where(index));
  }
  return callers;
}
