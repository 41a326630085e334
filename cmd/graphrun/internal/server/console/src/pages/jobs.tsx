import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { get } from '../api';
import { useLoad } from '../hooks';
import { fitsSearch, nameAmong } from '../job-names';
import { JobRow } from '../parts/job-row';
import { bind } from '../parts/small';
import { Empty, Heading, When } from '../parts/states';
import { linkTo } from '../route';
import type { Job, JobList } from '../schema';
import { readersZone } from '../timing';
import { count } from '../words';

export function JobsPage({ query }: { query: URLSearchParams }): VNode {
  const loaded = useLoad('jobs', () => get<JobList>('jobs'), 3000);
  const jobs = useSteadyOrder(loaded.data?.jobs ?? []);
  const [search, setSearch] = useState(query.get('q') ?? '');
  const found = jobs.filter((job) => fitsSearch(job, search));

  /** The search is kept in the address, so that Back leads to it. */
  function searchFor(words: string): void {
    setSearch(words);
    history.replaceState(null, '', linkTo('jobs', '', words ? { q: words } : {}));
  }

  function list(): VNode {
    if (jobs.length === 0) return <Empty title="No jobs yet"><p>Have a recipe run every morning, and see here how it went.</p></Empty>;
    if (found.length === 0) return <Empty title="No job fits"><button onClick={() => searchFor('')}>Show all jobs</button></Empty>;
    return (
      <ul class="rows" aria-label="Jobs">
        {found.map((job) => <JobRow key={job.id} job={job} {...nameAmong(jobs, job)} onChanged={loaded.reload} />)}
      </ul>
    );
  }

  return (
    <>
      <Heading title="Jobs" about={jobs.length > 0 ? overviewOf(jobs) : undefined}>
        {jobs.length > 0 && <input type="search" aria-label="Search jobs" placeholder="Search jobs" maxLength={200} {...bind(search, searchFor)} />}
        <a class="button" href={linkTo('new-schedule')}>New job</a>
      </Heading>
      <When loaded={loaded}>{list}</When>
    </>
  );
}

function overviewOf(jobs: Job[]): string {
  const inNeed = jobs.filter((job) => job.attention.length > 0).length;
  const state = inNeed === 1 ? '1 needs attention' : `${inNeed || 'none'} ${inNeed ? 'need' : 'needs'} attention`;
  return `${count(jobs.length, 'job')}, of which ${state}. Next times are in your time zone, ${readersZone()}.`;
}

/** Keeps the order while the pointer is on the list, so that no other job's button moves under it. */
function useSteadyOrder(jobs: Job[]): Job[] {
  const order = useRef<string[]>([]);
  if (!document.querySelector('.job:hover')) order.current = [];
  order.current = [...new Set([...order.current, ...jobs.map((job) => job.id)])];
  return jobs.toSorted((a, b) => order.current.indexOf(a.id) - order.current.indexOf(b.id));
}
