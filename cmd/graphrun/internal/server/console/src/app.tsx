// The frame around every page.
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { get } from './api';
import { ServerContext, useLoad, useWindowEvent } from './hooks';
import { InboxPage } from './pages/inbox';
import { NewRecipePage } from './pages/new-recipe';
import { NewRunPage } from './pages/new-run';
import { RecipePage } from './pages/recipe';
import { RecipesPage } from './pages/recipes';
import { RowsPage } from './pages/rows';
import { RunPage } from './pages/run';
import { RunsPage } from './pages/runs';
import { NewSchedulePage } from './pages/new-schedule';
import { SchedulesPage } from './pages/schedules';
import { SignInsPage } from './pages/sign-ins';
import { TokenPage } from './pages/token';
import { Empty, Loading, Problem } from './parts/states';
import { ThemeButton } from './parts/theme';
import { linkTo, parseRoute, type Route } from './route';
import { token } from './token';
import type { Abilities } from './schema';

const SECTIONS = { runs: 'Runs', inbox: 'Inbox', recipes: 'Recipes', schedules: 'Schedules', 'sign-ins': 'Sign-ins' };

export function App(): VNode {
  const [current, setCurrent] = useState(token);
  useWindowEvent('tokenchange', () => setCurrent(token()));
  return current ? <Console key={current} /> : <TokenPage />;
}

function Console(): VNode {
  const [hash, setHash] = useState(location.hash);
  useWindowEvent('hashchange', () => setHash(location.hash));
  const route = parseRoute(hash);
  const server = useLoad(hash, () => get<Abilities>('server'), 2000);
  const waiting = server.data?.waiting ?? 0;
  useEffect(() => {
    document.title = waiting ? `(${waiting}) graphrun` : 'graphrun';
  }, [waiting]);

  return (
    <>
      <header class="top">
        <a class="brand" href={linkTo('runs')}><img src="icon.svg" alt="" />graphrun</a>
        <nav aria-label="Sections">
          {Object.entries(SECTIONS).map(([section, name]) => (
            <a href={linkTo(section)} aria-current={section === route.section ? 'page' : undefined}>
              {name}
              {section === 'inbox' && waiting > 0 && <span class="count">{waiting}</span>}
            </a>
          ))}
        </nav>
        <ThemeButton />
        <a class="button primary" href={linkTo('new')}>New run</a>
      </header>
      <main key={hash}>
        <Problem error={server.error} />
        {server.data && <ServerContext.Provider value={server.data}>{pageFor(route)}</ServerContext.Provider>}
        {!server.data && !server.error && <Loading />}
      </main>
    </>
  );
}

function pageFor({ section, name, query }: Route): VNode {
  switch (section) {
    case 'runs': return name ? <RunPage id={encodeURIComponent(name)} /> : <RunsPage />;
    case 'new': return <NewRunPage recipe={query.get('recipe') ?? ''} />;
    case 'inbox': return <InboxPage />;
    case 'recipes': return name ? <RecipePage name={name} /> : <RecipesPage />;
    case 'rows': return <RowsPage id={name} />;
    case 'new-recipe': return <NewRecipePage run={query.get('run') ?? ''} />;
    case 'schedules': return <SchedulesPage />;
    case 'new-schedule': return <NewSchedulePage recipe={query.get('recipe') ?? ''} />;
    case 'sign-ins': return <SignInsPage />;
    default: return <Empty title="There is no such page"><a href={linkTo('runs')}>Go to the runs</a></Empty>;
  }
}
