import type { Check, CheckContext, CheckOutcome, Problem } from '../../../core/check.ts';
import { groupBy, unique } from '../../../core/collections.ts';
import { UserError } from '../../../core/errors.ts';
import type { Observation } from '../../../core/finding.ts';
import type { Network, Releases } from '../../../core/network.ts';
import { isInside, parentOf } from '../../../core/paths.ts';
import { literal } from '../../../core/text/pattern.ts';
import { amount, listed } from '../../../core/text/phrases.ts';
import { placeOf, wholeFile } from '../../../documents/edit.ts';
import { Reader } from '../../../documents/reader.ts';
import { scopeTest } from '../../../documents/scope.ts';
import { placeText } from '../../../formats/data-places.ts';
import { type Dependency, directDependencies } from '../dependencies/direct.ts';
import { type Lag, lagOf } from '../dependencies/lag.ts';
import { npmrcFor } from '../dependencies/npmrc.ts';
import { networkOutcome } from '../dependencies/outcome.ts';
import { pythonSourceOf } from '../dependencies/python-sources.ts';

type Measured = Lag & { dependency: Dependency };

const NAMES_REGISTRIES = {
  npm: /(?:\.npmrc|\.yarnrc(?:\.yml)?|pnpm-workspace\.yaml|bunfig\.toml)$/,
  PyPI: /(?:uv|pyproject)\.toml$/,
};
const CHECK = 'lagging-dependency';

export const laggingDependency: Check = {
  id: 'lagging-dependency',
  category: 'dependency',
  summary: 'A direct dependency is major versions behind, or all together are too many years behind.',
  explanation: `Asks the configured npm registry and PyPI's JSON API. The version in use is the locked one, or else the newest that the range allows. A libyear is a year between the release in use and the latest one.

- **warning**: more than one major version behind (\`thresholds.majorsBehind\`), or over 20 libyears in all (\`thresholds.libyears\`).
- **info**: one major version behind.

A registry that stalls, refuses or lacks a package fails the check. There is no fix.`,
  needs: [],

  async find(context) {
    return networkOutcome(context, laggingDependencies);
  },
};

async function laggingDependencies(context: CheckContext, network: Network): Promise<CheckOutcome> {
  const { policy } = context;
  const isInScope = scopeTest(context);
  const reader = new Reader(context);
  const dependencies = (await directDependencies(context, reader)).filter(
    ({ file: { path }, written }) =>
      isInScope(path) && !policy.ignoresFile(path, CHECK) && !policy.ignoresSubject(written, path, CHECK),
  );
  const files = unique(dependencies.map(({ file }) => file.path));
  if (files.length === 0)
    return { observations: [], files, problems: reader.problems, skipped: 'no dependencies from npm or PyPI' };

  const asked = new Map<string, Promise<Releases>>();
  const failures: { dependency: Dependency; error: UserError }[] = [];
  const withheld: { name: string; why: string }[] = [];
  const unreleased: string[] = [];
  const answers = dependencies.map(async (dependency): Promise<Measured[]> => {
    const { ecosystem, name, file } = dependency;
    const source = await (ecosystem === 'npm'
      ? npmrcFor(reader, file.path)
      : pythonSourceOf(context, reader, dependency));
    // A file that could not be read may name a private registry. It is reported as a problem.
    if (
      reader.problems.some(
        (one) => NAMES_REGISTRIES[ecosystem].test(one.file) && isInside(file.path, parentOf(one.file)),
      )
    )
      return [];
    const key = JSON.stringify([name, source]);
    const releases =
      asked.get(key) ??
      (typeof source === 'string' ? network.npmReleasesOf(name, source) : network.pythonReleasesOf(name, source));
    asked.set(key, releases);
    try {
      const lag = lagOf(dependency, await releases);
      if (!lag) unreleased.push(`${name} ${dependency.range}`);
      return lag ? [{ ...lag, dependency }] : [];
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      if (error.code === 'registry-not-asked') withheld.push({ name, why: error.message });
      else failures.push({ dependency, error });
      return [];
    }
  });
  const measured = (await Promise.all(answers)).flat();
  // A version that several manifests ask for is behind once.
  const distinct = [
    ...new Map(
      measured.map((one) => [`${one.dependency.ecosystem} ${one.dependency.name}@${one.current}`, one]),
    ).values(),
  ];
  const libyears = Math.round(distinct.reduce((sum, one) => sum + (one.libyears ?? 0), 0) * 100) / 100;
  const undated = distinct.filter((one) => one.libyears === undefined).length;
  const behind = await Promise.all(
    measured.filter(({ majorsBehind }) => majorsBehind > 0).map((one) => describe(context, one)),
  );
  const [top = ''] = files.toSorted((a, b) => a.split('/').length - b.split('/').length);
  const gap = unreleased.length > 0 ? `no final release fits ${listed(unique(unreleased).sort())}` : undefined;
  const unasked = [...groupBy(withheld, ({ why }) => why)]
    .map(([why, same]) => `there is no answer for ${listed(unique(same.map(({ name }) => name)).sort())}, since ${why}`)
    .sort()
    .join('; ');
  const observations = [
    ...behind,
    ...(libyears > policy.thresholds.libyears ? [overBudget(context, top, libyears, distinct)] : []),
  ];
  const isSkipped = unasked !== '' && observations.length + failures.length === 0;
  return {
    skipped: isSkipped ? unasked : measured.length + failures.length === 0 ? gap : undefined,
    observations,
    files,
    problems: [...reader.problems, ...problemsOf(failures)],
    notes: [
      ...(undated > 0
        ? [
            `The registry gave no dates for ${amount(undated, 'dependency', 'dependencies')}, which the libyears leave out.`,
          ]
        : []),
      ...(unasked && !isSkipped ? [`Some lag was not measured: ${unasked}.`] : []),
      ...(gap && measured.length > 0 ? [`Some lag was not measured, since ${gap}.`] : []),
    ],
    result: {
      libyears,
      dependencies: measured.map(({ dependency: { ecosystem, name, file }, ...lag }) => ({
        ecosystem,
        name,
        file: file.path,
        ...lag,
      })),
    },
  };
}

