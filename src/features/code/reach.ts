// What the checks of dependencies can see of a project, for deciding which rules fit it.

import type { CheckContext } from '../../core/check.ts';
import { Reader } from '../../documents/reader.ts';
import { directDependencies } from './dependencies/direct.ts';
import { lockFilesOf, NPM_LOCK } from './dependencies/lock-files.ts';
import { languageOf } from './format/module.ts';
import { isMainPart, modulePathsOf } from './graph/coverage.ts';

const OF_NPM_OR_PYPI = /(?:\.yaml|\.toml|(?:yarn|bun|uv|poetry|pdm|Pipfile)\.lock)$/;

export interface DependencyReach {
  /** The project's own code has dependencies from npm or PyPI, whose releases are known. */
  hasReleases: boolean;
  /** The lock files that only osv-scanner reads. */
  scannerLocks: string[];
  /** Those among them of other ecosystems, such as Cargo. */
  otherLocks: string[];
}

export async function dependencyReachOf(context: CheckContext): Promise<DependencyReach> {
  const modules = modulePathsOf(context);
  const served = modules.filter((path) => languageOf(path) === 'javascript' || languageOf(path) === 'python');
  const scannerLocks = lockFilesOf(context).filter((path) => !NPM_LOCK.test(path));
  return {
    hasReleases: isMainPart(served, modules) && (await directDependencies(context, new Reader(context))).length > 0,
    scannerLocks,
    otherLocks: scannerLocks.filter((path) => !OF_NPM_OR_PYPI.test(path)),
  };
}
