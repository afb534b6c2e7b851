import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { describe, expect, test } from 'vitest';
import { samples } from '../core/secrets/samples.ts';
import { movedFile, NOW } from '../doors/cli/moved.ts';
import { CHROMIUM, openPage } from '../support/browser.ts';
import { json, type Project, repository, skill, source } from '../support/project.ts';
import { GUIDE, reviewed, shop } from '../support/review.ts';
import { decaying, rowsOf, saved } from './pages.ts';

const SCRIPT = '<script>alert(1)</script>';
const IMAGE = '"><img src=x onerror=alert(2)>';
const PHONE = { viewport: { width: 320, height: 700 } };

const oneLine = (text: string) => text.replace(/\s+/g, ' ').trim();
const textsOf = async (page: Page, selector: string) => (await page.locator(selector).allInnerTexts()).map(oneLine);
const tileOf = async (page: Page, label: string) =>
  (await textsOf(page, '.tiles > div')).find((text) => text.startsWith(label));
const choose = (page: Page, name: string, value: string) =>
  page.getByRole('combobox', { name: new RegExp(`^${name}`) }).selectOption(value);
const filesShown = (page: Page) =>
  page.locator('article:visible').evaluateAll((all) => all.map(({ dataset }) => dataset.file));

/** Opens a project's page, and holds its tiles and the last point of its trend to the findings that it lists. */
async function agreeing(project: Project, ...args: string[]) {
  const file = saved(project, ...args);
  const { page, complaints } = await openPage(file);
  const counts: number[] = [];
  for (const [severity, label] of Object.entries({ error: 'Errors', warning: 'Warnings', info: 'Info' })) {
    const count = await page.locator(`article[data-severity=${severity}]`).count();
    if (severity === 'info' && count === 0) continue;
    expect(await tileOf(page, label), args.join(' ')).toMatch(new RegExp(`^${label} ${count} `));
    counts.push(count);
  }
  const rows = rowsOf(file, 'decay');
  expect(rows.at(-1).slice(1, counts.length + 1), args.join(' ')).toEqual(counts.map(String));
  expect(complaints).toEqual([]);
  const leftOut = (await textsOf(page, '.left-out')).join();
  return { page, counts, leftOut, errors: rows.map(([, count]) => Number(count)) };
}

/** One path is stale at the last commit. The edits mend it, and delete three functions that are named. */
function kiln() {
  const names = ['loadKiln', 'fireGlaze', 'coolShelf'];
  const code = (some: string[]) => some.map((name) => `export function ${name}() {}\n`).join('');
  const guide = (path: string) => `${names.map((name) => `Call \`${name}()\`.\n\n`).join('')}See \`${path}\`.\n`;
  const project = repository({
    'CLAUDE.md': guide('src/clay.ts'),
    'web/CLAUDE.md': 'Be brief.\n',
    'src/kiln.ts': code([...names, 'openDoor']),
    'src/clay.ts': source('clay'),
  });
  project.move('src/clay.ts', 'src/slip.ts');
  return { project, edits: { 'CLAUDE.md': guide('src/slip.ts'), 'src/kiln.ts': code(['openDoor']) } };
}

