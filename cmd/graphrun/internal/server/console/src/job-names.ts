// How jobs are told apart, and found.
import type { Job } from './schema';

/** Returns a job's recipe, values and address. */
export function factsOf(job: Job): string[] {
  const run = job.schedule?.run ?? job.run ?? {};
  const values = Object.entries(run.vars ?? {}).map(([name, value]) => `${name} = ${value}`);
  const recipe = run.recipe === job.title ? '' : run.recipe;
  return [recipe ?? '', ...values, run.url ?? '', run.dry_run ? 'dry runs only' : ''].filter(Boolean);
}

/** Returns a job's title with what tells it from the others of that title, and the rest of its facts. */
export function nameAmong(jobs: Job[], job: Job): { name: string; details: string } {
  const namesakes = jobs.filter(({ title }) => title === job.title).map(factsOf);
  const facts = factsOf(job);
  const shared = facts.filter((fact) => namesakes.every((theirs) => theirs.includes(fact)));
  const own = facts.filter((fact) => !shared.includes(fact));
  return { name: [job.title, ...own].join(' · '), details: shared.join(' · ') };
}

/** Says whether a job's title and facts have each word of a search. */
export function fitsSearch(job: Job, search: string): boolean {
  const text = [job.title, ...factsOf(job)].join(' ').toLowerCase();
  return search.toLowerCase().split(/\s+/).every((word) => text.includes(word));
}
