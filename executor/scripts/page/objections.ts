import { sight } from './sight';

/** Returns the messages that the page shows as errors, and a line for each field that it marks as invalid. */
export function objections(): string[] {
  return sight()?.objections ?? [];
}
