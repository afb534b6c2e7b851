// Which files are made from which.

import type { Files } from '../../../core/check.ts';
import { nameOf, parentOf, stemOf } from '../../../core/paths.ts';
import { locate } from '../../../core/snapshot/locate.ts';
import { isMarkdown } from '../../../documents/document.ts';
import { harnessOf } from '../../../documents/harness.ts';
import { isForeign } from '../../../documents/provenance.ts';
import { Reader } from '../../../documents/reader.ts';
import { HARNESS_FILES } from '../../../formats/harness-md/harness.ts';
import { ruleNamed } from '../../../formats/harness-md/rules.ts';

export interface Derivation {
  made: string;
  sources: string[];
  /** The titles of the sections of `HARNESS.md` that it does not repeat. It then repeats no GC rule either. */
  omits?: RegExp;
}

/** One kind of derived file. */
export interface Lineage {
  /** The reason to skip a project that has none. */
  nothing: string;
  remedy: string;
  /** Its files list the constraints of `HARNESS.md`. */
  listsConstraints?: boolean;
  derivationsIn(files: Files): Promise<Derivation[]>;
}

const CONVENTION_FILE = /^(?:\.(?:cursor|windsurf)\/rules\/.+\.mdc?|\.github\/copilot-instructions\.md)$/;
const OBJECTIONS = 'docs/superpowers/objections';
const SPECS = 'docs/superpowers/specs';

export const ONBOARDING: Lineage = {
  nothing: 'no ONBOARDING.md that is made from the harness',
  remedy: 'write it again from its sources',
  async derivationsIn(files) {
    const reader = new Reader(files);
    const made = files.snapshot.paths.children('').find((path) => path.toLowerCase() === 'onboarding.md');
    if (made === undefined) return [];
    const rule = ruleNamed(await harnessOf(files, reader), 'Onboarding document staleness');
    // Many projects write this page by hand, and then it has no source.
    const said = rule?.text ?? (await reader.text(made))?.text.match(/(?:generated|made|synced) from[^>]{0,300}/i)?.[0];
    const exists = (path: string): boolean => locate(files.snapshot, path)?.kind === 'file';
    const harness = HARNESS_FILES.find(exists);
    const usual = [harness ?? [], 'AGENTS.md', 'REFLECTION_LOG.md'].flat().filter(exists);
    const named = usual.filter((path) => said?.includes(nameOf(path)));
    const sources = named.length > 0 ? named : rule || harness ? usual : [];
    return sources.length > 0 ? [{ made, sources }] : [];
  },
};

export const CONVENTION_FILES: Lineage = {
  nothing: 'no rules for Cursor, Copilot or Windsurf that repeat HARNESS.md',
  remedy: 'bring it in line',
  listsConstraints: true,
  async derivationsIn(files) {
    const reader = new Reader(files);
    const harness = await harnessOf(files, reader);
    if (!harness) return [];
    const copies = files.snapshot.paths.files.filter((path) => CONVENTION_FILE.test(path)).sort();
    const texts = await Promise.all(copies.map((path) => reader.text(path)));
    const own = copies.filter((_, at) => /(?:from|of|by)\W{1,4}(?:[\w./]*\/)?HARNESS\.md/.test(texts[at]?.text ?? ''));
    // Where some files name their source, the others are written by hand.
    const made = own.length === 0 && ruleNamed(harness, 'Convention file sync') ? copies : own;
    return made.map((path) => ({ made: path, sources: [harness.file.path], omits: omissionsOf(path, made) }));
  },
};

/** A host may get one file for the conventions and one for the constraints. */
function omissionsOf(path: string, all: string[]): RegExp {
  const isSplit = ['constraints', 'conventions'].every((stem) =>
    all.some((one) => parentOf(one) === parentOf(path) && stemOf(one) === stem),
  );
  const other = isSplit ? { constraints: '|context|conventions', conventions: '|constraints' }[stemOf(path)] : '';
  return new RegExp(`^(?:observability|affordances|read[- ]side${other ?? ''})`);
}

export const PROMPTS: Lineage = {
  nothing: 'no command that has a prompt of the same name in .github/prompts',
  remedy: 'carry the change over',
  async derivationsIn({ snapshot }) {
    return snapshot.paths.children('.github/prompts').flatMap((prompt) => {
      const name = /([^/]+)\.prompt\.md$/.exec(prompt)?.[1];
      const commands = name
        ? snapshot.paths
            .endingWith(`commands/${name}.md`)
            .filter((path) => !isForeign(path) && !path.startsWith('docs/'))
        : [];
      // Either may be edited first.
      return commands.length > 0
        ? [{ made: prompt, sources: commands }, ...commands.map((made) => ({ made, sources: [prompt] }))]
        : [];
    });
  },
};

export const OBJECTION_RECORDS: Lineage = {
  nothing: `no spec in ${SPECS} that has a record in ${OBJECTIONS}`,
  remedy: 'review the spec again',
  async derivationsIn({ snapshot }) {
    return snapshot.paths
      .children(SPECS)
      .filter(isMarkdown)
      .map((spec) => ({ made: `${OBJECTIONS}/${stemOf(spec).replace(/^\d{4}-\d\d-\d\d-/, '')}.md`, sources: [spec] }))
      .filter(({ made }) => snapshot.paths.hasFile(made));
  },
};
