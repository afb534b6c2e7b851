// Prints the imports between the project's files as JSON, for the comparison with dependency-cruiser.

import { connectFeatures } from '../src/doors/extensions.ts';
import { openProject } from '../src/engine/project.ts';
import { graphOf } from '../src/features/code/graph/graph.ts';

connectFeatures();
const { context } = await openProject({ cwd: process.cwd() });
const { edges } = await graphOf(context);
console.log(JSON.stringify({ files: context.snapshot.paths.files, edges: edges.map(({ from, to }) => [from, to]) }));
