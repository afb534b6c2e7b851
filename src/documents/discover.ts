import type { CheckContext, Problem } from '../core/check.ts';
import { groupBy, unique } from '../core/collections.ts';
import { UserError } from '../core/errors.ts';
import { memo } from '../core/memo.ts';
import { extensionOf, isInside, nameOf, parentOf } from '../core/paths.ts';
import { locate } from '../core/snapshot/locate.ts';
import { contentIdOf, readText } from '../core/text/text-file.ts';
import { parseMarkdown, partsOf } from '../formats/markdown/markdown.ts';
import { movedFrom } from '../formats/markdown/moved.ts';
import { type FoundAgentFile, findAgentFiles } from './agent-files.ts';
import { type Document, isMarkdown, type Standing } from './document.ts';
import { isHandedOut } from './handed-out.ts';
import { memoryFoldersOf } from './memory-folders.ts';
import { isMovedPage } from './moved-page.ts';
import { importedBy, readingsOf } from './pointers.ts';
import { isForeign, isRecord, readsAsRecord } from './provenance.ts';
import { Reader } from './reader.ts';
import { scopeTest } from './scope.ts';
import { standingOf, standingOfPage } from './standing.ts';

export interface Discovery {
  /** Every agent file that is the project's own, in scope or not, once for each of its names. */
  agentFiles: FoundAgentFile[];
  /** With those that came from elsewhere, which hosts load all the same. */
  allAgentFiles: FoundAgentFile[];
  /** The documents to check. */
  documents: Document[];
  problems: Problem[];
}

/** Agent files, what they import, what they point to, and the Markdown that the user asked for. */
export const discover = memo(
  (context: CheckContext): Promise<Discovery> =>
    context.editing ? editedDocument(context, context.editing) : new Discoverer(context).run(),
);

async function editedDocument(
  context: CheckContext,
  { path, before }: NonNullable<CheckContext['editing']>,
): Promise<Discovery> {
  const reader = new Reader(context);
  const [known, markdown] = await Promise.all([discover(before), reader.parse(path, parseMarkdown)]);
  const documents = known.documents.flatMap((one) => (one.path === path && markdown ? { ...one, markdown } : []));
  return { ...known, documents, problems: reader.problems };
}

class Discoverer {
  private readonly context: CheckContext;
  private readonly reader: Reader;
  private readonly documents = new Map<string, Document>();
  /** Of skills that were installed from elsewhere. */
  private readonly othersFolders: string[] = [];
  /** The path arguments, behind their links. */
  private readonly named: string[];

  private readonly readingsOf = memo((document: Document) => readingsOf(this.context, document));

  constructor(context: CheckContext) {
    this.context = context;
    this.reader = new Reader(context);
    this.named = context.scope.paths.map((path) => locate(context.snapshot, path)?.path ?? path);
  }

  async run(): Promise<Discovery> {
    const { scope, policy } = this.context;
    const found = await findAgentFiles(this.context, this.reader);
    const agentFiles = found.filter(({ name, path }) => this.isOurs(name) && this.isOurs(path));
    if (scope.documents) {
      await Promise.all(
        scope.documents.map((path) => this.add({ path, kind: 'memory', homes: [''], standing: { is: 'own' } })),
      );
      return {
        agentFiles,
        allAgentFiles: found,
        documents: [...this.documents.values()],
        problems: this.reader.problems,
      };
    }
    await this.addAgentFiles(agentFiles);
    await this.addImports();
    await this.addMovedPages();
    await this.addReadings();
    await this.addMemories();
    await this.addRequested();

    const isInScope = scopeTest(this.context);
    return {
      agentFiles: agentFiles.filter(({ path }) => this.isOurs(path)),
      allAgentFiles: found,
      documents: [...this.documents.values()].filter(
        ({ path, names }) => names.some(isInScope) && !policy.ignoresFile(path),
      ),
      problems: this.reader.problems.filter(({ file }) => isInScope(file)),
    };
  }

  private async addAgentFiles(agentFiles: FoundAgentFile[]): Promise<void> {
    const byPath = [...groupBy(agentFiles, ({ path }) => path)];
    const texts = await Promise.all(byPath.map(([path]) => this.reader.text(path)));
    for (const [at, [path, files]] of byPath.entries()) {
      const standings = await Promise.all(files.map((file) => standingOf(this.context, file, texts[at]?.text ?? '')));
      const standing = standings.find((one) => one?.is === 'own') ?? standings[0];
      const kind = files[0]?.kind ?? 'other';
      const [homes, names] = [unique(files.map(({ home }) => home)), files.map(({ name }) => name)];
      if (standing) await this.add({ path, kind, standing, homes, names });
      else if (kind === 'skill') this.othersFolders.push(parentOf(path));
    }
  }

  private async addImports(): Promise<void> {
    // The loop also visits what it adds, which follows imports to any depth.
    for (const document of this.documents.values()) {
      const { homes, kind } = document;
      // What a command or a skill pulls in is background for one task, and no account of this project.
      const isBackground = document.standing.is === 'own' && ['command', 'skill', 'subagent'].includes(kind);
      const standing: Standing = isBackground ? { is: 'secondary' } : document.standing;
      const paths = unique(importedBy(this.context.snapshot, document)).filter((path) => this.isNew(path));
      for (const path of paths)
        await this.add({ path, kind: 'import', homes, standing: standingOfPage(path, standing) });
    }
  }

