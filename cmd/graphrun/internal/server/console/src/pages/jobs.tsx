import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { get } from '../api';
import { useLoad } from '../hooks';
import { JobRow } from '../parts/job-row';
import { Empty, Heading, When } from '../parts/states';
import { linkTo } from '../route';
import type { Job, JobList } from '../schema';
import { readersZone } from '../timing';
import { count } from '../words';

export function JobsPage(): VNode {
  const loaded = useLoad('jobs', () => get<JobList>('jobs'), 3000);
  const jobs = useSteadyOrder(loaded.data?.jobs ?? []);
  return (
    <>
      <Heading title="Jobs" about={jobs.length > 0 ? overviewOf(jobs) : undefined}>
        <a class="button" href={linkTo('new-schedule')}>New job</a>
      </Heading>
      <When loaded={loaded}>
        {() => (jobs.length > 0
          ? <ul class="rows" aria-label="Jobs">{jobs.map((job) => <JobRow key={job.id} job={job} onChanged={loaded.reload} />)}</ul>
          : <Empty title="No jobs yet"><p>Have a recipe run every morning, and see here how it went.</p></Empty>)}
      </When>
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
