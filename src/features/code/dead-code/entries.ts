import type { Files } from '../../../core/check.ts';
import { memoByName } from '../../../core/memo.ts';
import { childOf, foldersUpFrom, parentOf } from '../../../core/paths.ts';
import { languageOf } from '../format/module.ts';
import type { Graph } from '../graph/graph.ts';
import { npmPackagesOf, placesOfTarget } from '../graph/npm-packages.ts';
import { fileFinder } from '../graph/resolve-javascript.ts';
import { isProduct } from '../graph/sources.ts';

const MANIFESTS = ['package.json', 'pyproject.toml', 'setup.py', 'go.mod', 'deno.json', 'requirements.txt'];

/** Folders whose files a person, a server or a tool picks up by their place. */
const BY_FOLDER =
  /(?:^|\/)(?:\.[^/]+|bin|scripts?|docs?|bench(?:marks?)?|demos?|playgrounds?|notebooks?|experiments?|evals?|skills|public|static|assets|migrations?|versions|seed(?:er)?s?|pages|routes|layouts|middlewares?|plugins|functions|templatetags|management|locales|trigger|convex|theme|@types|typings)\/|^(?:tools|api|server\/api|config)\//;
const BY_NAME: Record<string, RegExp> = {
  javascript:
    /\.d\.[cm]?ts$|[.-](?:config|setup|conf|worker|ios|android|native|web|browser|node|client|server)\.|(?:^|\/)(?:\.|\+)[^/]*$|(?:^|\/)app\/(?:.*\/)?(?:page|_?layout|route|loading|(?:global-)?error|(?:global-)?not-found|template|default|forbidden|unauthorized|sitemap|robots|manifest|[\w-]*(?:icon|image)\d?)\.\w+$|^(?:(?:src|source|lib|app)\/)?(?:index|main|app|cli|server|client|root|entry|router|start|worker|sw|service-worker|preload|renderer|background|extension|handler|middleware|proxy|instrumentation[\w-]*|mdx-components|setup\w*|polyfills|(?:gulp|grunt|knex|danger|plop)file|gatsby-\w+)\.\w+$/i,
  python:
    /(?:^|\/)(?:__\w+__|main|app|cli|setup|manage|[aw]sgi|conf|\w*settings|urls|admin|apps|models|tasks|signals|env|\w+file|\w+_hooks|sitecustomize|handler|lambda_function|hook-[\w.]+)\.py$|-[^/]*$|(?:^|\/)(?:settings\/[^/]*|\d[^/]*)$/,
  go: /(?:^|\/)doc\.go$/,
};
/** These take every file of a folder for a page or a component, with no import. */
const IMPORT_BY_THEMSELVES = [
  'nuxt',
  'expo-router',
  'unplugin-auto-import',
  'unplugin-vue-components',
  'ember-source',
  'nitropack',
  'wxt',
];

/** Whether something other than an import may load a file, or use what it exports. */
export async function entryTest(files: Files, graph: Graph): Promise<(path: string) => boolean> {
  const { paths } = files.snapshot;
  const packages = await npmPackagesOf(files);
  const places = packages.flatMap((one) =>
    [...one.mains, ...one.programs, ...[...one.exports].flatMap(([, targets]) => targets)].flatMap((target) =>
      placesOfTarget(one, target),
    ),
  );
  const named = new Set(places.map(fileFinder(paths)));
  const wildcards = places
    .filter((place) => place.includes('*') && !/\.(?:css|json|svg|png)$/.test(place))
    .map((place) => place.slice(0, place.indexOf('*')));
  const automatic = new Set(
    packages.filter(({ needs }) => IMPORT_BY_THEMSELVES.some((name) => needs.has(name))).map(({ folder }) => folder),
  );
  const homeOf = memoByName(
    (folder) => foldersUpFrom(folder).find((one) => MANIFESTS.some((name) => paths.hasFile(childOf(one, name)))) ?? '',
  );

  return (path) => {
    const language = languageOf(path) ?? '';
    const home = homeOf(parentOf(path));
    const inner = home === '' ? path : path.slice(home.length + 1);
    if (!isProduct(path) || graph.modules.get(path)?.isProgram || BY_NAME[language]?.test(inner)) return true;
    // Anyone may import a Go package that is not internal.
    if (language === 'go') return !/(?:^|\/)internal\//.test(path);
    if (BY_FOLDER.test(inner) || /(?:^|\/)(?:\.[^/]+|scripts|skills|docs)\//.test(path)) return true;
    return (
      language === 'javascript' &&
      (named.has(path) || automatic.has(home) || wildcards.some((start) => path.startsWith(start)))
    );
  };
}
