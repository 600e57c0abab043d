import { useEffect } from "preact/hooks";
import { Badge } from "../components/Badge.tsx";
import { Empty, Loaded } from "../components/Loaded.tsx";
import { useApi } from "../lib/api.ts";
import { setCurrency } from "../lib/format.ts";
import { type Status, StatusContext } from "../lib/status.ts";
import { parseTime, zoned } from "../lib/time.ts";
import { followLink, useParams } from "../lib/url.ts";
import { PAGES, type Page } from "../pages/index.ts";
import { FilterBar } from "./FilterBar.tsx";
import { Freshness } from "./Freshness.tsx";
import { Sidebar } from "./Sidebar.tsx";
import { ThemeToggle } from "./ThemeToggle.tsx";
import { Welcome } from "./Welcome.tsx";

/** Why the URL's zone or dates cannot be shown, if they cannot. */
function timeProblem(params: URLSearchParams): string | undefined {
  for (const name of ["tz", "from", "to"]) {
    const value = params.get(name);
    try {
      if (value !== null) zoned(name === "tz" ? 0 : parseTime(value));
    } catch {
      return `The address has ${name}=${value}, which is not a ${name === "tz" ? "time zone" : "day or a time"}.`;
    }
  }
  return undefined;
}

function Header({ page, store }: { page?: Page; store?: Status["store"] }) {
  return (
    <header class="page-header">
      <div>
        <h1>{page?.title ?? "Page not found"}</h1>
        <p>{page?.description}</p>
      </div>
      <div class="toolbar">
        {store?.demo && <Badge tone="warn">Demo: this data is made up</Badge>}
        <Freshness />
        <ThemeToggle />
      </div>
    </header>
  );
}

function Content({ page, status }: { page?: Page; status: Status }) {
  setCurrency(status.money.currency);
  if (status.store.empty) return <Welcome />;
  if (!page) return <Empty>There is no page at this address. Choose one from the list.</Empty>;
  return (
    <>
      {!page.unfiltered && <FilterBar />}
      <div class="page" id="content" tabIndex={-1}>
        <page.view />
      </div>
    </>
  );
}

export function App() {
  const problem = timeProblem(useParams());
  const status = useApi<Status>("status");
  const page = location.pathname === "/" ? PAGES[0] : PAGES.find(({ path }) => path === location.pathname);
  useEffect(() => {
    addEventListener("click", followLink);
    return () => removeEventListener("click", followLink);
  }, []);
  useEffect(() => {
    document.title = page ? `${page.title} · Slotwise` : "Slotwise";
    // A link that went with its page would leave the keyboard at the top of the navigation.
    if (document.activeElement === document.body)
      document.getElementById("content")?.focus({ preventScroll: true });
  }, [page]);
  return (
    <StatusContext value={status.data}>
      <a class="skip button" href="#content">
        Skip to the content
      </a>
      <Sidebar current={page} store={status.data?.store} />
      <main>
        {problem ? (
          <Empty>
            {problem} <a href={location.pathname}>Open the page without its filters.</a>
          </Empty>
        ) : (
          <>
            <Header page={page} store={status.data?.store} />
            <Loaded of={status}>{(data) => <Content page={page} status={data} />}</Loaded>
          </>
        )}
      </main>
    </StatusContext>
  );
}
