// The frame around every page.
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { get } from './api';
import { ServerContext, useLoad, useWindowEvent } from './hooks';
import { HomePage } from './pages/home';
import { InboxPage } from './pages/inbox';
import { JobFormPage } from './pages/job-form';
import { JobsPage } from './pages/jobs';
import { MemoryPage } from './pages/memory';
import { NewRecipePage } from './pages/new-recipe';
import { NewRunPage } from './pages/new-run';
import { RecipePage } from './pages/recipe';
import { RecipesPage } from './pages/recipes';
import { RowsPage } from './pages/rows';
import { RunPage } from './pages/run';
import { RunsPage } from './pages/runs';
import { SignInsPage } from './pages/sign-ins';
import { TokenPage } from './pages/token';
import { Empty, Loading, Problem } from './parts/states';
import { TopBar } from './parts/top-bar';
import { linkTo, parseRoute, type Route } from './route';
import { token } from './token';
import type { Abilities } from './schema';

const SECTIONS = { jobs: 'Jobs', runs: 'Runs', inbox: 'Inbox', recipes: 'Recipes', 'sign-ins': 'Sign-ins' };

/** Asks for the token until there is one, and then shows the console. */
export function App(): VNode {
  const [current, setCurrent] = useState(token);
  useWindowEvent('tokenchange', () => setCurrent(token()));
  return current ? <Console key={current} /> : <TokenPage />;
}

function Console(): VNode {
  // Each visit starts its page afresh. A page may rewrite its address without that, as the list of runs does for its filter.
  const [{ hash, visit }, setPlace] = useState({ hash: location.hash, visit: 0 });
  useWindowEvent('hashchange', () => {
    setPlace((last) => ({ hash: location.hash, visit: last.visit + 1 }));
    scrollTo(0, 0);
  });
  const route = parseRoute(hash);
  const server = useLoad(hash, () => get<Abilities>('server'), 2000);
  const waiting = server.data?.waiting ?? 0;
  useEffect(() => {
    document.title = waiting ? `(${waiting}) graphrun` : 'graphrun';
  }, [waiting]);

  return (
    <>
      <TopBar sections={SECTIONS} current={route.section} waiting={waiting} />
      <div class="outage"><Problem error={server.error} /></div>
      <main key={visit} id="content" tabIndex={-1}>
        {server.data && <ServerContext.Provider value={server.data}>{pageFor(route)}</ServerContext.Provider>}
        {!server.data && !server.error && <Loading />}
      </main>
    </>
  );
}

/** Returns the page that an address names. */
function pageFor({ section, name, query }: Route): VNode {
  switch (section) {
    case 'runs': return name ? <RunPage id={encodeURIComponent(name)} /> : <RunsPage query={query} />;
    case 'new': return <NewRunPage recipe={query.get('recipe') ?? ''} isDryRun={query.has('dry_run')} />;
    case 'inbox': return <InboxPage />;
    case 'recipes': return name ? <RecipePage name={name} /> : <RecipesPage />;
    case 'rows': return <RowsPage id={name} />;
    case 'new-recipe': return <NewRecipePage run={query.get('run') ?? ''} />;
    case 'home':
    case 'schedules': return <HomePage />;
    case 'jobs': return name ? <JobFormPage id={name} /> : <JobsPage query={query} />;
    case 'memories': return <MemoryPage id={name} />;
    case 'new-schedule': return <JobFormPage recipe={query.get('recipe') ?? ''} />;
    case 'sign-ins': return <SignInsPage />;
    default: return <Empty title="There is no such page"><a href={linkTo('runs')}>Go to the runs</a></Empty>;
  }
}
