// Prints the imports between the project's files as JSON, for the comparison with dependency-cruiser.

import { CHECK_IDS } from '../src/engine/examine.ts';
import { openProject } from '../src/engine/project.ts';
import { graphOf } from '../src/features/code/graph/graph.ts';

const { context } = await openProject({ cwd: process.cwd() }, Promise.resolve(CHECK_IDS));
const { edges } = await graphOf(context);
console.log(JSON.stringify({ files: context.snapshot.paths.files, edges: edges.map(({ from, to }) => [from, to]) }));
