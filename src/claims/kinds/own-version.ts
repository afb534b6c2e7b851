import type { CheckContext } from '../../core/check.ts';
import { groupBy } from '../../core/collections.ts';
import { memo } from '../../core/memo.ts';
import { foldersUpFrom, nameOf } from '../../core/paths.ts';
import { decode } from '../../core/text/encoding.ts';
import type { Document } from '../../documents/document.ts';
import { CHANGE, CURRENT_LABEL, POINT_IN_TIME } from '../../documents/word-lists.ts';
import { keyOf } from '../../formats/manifests/product-names.ts';
import { compareVersions, parseVersion } from '../../formats/manifests/ranges.ts';
import type { Block } from '../../formats/markdown/markdown.ts';
import { writtenIn } from '../engine/authorship.ts';
import type { Claim, ClaimKind } from '../engine/claim.ts';
import { before, type World } from '../engine/world.ts';
import { type Found, manifestIn, manifestsByProject, sourcesByKey } from '../versions/manifests.ts';

/** The project's own version. The span has the `v` before the number too. */
interface OwnVersion extends Claim {
  number: string;
  /** Its line, up to the number and after it. */
  left: string;
  right: string;
  /** It follows the project's name or a label, and so is given as the present one. */
  isLabelled: boolean;
  manifests: Found[];
}

const NUMBER =
  /(?<![\w.^~<>=/@-])v?(\d{1,4}\.\d{1,4}(?:\.\d{1,4})?(?:-(?:alpha|beta|rc|pre)[.\d]*\b(?<!\.)|(?:a|b|rc)\d+)?)(?![\w+%/-]|\.\w)/g;
