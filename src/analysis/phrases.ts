export { amount, listed, quoted } from '../core/text/phrases.ts';
