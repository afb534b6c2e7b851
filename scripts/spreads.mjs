import { parseSync, Visitor } from 'rolldown/utils';

/**
 * In Node 20, each result of `{ ...a, b }` gets a hidden class of its own. That takes ten times as long as making the
 * object, and slows all code that reads it. `{ ...null, ...a, b }` means the same, and its results share one class.
 * @type {import('rolldown').Plugin}
 */
export const quickSpreads = {
  name: 'quick-spreads',
  // After the minifier, which would take it out again.
  generateBundle(_, files) {
    for (const chunk of Object.values(files).filter(({ type }) => type === 'chunk')) {
      const starts = [];
      new Visitor({
        ObjectExpression({ properties: [first, second] }) {
          if (first?.type === 'SpreadElement' && second) starts.push(first.start);
        },
      }).visit(parseSync(chunk.fileName, chunk.code).program);
      const cuts = [0, ...starts.sort((a, b) => a - b)];
      chunk.code = cuts.map((start, at) => chunk.code.slice(start, cuts[at + 1])).join('...null,');
    }
  },
};