describe.skipIf(!CHROMIUM)('the figures', () => {
  test('the trend counts every kind and ends at the list, whatever is selected, and says what is not', async () => {
    const { project, edits } = kiln();
    project.write(edits);
    expect((await agreeing(project, 'check')).errors).toEqual([0, 1, 3]);
    const tip = project.commit('Drop three');

    const whole = await agreeing(project, 'check');
    expect(await tileOf(whole.page, 'Errors')).toBe('Errors 3 proven ▲ 2 more since 2026-01-02');
    expect(await whole.page.locator('.tiles .good').allInnerTexts()).toEqual([]);
    expect(await textsOf(whole.page, '#decay > p')).toContain('Since 2026-01-02: stale-symbol +3, stale-path −1.');
    expect(await whole.page.content()).not.toMatch(/HARNESS\.md|twining|crewhaus/i);

    const selections: [string, number[], string][] = [
      ['--skip stale-path', [0, 0, 3], 'stale-path (--skip)'],
      ['--only stale-path', [0, 1, 0], 'every check but stale-path (--only)'],
      ['web', [0, 0, 0], 'every file outside web'],
      ['--since HEAD~1', [0, 3], 'what was already wrong at the merge base with HEAD~1'],
      ['--all', [0, 1, 3], ''],
    ];
    for (const [flags, errors, phrase] of selections) {
      const one = await agreeing(project, 'check', ...flags.split(' '));
      expect(one).toMatchObject({ errors, leftOut: expect.stringContaining(phrase) });
      expect(await one.page.locator('header').innerText()).toContain(tip.slice(0, 7));
    }
  });

  test('neither a baseline nor a file outside git moves the trend', async () => {
    const project = decaying();
    project.run('baseline');
    project.commit('Accept', { '.gitignore': 'CLAUDE.local.md\n' });
    // The third reference was stale in March, and was mended before the baseline.
    expect(await agreeing(project, 'check')).toMatchObject({
      errors: [0, 0, 1, 0],
      leftOut: expect.stringContaining('2 accepted in the baseline'),
    });

    project.write({ 'CLAUDE.local.md': 'Read `src/c.ts` first.\n' });
    const { page, counts } = await agreeing(project, 'check');
    expect(counts[0] + counts[1]).toBe(1);
    expect(await page.locator('.tiles').innerText()).not.toContain('more');
    expect(await page.locator('#decay').innerText()).toContain('includes 1 finding of today');
  });

  test('after run --execute the page is of the files as they now are', async () => {
    const rule = (name: string, more = '') =>
      `### ${name}\n\n- **Frequency**: weekly\n- **Enforcement**: deterministic\n${more}\n`;
    const { project } = movedFile({
      'CLAUDE.md': 'See `src/old/a.ts`.\n\nAnd `src/old/b.ts`.\n',
      'HARNESS.md': `## Garbage Collection\n\n${rule('Stale references', '- **Auto-fix**: true\n')}${rule('Harness integrity')}`,
    });
    project.commit('Drop b', { 'src/old/b.ts': null });
    project.commit('Rest');
    const preview = await agreeing(project, 'run', 'Stale references');
    expect(preview).toMatchObject({ errors: [0, 1, 2, 2], leftOut: expect.stringContaining('every rule but') });
    expect(await tileOf(preview.page, 'Safe fixes')).toMatch(
      /^Safe fixes 1 harness-gc fix --only stale-path\S* --docs$/,
    );

    const done = await agreeing(project, 'run', '--execute', '--no-commit');
    expect(done).toMatchObject({
      errors: [0, 1, 2, 2, 1],
      leftOut: expect.stringContaining('1 finding that this run fixed'),
    });
    expect(await textsOf(done.page, 'article mark')).toEqual(['src/old/b.ts']);
    expect(await tileOf(done.page, 'Safe fixes')).toBe('Safe fixes 0');
  });

  test('each limit shows its worst case, with its finding or the reason why it has none', async () => {
    const text = (lines: number) => 'Keep every crate small, and test it well before you push.\n'.repeat(lines);
    const project = repository({
      'AGENTS.md': text(300),
      'crates/deep/AGENTS.md': text(300),
      'web/AGENTS.md': text(10),
      '.windsurf/rules/seldom.md': `---\ntrigger: manual\n---\n${text(250)}`,
      '.claude/skills/long/SKILL.md': skill('long').replace('About long', 'Very long. '.repeat(150).trim()),
      'harness-gc.json': json({ budget: { startTokens: 100 } }),
    });
    const barsOf = async (...args: string[]) => {
      const { page } = await openPage(saved(project, 'check', '--skip', 'fitness', ...args));
      return { page, bars: await textsOf(page, '#loads > .bars:last-of-type > li') };
    };
    const { page, bars } = await barsOf();
    expect(bars).toEqual([
      expect.stringMatching(/^The project's budget allows 100 tokens .* See its finding\. over by/),
      'Codex allows 32,768 bytes AGENTS.md and crates/deep/AGENTS.md, when it starts in crates/deep/: 34,800 bytes. Nothing shows that this host is used there, so its finding is only info. --all lists it. over by 2,032',
      expect.stringMatching(/^Claude Code advises 200 lines AGENTS.md: 300 lines. This is only advice/),
      expect.stringMatching(/^Claude Code allows 1,536 characters the description in .* See its finding/),
      expect.stringMatching(/^Windsurf allows 12,000 characters .windsurf\/rules\/seldom.md.* See its finding/),
    ]);
    expect(await page.locator('#loads rect.good').count()).toBe(0);
    await page.getByRole('link', { name: 'See its finding' }).last().press('Enter');
    expect(await page.locator('article:focus').innerText()).toContain('Windsurf cuts this rule off');

    project.commit('Use Codex', { '.codex/config.toml': '' });
    project.run('baseline');
    expect((await barsOf()).bars[1]).toContain('The baseline accepts its finding.');
    project.write({ 'AGENTS.md': text(600) });
    expect((await barsOf('web')).bars[1]).toContain(
      'The cut falls already in AGENTS.md. 2 more are over it too. Its finding is in AGENTS.md, which was not selected.',
    );
  });

  test('the cost of a start adds up by section, ends its own trend, and stands beside the reviewed share', async () => {
    const project = reviewed(shop({ '.claude/skills/pack/SKILL.md': skill('pack') }));
    const more = Array.from({ length: 12 }, (_, at) => `\n## Aisle ${at}\n\n${'Stack the tins. '.repeat(at + 1)}\n`);
    project.commit('Grow', { 'CLAUDE.md': GUIDE + more.join('') });
    const { start, reviewed: read } = project.json('check').result;
    const file = saved(project, 'check');
    const { page } = await openPage(file);

    const sections = await textsOf(page, '.host[open] .bars li');
    expect(sections[0]).toMatch(/^Aisle 11 CLAUDE.md/);
    expect(sections.at(-1)).toMatch(/^6 smaller ones/);
    expect(sections.reduce((sum, text) => sum + Number(/(\d+) · /.exec(text)[1]), 0)).toBe(start[0].tokens);
    const overTime = rowsOf(file, 'loads').flatMap(([day, tokens]) => (/^20\d\d-/.test(day) ? Number(tokens) : []));
    const before = project.json('check', '--at', 'HEAD~1').result.start[0].tokens;
    expect(overTime).toEqual([before, before, start[0].tokens]);
    expect(await tileOf(page, 'Tokens')).toContain(
      `${start[0].tokens} in Claude Code ▲ ${start[0].tokens - before} more`,
    );
    expect(read.tokens).toBeGreaterThan(0);
    expect(await tileOf(page, 'Reviewed')).toContain(` ${Math.floor((100 * read.tokens) / read.of)}% `);
  });

  test.skipIf(process.platform === 'win32')('the command of the safe fixes applies just those', async () => {
    const [folder, stale] = ["it's  $HOME", 'See `src/old/a.ts`.\n'];
    const { project } = movedFile({ [`${folder}/CLAUDE.md`]: stale });
    const { page } = await openPage(saved(project, 'check', folder, '--only', 'stale-path'), PHONE);
    const line = await page.locator('.tiles .command').innerText();
    expect(await page.locator('.steps .command').innerText()).toBe(line);
    expect(line).toContain('--only stale-path');
    spawnSync('sh', ['-c', `${line} --execute`], { cwd: project.root, env: project.withCommand().env });
    expect([project.read(`${folder}/CLAUDE.md`), project.read('CLAUDE.md')]).toEqual([
      stale.replace('old', 'new'),
      expect.stringContaining('old'),
    ]);
  });
});

describe.skipIf(!CHROMIUM)('filters and paper', () => {
  const ODD = 'a b&c=d#e+%41 é/CLAUDE.md';

  test('a file is chosen exactly, the address keeps every filter, and paper says what it has', async () => {
    const stale = (count: number) =>
      Array.from({ length: count }, (_, at) => `Part ${at} is in \`src/old/b.ts\`.\n`).join('');
    const { project } = movedFile({ 'CLAUDE.md': stale(2), 'web/CLAUDE.md': stale(12), [ODD]: stale(1) });
    project.commit('Drop b', { 'src/old/b.ts': null });
    const file = saved(project, 'check', '--only', 'stale-path');
    const { page, complaints } = await openPage(file);
    const hash = () => new URL(page.url()).hash;
    expect(await filesShown(page)).toHaveLength(10);

    await choose(page, 'File', 'CLAUDE.md');
    expect([hash(), await filesShown(page)]).toEqual(['#file=CLAUDE.md', ['CLAUDE.md', 'CLAUDE.md']]);
    await page.getByRole('searchbox').pressSequentially('line 2');
    await page.getByRole('link', { name: 'Trend' }).press('Enter');
    expect(hash()).toBe('#file=CLAUDE.md&q=line+2&decay');
    await page.reload();
    expect(await page.getByRole('searchbox').inputValue()).toBe('line 2');
    await page.goBack();
    await page.goBack();
    expect([hash(), await page.getByRole('searchbox').inputValue()]).toEqual(['#file=CLAUDE.md', '']);
    await page.goBack();
    expect(await filesShown(page)).toHaveLength(10);

    await page.getByRole('link', { name: ODD }).press('Enter');
    const link = page.url();
    await page.goto('about:blank');
    await page.goto(link);
    expect(await filesShown(page)).toEqual([ODD]);
    await page.goto(link.replace(/#.*/, '#file=mended.md'));
    expect(await page.getByRole('status').innerText()).toBe('Showing 0 of 0, filtered from 15');

    await page.getByRole('button', { name: 'Clear filters' }).click();
    await page.locator('.file > summary').first().click();
    await page.emulateMedia({ media: 'print' });
    expect(await filesShown(page)).toHaveLength(15);
    expect(await page.locator('.left-out').isVisible()).toBe(true);
    await page.goto(link.replace(/#.*/, '#file=web%2FCLAUDE.md'));
    expect(await filesShown(page)).toHaveLength(12);
    expect(await page.locator('.count').evaluate((one) => getComputedStyle(one, '::before').content)).toBe(
      '"Filtered by file web/CLAUDE.md: 12 of 15 findings."',
    );
    expect(complaints).toEqual([]);

    // Without scripts, the same link leads to the file.
    const plain = (await openPage(file, { javaScriptEnabled: false })).page;
    await plain.getByRole('link', { name: ODD }).click();
    expect(await plain.locator('.file:target > summary b').innerText()).toBe(ODD);
  });

  test('the first steps name every secret', async () => {
    const project = repository({
      'CLAUDE.md': samples(7)
        .map(({ text }) => `Use ${text}\n\n`)
        .join(''),
    });
    const { page } = await openPage(saved(project, 'check', '--only', 'leaked-secret'));
    const count = await page.locator('article').count();
    expect(count).toBeGreaterThan(10);
    expect(await textsOf(page, '.steps b')).toEqual([`Revoke ${count} secrets`]);
    expect(await page.locator('.steps a').count()).toBe(count);
    await page.locator('.steps a').last().press('Enter');
    expect(await page.locator('article:focus').isVisible()).toBe(true);
  });

  test("a fleet's filters reach its findings, its selection is named, and it fits a phone", async () => {
    const { project } = movedFile({
      'CLAUDE.md': 'See `src/old/a.ts`.\n\nRead [the plan](plan.md).\n',
      'plan.md': source('plan'),
    });
    const long = `../${'platform_services_'.repeat(4)}`;
    project.git('clone', '-q', '.', long);
    project.commit('Drop the plan', { 'plan.md': null });
    const sources = ['fleet', 'check', '.', long, join(project.sandbox, 'no_such_folder_'.repeat(6))];
    const file = join(project.sandbox, 'fleet.html');
    const pageOf = async (...flags: string[]) => {
      project.run(...sources, ...flags, '--format', 'html', '--output', file);
      return (await openPage(file, PHONE)).page;
    };

    const page = await pageOf('--all');
    await page.getByRole('link', { name: 'stale-link' }).press('Enter');
    expect(await textsOf(page, 'article:visible .place')).toEqual(['CLAUDE.md:3 · stale-link']);
    await page.goBack();
    await page.getByRole('searchbox').fill('src/new/a.ts');
    expect(await page.getByRole('status').innerText()).toMatch(
      /^Showing 2 of 2, filtered from 3, with 2 of \d+ findings/,
    );
    await choose(page, 'Repository', long);
    await page.reload();
    expect(await filesShown(page)).toEqual(['CLAUDE.md']);
    await page.getByRole('button', { name: 'Clear filters' }).click();
    await page.emulateMedia({ media: 'print' });
    expect(await page.locator('article:visible').count()).toBe(await page.locator('article').count());
    await page.emulateMedia({ media: 'screen' });
    await page.evaluate(() => {
      for (const one of document.querySelectorAll('details')) one.open = true;
    });
    const edges = await page.evaluate(() => [
      document.documentElement.scrollWidth,
      ...['.ranking', '#repositories'].map((one) => document.querySelector(one).getBoundingClientRect().right),
    ]);
    expect([edges[0], edges[1] < edges[2]]).toEqual([320, true]);

    const selected = await pageOf('--only', 'stale-link', '--docs', '--no-baseline');
    expect(await selected.locator('body').textContent()).not.toMatch(/passed/i);
    expect(await tileOf(selected, 'None found')).toBe('None found 1 by the selected checks');
    expect(await textsOf(selected, '.left-out')).toEqual(['Left out: every check but stale-link (--only).']);
    expect(await selected.locator('.command').textContent()).toMatch(
      /^harness-gc check --at \w{12} --only stale-link --docs --no-baseline --format html/,
    );
  });
});

describe.skipIf(!CHROMIUM)('any page', () => {
  test('the findings are filtered by keyboard, and no request leaves the page', async () => {
    const many = Array.from({ length: 12 }, (_, at) => `Part ${at} is in \`src/old/a.ts\`.\n`).join('');
    const { project } = movedFile({
      'CLAUDE.md': many,
      'src/AGENTS.md': 'Run `npm run e2e`.\n',
      'package.json': json({ scripts: { e2e: 'x' } }),
    });
    project.commit('Drop it', { 'package.json': json({ scripts: { lint: 'y' } }) });
    const { page, requests, complaints } = await openPage(saved(project, 'check', '--only', 'documentation', ...NOW));
    const shown = () => page.locator('article:visible').count();
    expect([await shown(), await page.getByRole('status').innerText()]).toEqual([10, 'Showing 10 of 13']);

    await page.getByRole('link', { name: 'src/AGENTS.md' }).press('Enter');
    expect(await page.locator('article:visible mark').allInnerTexts()).toEqual(['e2e']);
    await page.getByRole('button', { name: 'Clear filters' }).press('Enter');
    await page.getByRole('button', { name: 'Show more' }).press('Enter');
    expect(await shown()).toBe(13);

    await page.getByRole('searchbox').pressSequentially('claude.md LINE 11');
    expect([await shown(), await page.getByRole('status').innerText()]).toEqual([
      1,
      'Showing 1 of 1, filtered from 13',
    ]);
    await page.locator('.fix > summary:visible').press('Enter');
    expect(await page.locator('.added:visible').innerText()).toBe('+Part 10 is in `src/new/a.ts`.');
    await page.getByRole('combobox', { name: 'Check' }).selectOption('stale-command');
    expect(await shown()).toBe(0);
    expect({ requests, complaints }).toEqual({ requests: [], complaints: [] });
  });

  test.skipIf(process.platform === 'win32')(
    'markup in a file name, a heading or a commit message stays text',
    async () => {
      const name = `.claude/rules/${SCRIPT}${IMAGE}.md`;
      const project = repository({
        [name]: `# ${SCRIPT} \`src/old/a.ts\`\n</pre>${IMAGE}<!--\n`,
        'src/old/a.ts': source('a'),
      });
      project.move('src/old/a.ts', 'src/new/a.ts', `Move ${SCRIPT}`);
      project.git('clone', '-q', '.', `../${IMAGE}`);
      for (const args of [['check'], ['fleet', 'check', `../${IMAGE}`]]) {
        // Without its policy, only the escaping protects the page.
        const { page, requests, complaints } = await openPage(saved(project, ...args), { bypassCSP: true });
        const text = await page.locator('main').textContent();
        for (const typed of [name, `Move ${SCRIPT}`, ...(args.length === 1 ? [`# ${SCRIPT}`] : [])])
          expect(text).toContain(typed);
        expect([await page.locator('script').count(), await page.locator('img').count(), requests, complaints]).toEqual(
          [1, 0, [], []],
        );
      }
    },
  );

  test('both pages fit a phone, follow the theme, and are whole without scripts', async () => {
    const project = decaying();
    for (const args of [['check'], ['fleet', 'check', '.']]) {
      const file = saved(project, ...args);
      const { page } = await openPage(file, { viewport: { width: 320, height: 700 }, colorScheme: 'dark' });
      const shade = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)[0]));
      expect(await shade()).toBeLessThan(50);
      await page.getByRole('button', { name: 'Switch theme' }).click();
      expect(await shade()).toBeGreaterThan(200);
      await page.evaluate(() => {
        for (const one of document.querySelectorAll('details')) one.open = true;
      });
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
      expect(await page.locator('article:visible').count()).toBe(2);

      const plain = (await openPage(file, { javaScriptEnabled: false })).page;
      expect([
        await plain.locator('[data-item]:visible').count(),
        await plain.locator('input:visible').count(),
      ]).toEqual([args.length === 1 ? 2 : 1, 0]);
    }
  });
});
