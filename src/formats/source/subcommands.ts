/** A subcommand as a command-line library declares it. */
export interface Subcommand {
  name: string;
  /** The variable that it is added to, which is often named for the group: `project_app`. */
  receiver: string;
}

const NAME = String.raw`([a-z][\w:-]*)`;
/** Click, Typer, argparse, Commander, yargs and cac. */
const ADDED = new RegExp(
  String.raw`(?:\b(\w+)\s*)?\.(?:command|group|add_parser)\(\s*(?:name\s*=\s*)?["'\x60]${NAME}`,
  'g',
);
const DECORATED =
  /@(\w+)\.(?:command|group)(?:\((?!\s*(?:name\s*=\s*)?["'])[^\n]*)?\n(?:[^\n]*\n){0,12}?\s*(?:async )?def (\w+)/g;
/** Commander, Cobra and clap's builder. */
const STANDALONE = new RegExp(
  String.raw`(?:new Command\(|\bUse:\s*|Command::new\((?=[^)]*\)\s*\.about))["']${NAME}`,
  'g',
);
const CLAP_ENUM = /#\[derive\([^)]*Subcommand[^)]*\)\][^{]*\{([\s\S]*?)\n\}/g;
/** A dispatch by hand, in a shell script or a `switch`. */
const CASE = new RegExp(
  String.raw`^[ \t]*(?:case\s+["']${NAME}["']\s*[:,]|${NAME}(?:\s*\|\s*[\w-]+)*\)(?:\s|$))`,
  'gm',
);

export function subcommandsIn(text: string): Subcommand[] {
  const all = (pattern: RegExp, hint: string): RegExpExecArray[] =>
    text.includes(hint) ? [...text.matchAll(pattern)] : [];
  const variants = all(CLAP_ENUM, 'Subcommand').flatMap(
    ({ 1: body = '' }) => body.match(/(?<=^(?: {4}|\t))[A-Z]\w*/gm) ?? [],
  );
  return [
    ...[...text.matchAll(ADDED)].map(({ 1: receiver = '', 2: name = '' }) => ({ name, receiver })),
    ...all(DECORATED, '@').map(({ 1: receiver = '', 2: name = '' }) => ({ name: name.replaceAll('_', '-'), receiver })),
    ...[...text.matchAll(STANDALONE)].map(({ 1: name = '' }) => ({ name, receiver: '' })),
    ...variants.map((variant) => ({ name: variant.replace(/(?<=.)[A-Z]/g, '-$&').toLowerCase(), receiver: '' })),
    ...(/argv|Args|\$1|\$\{1/.test(text) ? all(CASE, 'case ') : []).map(({ 1: quoted, 2: bare = '' }) => ({
      name: quoted ?? bare,
      receiver: '',
    })),
  ];
}