  /** What `trim` has moved out of a file is judged as it was there, though no host loads it. */
  private async addMovedPages(): Promise<void> {
    const pointers = [...this.documents.values()]
      .filter(({ kind }) => kind === 'instructions' || kind === 'rule' || kind === 'import')
      .flatMap((from) => this.readingsOf(from).map((path) => ({ path, from })));
    const areMoved = await Promise.all(pointers.map(({ path }) => isMovedPage(this.context, path)));
    for (const [at, { path, from }] of pointers.entries()) {
      if (areMoved[at] && !this.documents.has(path) && this.isOurs(path))
        await this.add({ path, kind: 'import', homes: from.homes, standing: from.standing });
    }
    const families = groupBy(
      [...this.documents.values()].flatMap((page) => movedFrom(page.markdown.file).map((origin) => ({ origin, page }))),
      ({ origin }) => origin,
    );
    for (const [origin, some] of families) {
      const family = [this.documents.get(origin) ?? [], some.map(({ page }) => page)].flat();
      for (const member of family) member.parts ??= family.flatMap((one) => (one === member ? [] : one.markdown));
    }
  }

  private async addReadings(): Promise<void> {
    const pointers = new Map<string, Document>();
    for (const document of this.documents.values()) {
      for (const path of this.readingsOf(document)) {
        if (!pointers.has(path) && !isRecord(path) && this.isNew(path)) pointers.set(path, document);
      }
    }
    const { snapshot, policy } = this.context;
    // Nothing loads these by itself, so one that turns out to be binary is no fault of the harness.
    const isBinary = (error: unknown): boolean => error instanceof UserError && error.code === 'binary-file';
    const isLeftOut = await Promise.all(
      [...pointers.keys()].map((path) =>
        readText(snapshot, path, policy.limits.maxFileBytes).then(({ text }) => readsAsRecord(text), isBinary),
      ),
    );
    for (const [path, { homes, standing }] of [...pointers].filter((_, at) => !isLeftOut[at])) {
      const inherited: Standing = standing.is === 'own' ? { is: 'secondary' } : standing;
      await this.add({ path, kind: 'reading', homes, standing: standingOfPage(path, inherited) });
    }
  }

  /** An agent's notes were true when it wrote them, so only what history proves counts against them. */
  private async addMemories(): Promise<void> {
    for (const path of (await memoryFoldersOf(this.context)).flatMap(({ files, isOfProject }) =>
      isOfProject ? files : [],
    )) {
      await this.add({ path, kind: 'memory', homes: [''], standing: { is: 'secondary' } });
    }
  }

  private async addRequested(): Promise<void> {
    const { snapshot, scope } = this.context;
    const folders = scope.docs && this.named.length === 0 ? [''] : this.named;
    const listed = folders.flatMap((folder) => snapshot.paths.filesUnder(folder).filter(isMarkdown));
    const files = this.named.filter((path) => isMarkdown(path) || ['', 'txt'].includes(extensionOf(path)));
    const paths = unique([...files, ...listed.filter((path) => this.isOurs(path))]).filter(
      (path) => snapshot.entry(path)?.kind === 'file',
    );
    await Promise.all(paths.map((path) => this.reader.text(path)));
    for (const path of paths) {
      const known = this.documents.get(path);
      const page = { path, kind: 'other' as const, homes: known?.homes ?? [parentOf(path)] };
      const isPage = !known || known.kind === 'reading';
      // Whoever names a file wants it judged in full, whatever it is.
      if (files.includes(path)) await this.add({ ...(isPage ? page : known), standing: { is: 'own' } });
      else if (isPage) {
        await this.add({
          ...page,
          standing: standingOfPage(path, { is: isRecord(path) ? 'record' : 'own' }, this.namedAround(path)),
        });
      }
    }
  }

  private async add({
    names = [],
    ...facts
  }: Omit<Document, 'markdown' | 'names'> & { names?: string[] }): Promise<void> {
    const markdown = await this.reader.parse(facts.path, (file) => {
      this.context.byContent.attach(`${contentIdOf(file)} ${file.path}`, partsOf(file));
      return parseMarkdown(file);
    });
    if (!markdown) return;
    this.documents.set(facts.path, {
      ...facts,
      names: unique([facts.path, ...names]),
      markdown,
      isHandedOut: facts.kind !== 'instructions' && isHandedOut(this.context.snapshot.paths, facts.path),
    });
  }

  private namedAround(path: string): string {
    return this.named.find((named) => isInside(path, named)) ?? '';
  }

  private isOurs(path: string): boolean {
    return !isForeign(path, this.namedAround(path)) && !this.othersFolders.some((folder) => isInside(path, folder));
  }

  private isNew(path: string): boolean {
    return !this.documents.has(path) && this.isOurs(path) && !/^change[-_]?log\b/i.test(nameOf(path));
  }
}
