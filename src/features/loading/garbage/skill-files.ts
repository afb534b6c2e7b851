import { textsOf } from '../../../claims/symbols/presence.ts';
import type { CheckContext } from '../../../core/check.ts';
import { filterAsync } from '../../../core/collections.ts';
import type { Observation } from '../../../core/finding.ts';
import { foldersUpFrom, isInside, nameOf, parentOf, stemOf } from '../../../core/paths.ts';
import { literal } from '../../../core/text/pattern.ts';
import type { Document } from '../../../documents/document.ts';
import { wholeFile } from '../../../documents/edit.ts';
import { Reader } from '../../../documents/reader.ts';
import { isGeneratedToEnd } from '../../../formats/markdown/generated.ts';

/** Files that people, hosts and tools find by their names. */
const FOUND_BY_NAME =
  /(?:^|\/)(?:\.|(?:readme|licen[cs]e|notice|changelog|contributing|authors|agents|claude|gemini|skill|makefile|dockerfile|package|requirements|pyproject|tsconfig|metadata|manifest|_meta|version|__\w+__)(?:[-._][^/]*)?$|(?:agents|commands|tests?|__tests__|evals?|evaluations?|fixtures)\/|test_[^/]*$)|[._](?:test|spec|config)\.\w+$|\.(?:lock|mod|sum|\w+proj|meta|d\.ts)$/i;
/** A compiler takes in a whole folder of these. */
const COMPILED = /\.(?:go|java|kt|cs|swift|rs|c|cc|cpp|h|tf)$/;
const MAY_NAME_FILES =
  /\.(?!png|jpe?g|gif|webp|svg|ico|pdf|[ot]tf|woff2?|zip|gz|mp[34]|xsd|csv|docx|xlsx|pptx)\w+$|\/[^./]+$/i;

/** The files of a skill that neither it nor the rest of the project leads to, so that no agent ever opens them. */
export async function unmentionedFiles(context: CheckContext, skill: Document): Promise<Observation[]> {
  const { snapshot } = context;
  const folder = parentOf(skill.path);
  const files = snapshot.paths.filesUnder(folder);
  // A skill at the top of a project, or around other skills, has files that are not its own.
  const isOwnFolder = /(?:^|\/)skills?\//.test(skill.path) && !/(?:^|\/)skills?$/.test(folder);
  if (!isOwnFolder || files.some((path) => path !== skill.path && nameOf(path) === 'SKILL.md')) return [];
  if (isGeneratedToEnd(skill.markdown.file)) return [];

  const inner = (path: string): string => path.slice(folder.length + 1);
  let left = files.filter(
    (path) => !FOUND_BY_NAME.test(inner(path)) && !COMPILED.test(path) && snapshot.entry(path)?.kind === 'file',
  );
  for (const path of [skill.path, ...files.filter((one) => one !== skill.path && MAY_NAME_FILES.test(one))]) {
    if (left.length === 0) return [];
    const text = (await new Reader(context).text(path))?.text ?? '';
    left = left.filter((one) => one === path || !leadsTo(text, inner(one)));
  }
  const unnamed = await filterAsync(left, async (path) => !(await isNamedOutside(context, folder, path)));
  return unnamed.map((path) => ({
    severity: 'info',
    ...wholeFile(path),
    message: `nothing leads an agent to this file of the skill ${nameOf(folder)}`,
    evidence: [
      { text: 'no file of the skill names it or its folder' },
      { text: `if agents are to use it, say when in ${skill.path}. If nobody needs it, remove it` },
    ],
  }));
}

/** By its name, by its name as a module or a topic, or by a folder or a pattern that holds it. */
function leadsTo(text: string, path: string): boolean {
  const [name, stem] = [nameOf(path), literal(stemOf(path))];
  if (text.includes(name) || text.includes(encodeURI(name))) return true;
  const asName = /[-_\d]/.test(stem)
    ? String.raw`(?<![\w-])${stem}(?![\w-])`
    : `(?:["'\`/[]|import |from \\.?)${stem}\\b`;
  const folders = foldersUpFrom(parentOf(path))
    .filter(Boolean)
    .map(nameOf)
    .map(literal)
    .map(
      (one) =>
        String.raw`\b${one}/(?![\w.-]+(?:/|\.\w))|/${one}(?![\w/.-])|["'\`]${one}["'\`]|\b${one}\W{0,3} (?:folder|dir)`,
    );
  const ending = literal(name.slice(stemOf(path).length));
  const patterns = ending && parentOf(path) === '' ? [String.raw`(?<![\w/])(?:\*|[<{][\w-]+[>}])${ending}\b`] : [];
  return new RegExp([asName, ...folders, ...patterns].join('|'), 'i').test(text);
}

/** Another skill that has the name means its own file, unless it gives the way here. */
async function isNamedOutside(context: CheckContext, folder: string, path: string): Promise<boolean> {
  const skillName = nameOf(folder);
  const found = await textsOf(context).find(
    nameOf(path),
    (one) => !isInside(one.path, folder) && (!/(?:^|\/)skills?\//.test(one.path) || one.before.includes(skillName)),
  );
  return found !== undefined;
}
