import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runs } from '../../fuzz/fuzz.ts';
import { type Files, json, repository, source } from '../../support/project.ts';

const ACTS = ['rename', 'rename', 'rename', 'swap', 'copy', 'fork', 'delete', 'create', 'create', 'edit'] as const;
const NAMES = 'alder birch cedar elm fir hazel larch maple oak pine'.split(' ');
const AT_FIRST = NAMES.slice(0, 6);

/** Copies share their `origin`, which stands for the content. */
interface Thing {
  origin: string;
  edits: number;
}

/** Things under names, with what is known of each one's past. */
class World {
  readonly things = new Map<string, Thing>(AT_FIRST.map((name) => [name, { origin: name, edits: 0 }]));
  /** Origins to which more happened than renames and edits, or whose first name was taken again. */
  readonly entangled = new Set<string>();
  /** Origins that went to two places at once. */
  readonly forked = new Set<string>();
  private made = 0;

  act([act, a, b]: [string, number, number]) {
    const taken = [...this.things.keys()];
    const free = NAMES.filter((name) => !this.things.has(name));
    const [from, other, to, second] = [
      taken[a % taken.length],
      taken[b % taken.length],
      free[b % free.length],
      free[(b + 1) % free.length],
    ];
    const thing = this.things.get(from);
    if (!thing || to === undefined) return;
    if (act === 'edit') thing.edits++;
    if (act === 'create') this.put(to, { origin: `new${this.made++}`, edits: 0 });
    if (act === 'swap') {
      const partner = this.things.get(other);
      this.things.set(from, partner).set(other, thing);
      this.entangled.add(thing.origin).add(partner.origin);
    }
    if (['rename', 'fork', 'delete'].includes(act)) this.things.delete(from);
    if (['rename', 'fork', 'copy'].includes(act)) this.put(to, { ...thing });
    if (act === 'fork' && second !== to) {
      this.put(second, { ...thing });
      if (!this.entangled.has(thing.origin) && !this.things.has(thing.origin)) this.forked.add(thing.origin);
    }
    if (['fork', 'copy', 'delete'].includes(act)) this.entangled.add(thing.origin);
  }

  private put(name: string, thing: Thing) {
    this.things.set(name, thing);
    if (thing.origin !== name) this.entangled.add(name);
  }
}

const textOf = ({ origin, edits }: Thing, part = '') => source(origin + part) + `${origin} edited\n`.repeat(edits);

/** How each kind of thing lies on disk, and how the instructions name it. */
const KINDS = [
  {
    named: (name: string) => `src/${name}.ts`,
    line: (named: string) => `See \`${named}\`.`,
    files: (world: World) => [...world.things].map(([name, thing]) => [`src/${name}.ts`, textOf(thing)]),
  },
  {
    named: (name: string) => `parts/${name}/`,
    line: (named: string) => `See \`${named}\`.`,
    files: (world: World) =>
      [...world.things].flatMap(([name, thing]) =>
        ['door', 'wall', ...(thing.origin.length % 2 ? [thing.origin] : [])].map((part) => [
          `parts/${name}/${part}.py`,
          textOf(thing, part),
        ]),
      ),
  },
  {
    named: (name: string) => name,
    line: (named: string) => `Run \`npm run ${named}\`.`,
    files: (world: World) => {
      const scripts = [...world.things].map(([name, { origin, edits }]) => [
        name,
        `tool --${origin}${' --more'.repeat(edits)}`,
      ]);
      return [['package.json', json({ scripts: Object.fromEntries(scripts) })]];
    },
  },
];

const act = fc.tuple(fc.constantFrom(...ACTS), fc.nat(59), fc.nat(59));
const histories = fc.sample(fc.array(fc.tuple(act, act, act), { minLength: 5, maxLength: 12, size: 'max' }), {
  ...runs(10),
  unbiased: true,
});

test.each(histories.map((history, at) => ({ history, at })))(
  'in random history $at, a safe fix leads to the same content, and a plain rename has one',
  ({ history }) => {
    const worlds = KINDS.map(() => new World());
    const filesNow = (): Files => Object.fromEntries(KINDS.flatMap((kind, at) => kind.files(worlds[at])));
    const lines = KINDS.flatMap(({ line, named }) => AT_FIRST.map((name) => line(named(name))));
    let files = filesNow();
    const project = repository({ ...files, 'CLAUDE.md': `${lines.join('\n\n')}\n` });
    for (const acts of history) {
      for (const [at, world] of worlds.entries()) world.act(acts[at]);
      const before = Object.keys(files);
      files = filesNow();
      project.commit('Change', {
        ...files,
        ...Object.fromEntries(before.filter((path) => !(path in files)).map((path) => [path, null])),
      });
    }

    const { findings } = project.json('check', '--only', 'stale-path,stale-command');
    for (const [at, { named }] of KINDS.entries()) {
      const { things, entangled, forked } = worlds[at];
      for (const origin of AT_FIRST) {
        const finding = findings.find(({ subject }) => subject === named(origin));
        const safe = finding?.fix === 'safe' ? finding.suggestion : undefined;
        const heirs = [...things].filter(([, thing]) => thing.origin === origin).map(([name]) => named(name));
        const allowed = forked.has(origin) ? [undefined] : [undefined, ...heirs];
        const isPlain = !entangled.has(origin) && !things.has(origin);
        expect(
          isPlain ? heirs : allowed,
          `${named(origin)} after ${JSON.stringify(history.map((acts) => acts[at]))}`,
        ).toContain(safe);
      }
    }
  },
);