async function describe(
  { policy }: CheckContext,
  { dependency, current, latest, majorsBehind, libyears }: Measured,
): Promise<Observation> {
  const { file, keys, written, name } = dependency;
  const start = keys.length === 0 ? file.text.search(new RegExp(`(?<=^\\s*)${literal(written)}(?![\\w.-])`, 'm')) : -1;
  // These follow the oldest Node that the project supports.
  const isHeld = name === '@types/node';
  return {
    severity: majorsBehind > policy.thresholds.majorsBehind && !isHeld ? 'warning' : 'info',
    ...placeOf(file, start >= 0 ? { start, end: start + written.length } : await placeText(file, keys, written)),
    message: `${name} ${current} is ${amount(majorsBehind, 'major version')} behind ${latest}`,
    evidence: libyears ? [{ text: `${libyears.toFixed(1)} years lie between the two releases` }] : [],
  };
}

function overBudget({ policy }: CheckContext, manifest: string, libyears: number, all: Measured[]): Observation {
  const oldest = all.filter((one) => one.libyears).sort((a, b) => (b.libyears ?? 0) - (a.libyears ?? 0));
  return {
    severity: 'warning',
    ...wholeFile(manifest),
    subject: 'libyears',
    message: `the dependencies are ${libyears.toFixed(1)} libyears behind, and the budget is ${policy.thresholds.libyears}`,
    evidence: [
      {
        text: `most of it from ${listed(oldest.map((one) => `${one.dependency.name} (${one.libyears?.toFixed(1)})`))}`,
      },
    ],
  };
}

function problemsOf(failures: { dependency: Dependency; error: UserError }[]): Problem[] {
  return [...groupBy(failures, ({ dependency }) => dependency.file.path)].sort().map(([file, own]) => {
    const causes = [...groupBy(own, ({ error }) => error.message)]
      .sort()
      .map(([message, same]) => `${listed(unique(same.map(({ dependency }) => dependency.name)).sort())}: ${message}`);
    return {
      file,
      message: `${file} was not checked in full. ${causes.join(' ')}`,
      hint: unique(own.map(({ error }) => error.hint))
        .sort()
        .join(' '),
    };
  });
}
