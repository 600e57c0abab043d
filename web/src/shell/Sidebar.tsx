import { Icon } from "../components/Icon.tsx";
import { formatBytes, formatNumber } from "../lib/format.ts";
import type { Status } from "../lib/status.ts";
import { href } from "../lib/url.ts";
import { PAGES, type Page } from "../pages/index.ts";

export function Sidebar({ current, store }: { current?: Page; store?: Status["store"] }) {
  const sections = Map.groupBy(
    PAGES.filter(({ icon }) => icon),
    ({ section }) => section,
  );
  return (
    <aside class="sidebar">
      <div>
        <a class="brand" href={href("/")}>
          <img src="/icon.svg" alt="" width={26} height={26} />
          Slotwise
        </a>
        <nav aria-label="Pages">
          {[...sections].map(([section, pages]) => (
            <div key={section}>
              {section && <div class="nav-section">{section}</div>}
              {pages.map((page) => (
                <a
                  key={page.path}
                  href={href(page.path)}
                  aria-current={page === current ? "page" : undefined}
                >
                  {page.icon && <Icon of={page.icon} />}
                  {page.title}
                </a>
              ))}
            </div>
          ))}
        </nav>
        {store && !store.empty && (
          <p class="store-size">
            {formatNumber(store.jobs)} {store.jobs === 1 ? "job" : "jobs"} stored
            <br />
            {formatBytes(store.size_bytes)}
          </p>
        )}
      </div>
    </aside>
  );
}
