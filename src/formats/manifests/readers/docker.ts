import type { ManifestReader } from '../manifest.ts';

const IMAGE = /^(?:FROM +(?:--\S+ +)?|[ \t]+image: *["']?)(?:[\w.-]+\/)*([\w.-]+):v?(\d+(?:\.\d+)*)/gm;

export const docker: ManifestReader = {
  files: /(?:Docker|Container)file(?:\.\w+)?|(?:docker-)?compose(?:[.-]\w+)?\.ya?ml/,
  read: (text, manifest) => manifest.addAll(text, IMAGE, 'image'),
};
