import type { CheckContext } from '../../../../core/check.ts';
import { sole } from '../../../../core/collections.ts';
import type { Observation } from '../../../../core/finding.ts';
import { childOf, isInside, joinPath, nameOf, parentOf } from '../../../../core/paths.ts';
import { literal } from '../../../../core/text/pattern.ts';
import { placeOf } from '../../../../documents/edit.ts';
import { missingScript, repointing } from '../../launch/script-fault.ts';
import { type Place, type Program, placesOf, type Remark } from './program.ts';
import type { Script } from './script.ts';

/** A file that a hook's script imports, sources or runs, and that is not there. */
export async function lostFile(
  context: CheckContext,
  event: string,
  { script: { file }, load, path }: Program['lost'][number],
): Promise<Observation | undefined> {
  const { gone } = await context.history.past();
  const { written, start, verb, mayBePackage } = load;
  const { paths } = context.snapshot;
  // A Python script may add any folder to its search path.
  const searches = mayBePackage && file.text.includes('sys.path');
  const tail = load.paths[0] ?? '';
  const nearby = searches ? gone.endingWith(tail).filter((one) => isInside(one, parentOf(parentOf(file.path)))) : [];
  const had =
    load.paths.map((one) => joinPath(parentOf(file.path), one)).find((one) => one && gone.hasFile(one)) ?? sole(nearby);
  // Only history tells a module from a package.
  const isElsewhere = searches && load.paths.slice(0, 2).some((one) => paths.endingWith(one).length > 0);
  if (mayBePackage && (had === undefined || isElsewhere)) return undefined;
  const isFromRoot = load.paths[0]?.startsWith('$') === true;
  const base = isFromRoot ? path.slice(0, -written.length).replace(/\/$/, '') : parentOf(file.path);
  const fault = await missingScript(context, { path: had ?? path, rest: written, base }, file.path);
  const span = { start, end: start + written.length };
  const isPath = !mayBePackage && nameOf(written) === nameOf(fault.script.path);
  // A module's path starts with a dot, or it is a package's.
  const { heir } = fault;
  const dotted = heir && verb === 'imports' ? { ...heir, written: heir.written.replace(/^(?!\.\.?\/)/, './') } : heir;
  return {
    severity: fault.severity,
    ...placeOf(file, span),
    message: `the ${event} hook ${verb === 'imports' ? 'dies at every run' : 'fails'}: it ${verb} ${fault.script.path}, which ${fault.state}`,
    evidence: fault.evidence,
    fix: isPath ? repointing({ ...fault, heir: dotted }, file, span) : undefined,
  };
}

/** A name that a script imports, and that stands nowhere in the file that it comes from. */
export function lostNames({ found }: Program): Remark[] {
  return found.flatMap(({ script, load, loaded }) => {
    // A package has its modules too, and these forms hand on names that they do not spell.
    const isOpen =
      /__init__\.py$/.test(loaded.file.path) ||
      /(?:import|export) \*|\.\.\.|__getattr__|globals\(\)|exports = (?!\{)|Object\.assign/.test(loaded.text);
    const name = load.names?.find((one) => !new RegExp(String.raw`\b${one}\b`).test(loaded.text));
    if (name === undefined || isOpen || script.text.includes('sys.path') || loaded.language !== script.language)
      return [];
    const start =
      script.language === 'python'
        ? script.text.indexOf(name, load.start + load.written.length)
        : script.text.lastIndexOf(name, load.start);
    const message = `fails: it imports ${name}, which ${loaded.file.path} does not have`;
    return {
      code: script,
      start,
      subject: name,
      severity: 'error',
      message,
      reason: 'the name stands nowhere in that file',
    };
  });
}

/** A plugin is installed by copying its own folder, under the name of its version. */
export function leftBehind({ snapshot }: CheckContext, { hookFile, started, found, line, own }: Program): Remark[] {
  const root = hookFile.isPlugin ? hookFile.origin.plugin : undefined;
  if (!root) return [];
  const fails = (place: Place, reason: string): Remark => ({
    ...place,
    severity: 'warning',
    message: `does not find ${place.subject} once the plugin is installed`,
    reason,
  });
  const outside = `only ${root} is copied`;
  // The target of a link is copied along.
  const leaves = (written: string, { file }: Script): boolean => written.includes('../') && !isInside(file.path, root);
  const byFolderName = placesOf(
    own.filter(({ language }) => language === 'python'),
    new RegExp(String.raw`^[ \t]*from (${literal(nameOf(root))}\.\w+)`, 'm'),
  ).filter(({ subject }) => {
    const path = childOf(root, subject.split('.')[1] ?? '');
    const isPackage = snapshot.paths.filesUnder(root).some((one) => one.includes(`/${nameOf(root)}/`, root.length));
    return !isPackage && (snapshot.paths.hasFolder(path) || snapshot.paths.hasFile(`${path}.py`));
  });
  return [
    ...started
      .filter(({ script, launch }) => launch.script?.includes('PLUGIN_ROOT') && leaves(launch.script, script))
      .map(({ script }) => fails({ code: line, start: 0, subject: nameOf(script.file.path) }, outside)),
    ...found
      .filter(
        ({ script, load, loaded }) =>
          isInside(script.file.path, root) &&
          !isInside(joinPath(parentOf(script.file.path), load.written) ?? '', root) &&
          leaves(load.written, loaded),
      )
      .map(({ script, load }) => fails({ code: script, start: load.start, subject: load.written }, outside)),
    ...byFolderName.slice(0, 1).map((place) => fails(place, `its folder is then no longer called ${nameOf(root)}`)),
  ];
}
