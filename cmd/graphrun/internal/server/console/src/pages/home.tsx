import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { get } from '../api';
import { useLoad } from '../hooks';
import { When } from '../parts/states';
import { linkTo, parseRoute } from '../route';
import type { JobList } from '../schema';

/** The console opens on the jobs once there is one, and on the runs until then. */
export function HomePage(): VNode {
  const loaded = useLoad('home', () => get<JobList>('jobs'));
  const hasJobs = loaded.data && loaded.data.jobs.length > 0;
  useEffect(() => {
    const isStillHere = parseRoute(location.hash).section === 'home';
    if (hasJobs !== undefined && isStillHere) location.replace(linkTo(hasJobs ? 'jobs' : 'runs'));
  }, [hasJobs]);
  return <When loaded={loaded}>{() => null}</When>;
}
