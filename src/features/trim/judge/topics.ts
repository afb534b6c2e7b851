import { memo } from '../../../core/memo.ts';
import type { Block, Markdown } from '../../../formats/markdown/markdown.ts';
import { fileTitleOf, titleOf } from '../outline/sections.ts';
import { STRESSED } from './prose.ts';
import { COMMANDING, COMMANDS, DESCRIBES, OCCASION, RULES } from './words.ts';

/** `some-commands` lies below the everyday commands, and may have rare ones. */
export type Topic = 'rules' | 'commands' | 'some-commands' | 'occasion' | 'description' | undefined;

/** So long a section has a subject of its own, whatever it is filed under. */
const LONGEST_HEIR = 3000;
const MOST_TASK_WORDS = 5;

/** What kind of text stands below each heading. One that does not say takes it from the heading above. */
export const topicsOf = memo((markdown: Markdown): Map<Block | undefined, Topic> => {
  const { file, blocks } = markdown;
  const topics = new Map<Block | undefined, Topic>();
  const headings = blocks.filter(({ kind }) => kind === 'heading');
  const title = fileTitleOf(markdown);
  for (const [at, heading] of headings.entries()) {
    if (heading === title) continue;
    const above = topics.get(heading.heading);
    const isLong = (headings[at + 1]?.start ?? file.text.length) - heading.end > LONGEST_HEIR;
    const inherited = above === 'commands' ? 'some-commands' : above === 'rules' && isLong ? undefined : above;
    const words = titleOf(file, heading);
    const own = topicOf(words);
    const isInPassing = own === 'occasion' && above === 'rules' && !namesOccasion(words);
    topics.set(heading, (isInPassing ? undefined : own) ?? inherited);
  }
  return topics;
});

/** A task's heading is short, or opens with the task. "Keep the old API until the next release" only has the word. */
function namesOccasion(title: string): boolean {
  const words = title.split(' ');
  return words.length <= MOST_TASK_WORDS || OCCASION.test(words.slice(0, 3).join(' '));
}

/** Of a heading, or of a label in bold. */
export function topicOf(title: string): Topic {
  const words = title.replace(/`[^`]*`/g, '').replaceAll('_', ' ');
  if (RULES.test(words) || STRESSED.test(words) || COMMANDING.test(words)) return 'rules';
  if (OCCASION.test(words)) return 'occasion';
  if (COMMANDS.test(words)) return 'commands';
  return DESCRIBES.test(words) ? 'description' : undefined;
}
