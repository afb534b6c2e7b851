export const loadNetwork = () => import('./registries/network.ts');
