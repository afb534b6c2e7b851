import { lazy } from '../../core/memo.ts';
import { nameOf, parentOf } from '../../core/paths.ts';
import { Manifest } from './manifest.ts';
import { cargo } from './readers/cargo.ts';
import { cmake } from './readers/cmake.ts';
import { composer } from './readers/composer.ts';
import { docker } from './readers/docker.ts';
import { dotnet } from './readers/dotnet.ts';
import { go } from './readers/go.ts';
import { gradle } from './readers/gradle.ts';
import { maven } from './readers/maven.ts';
import { mix } from './readers/mix.ts';
import { npm } from './readers/npm.ts';
import { pubspec } from './readers/pubspec.ts';
import { python } from './readers/python.ts';
import { ruby } from './readers/ruby.ts';
import { submodules } from './readers/submodules.ts';
import { swift } from './readers/swift.ts';
import { terraform } from './readers/terraform.ts';
import { toolchainFiles } from './readers/toolchain-files.ts';
import { versionFiles } from './readers/version-files.ts';
import { zig } from './readers/zig.ts';

const READERS = [
  cargo,
  cmake,
  composer,
  docker,
  dotnet,
  go,
  gradle,
  maven,
  mix,
  npm,
  pubspec,
  python,
  ruby,
  submodules,
  swift,
  terraform,
  toolchainFiles,
  versionFiles,
  zig,
];

const wholeNames = lazy(() => READERS.map(({ files }) => new RegExp(`^(?:${files.source})$`)));
export const manifestNames = lazy(() => new RegExp(`^(?:${READERS.map(({ files }) => files.source).join('|')})$`));

export function isManifest(path: string): boolean {
  return manifestNames().test(nameOf(path));
}

export function readManifest({ path, text }: { path: string; text: string }): Manifest {
  const [manifest, name] = [new Manifest(), nameOf(path)];
  READERS[wholeNames().findIndex((names) => names.test(name))]?.read(text, manifest, name);
  return manifest;
}

/** Where a project keeps a manifest that is not at its top. */
const INNER_PLACE =
  /(?:^|\/)(?:\.[a-z]+-plugin\/[^/]+|gradle\/(?:wrapper\/)?[^/]+|lib\/.+\/version\.rb|(?:src\/)?[^/]+\/[^/]+\.py)$/;

/** The folder of the project that a manifest speaks for. */
export function projectOf(path: string): string {
  return INNER_PLACE.test(path) ? path.replace(INNER_PLACE, '') : parentOf(path);
}