/** Marks that open a line, or set words off. */
const MARKS = /^(?:\s*(?:<!--|[-+>#|]|\d+\.))+|[*_`]|\p{Extended_Pictographic}|\uFE0F/gu;
const LABEL = /^(?:[\p{L}:-]+ ){0,2}[\p{L}:-]+ ?[:：|] ?v?$/u;
/** A file that the build names for the project, as `quern-2.3.0.jar`. */
const BUILT_FILE = /-v?(\d+\.\d+\.\d+)(?:-[a-z][\w-]*)?\.[a-z]{2}/g;
const REACH = 200;

export const ownVersion: ClaimKind<OwnVersion> = {
  async extract(document, context) {
    const { markdown, kind, standing } = document;
    // A skill or a command has a version of its own.
    if (standing.is !== 'own' || !['instructions', 'import', 'rule', 'other'].includes(kind)) return [];
    const manifests = await versionedOver(document, context);
    if (manifests.length === 0) return [];
    const { own: packages } = await sourcesByKey(context);
    const { file, blocks } = markdown;
    const title = blocks.find(({ level }) => level === 1);
    const names = [
      ...manifests.map(({ manifest }) => nameOf(manifest.name ?? '')),
      title ? plain(file.slice(title)) : '',
    ];

    const claims = blocks.flatMap((block) => {
      if (block.kind === 'front-matter') return [];
      const built = builtFilesIn(document, block, manifests);
      if (block.kind === 'code') return built;
      const stated = [...file.slice(block).matchAll(NUMBER)].flatMap(({ 0: whole, 1: number = '', index }) => {
        const end = block.start + index + whole.length;
        const start = end - number.length;
        const line = file.lineAround(start);
        if (start - line.start > REACH || (parseVersion(number).length < 3 && whole === number)) return [];
        const [left, right] = [
          file.text.slice(line.start, start),
          file.text.slice(end, Math.min(line.end, end + REACH)),
        ];
        const lead = plain(left);
        const subject = lead.replace(/(?: version)?[\s(:：|—–-]*v?$/i, '');
        const isNamed = subject !== '' && names.some((name) => keyOf(name) === keyOf(subject));
        // "Quern is a log grinder (v2.3.0)".
        const isAside = /\(v?$/.test(lead) && right.startsWith(')') && names.some((name) => opensWith(lead, name));
        if (POINT_IN_TIME.test(subject) || CHANGE.test(lead)) return [];
        if (!isNamed && packages.has(keyOf(subject.split(' ').at(-1) ?? ''))) return [];
        // "Quern 2.3.0 added sieves" tells of that release.
        const isOfRelease = /^[*`)]* \w+ed\b/.test(right);
        const isAlone = (LABEL.test(lead) || CURRENT_LABEL.test(lead)) && /^[*`]*\s*(?:$|-->|[(|,.;·—–-])/.test(right);
        return {
          start: end - whole.length,
          end,
          document,
          block,
          number,
          left,
          right,
          manifests,
          // A stamp in a comment may record which release wrote the text around it.
          isLabelled: block.kind !== 'comment' && ((isNamed && !isOfRelease) || isAlone || isAside),
        };
      });
      return [...stated, ...built];
    });
    // Lines that start alike and give different versions are a list of releases.
    return [...groupBy(claims, ({ left, block }) => (plain(left).length > 1 ? left : (block.group ?? left))).values()]
      .filter((alike) => alike.every(({ number }) => number === alike[0]?.number))
      .flat()
      .filter((claim) => !showsForm(claim, claims));
  },

  holds: ({ number, manifests }, world) => isVersionIn(world, manifests, number),

  async sources(claim, context) {
    const isCurrent = claim.isLabelled || (await revisionOf(claim)(context)) !== undefined;
    return { paths: isCurrent ? claim.manifests.map(({ path }) => path) : [] };
  },

  async describe(claim, broke, context) {
    const { number, manifests } = claim;
    const held = await Promise.all(manifests.map((one) => broke && isVersionIn(broke.before, [one], number)));
    const revision = await revisionOf(claim)(context);
    const source = manifests[held.indexOf(true)] ?? revision?.source;
    const text = source?.manifest.version;
    // A text may be ahead of the manifest, and a development version says nothing of the last release.
    if (!source || !text || /snapshot|dev/i.test(text) || compareVersions(parseVersion(number), parseVersion(text)) > 0)
      return undefined;
    const { path } = source;
    return {
      message: `this gives the project's version as ${number}, but ${path} has ${text}`,
      span: { start: claim.end - number.length, end: claim.end },
      verb: 'changed',
      evidence: [{ text: `write ${text}, or point to ${path} instead of repeating it` }],
      // If it never held, the rest of its line was not written for a release either. Nor was one for a beta.
      repair: {
        text,
        basis: broke && isPrerelease(text) === isPrerelease(number) ? 'likely' : 'guess',
        premises: [{ path, state: 'content' }],
      },
      withoutProof: revision ? 'warning' : undefined,
      isNeverError: true,
      doubt:
        !revision && /^(?:1\.0|0\.1)(?:\.0)?$/.test(number) && !isOfProject(claim)
          ? 'a document may have this version too'
          : undefined,
      ignoredCues: revision ? 'all' : ['made', 'optional'],
    };
  },
};

function builtFilesIn(document: Document, block: Block, manifests: Found[]): OwnVersion[] {
  const text = document.markdown.file.slice(block);
  return [...text.matchAll(BUILT_FILE)].flatMap(({ 0: whole, 1: number = '', index }) => {
    const [stem = ''] = /[\w-]*$/.exec(text.slice(Math.max(index - REACH, 0), index)) ?? [];
    const named = manifests.filter(({ manifest }) => keyOf(nameOf(manifest.name ?? '')) === keyOf(stem));
    if (stem === '' || named.length === 0) return [];
    const start = block.start + index + whole.indexOf(number);
    return {
      start,
      end: start + number.length,
      document,
      block,
      number,
      left: stem,
      right: '',
      manifests: named,
      isLabelled: true,
    };
  });
}

/** A list that has `2.4.0` and `2.4.0-rc.0` shows how versions are written. */
function showsForm({ block: { group }, number }: OwnVersion, all: OwnVersion[]): boolean {
  const releaseOf = (version: string): string => version.replace(/-?[a-z].*/i, '');
  const isOtherForm = (other: string): boolean => other !== number && releaseOf(other) === releaseOf(number);
  return group !== undefined && all.some((other) => other.block.group === group && isOtherForm(other.number));
}

function isPrerelease(version: string): boolean {
  return /\d-?[a-z]/i.test(version);
}

function plain(text: string): string {
  return text.replace(MARKS, '').trim();
}

/** The last sentence of a text starts with the name and "is". */
function opensWith(text: string, name: string): boolean {
  const subject = /(?:^|\. )([^.]{1,40}?) is [^.]*$/.exec(text)?.[1];
  return subject !== undefined && keyOf(subject) === keyOf(name);
}

/** More than "Version: 1.0.0", which may be the version of the page itself. */
function isOfProject({ left }: OwnVersion): boolean {
  return !/^version\W*v?$/i.test(plain(left));
}

/** The manifests that give a version, of the nearest project that has any. */
async function versionedOver({ homes: [home = ''] }: Document, context: CheckContext): Promise<Found[]> {
  const byProject = await manifestsByProject(context);
  const levels = foldersUpFrom(home).map((folder) => byProject.get(folder)?.filter(({ manifest }) => manifest.version));
  return levels.find((found) => found?.length) ?? [];
}

async function isVersionIn(world: World, manifests: Found[], number: string): Promise<boolean> {
  const found = await Promise.all(manifests.map(({ path }) => manifestIn(world, path)));
  return found.some((manifest) => manifest?.version !== undefined && isSame(number, manifest.version));
}

/** "1.2" and "1.2.0-beta" both stand for 1.2.0-beta.3. */
function isSame(stated: string, actual: string): boolean {
  const [a = '', b = ''] = [stated, actual].map((one) => one.replace(/^v|-/g, ''));
  return (
    (a.startsWith(b) || b.startsWith(a)) &&
    /^\d/.test(b) &&
    compareVersions(parseVersion(stated), parseVersion(actual)) === 0
  );
}

/**
 * The manifest that a line follows: the number took the place of another, which was the project's version too. That
 * shows, in any language, that the line tells of the present and not of a past release.
 */
const revisionOf = memo((claim: OwnVersion) =>
  memo(async (context: CheckContext): Promise<{ source: Found } | undefined> => {
    const { document, left, right, manifests } = claim;
    const { file } = document.markdown;
    const head = { start: file.lineAround(claim.start).start, end: claim.end };
    const change = await writtenIn(await context.history.past(), document, head);
    const bytes = await change?.readBefore(document.path);
    if (!change || !bytes) return undefined;
    // After a label, the words around the first number may change with it.
    const label = /^([^:\d]*\p{L}[^:\d]*:)\D*$/u.exec(left)?.[1];
    for (const line of (decode(bytes)?.text ?? '').split(/\r\n?|\n/)) {
      if (!line.startsWith(label ?? left) || file.text.includes(line)) continue;
      const match = [...line.matchAll(NUMBER)].find(({ index }) => label || index >= left.length - 1);
      const earlier = match?.[1];
      if (!earlier || (!label && !line.startsWith(right.slice(0, 12), match.index + match[0].length))) continue;
      const world = before(context, change, []);
      const held = await Promise.all(manifests.map((one) => isVersionIn(world, [one], earlier)));
      const source = manifests[held.indexOf(true)];
      if (source) return { source };
    }
    return undefined;
  }),
);
