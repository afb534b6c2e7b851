export const loadAttestation = () => import('./retention/attest.ts');
export const loadSweep = () => import('./retention/sweep.ts');
