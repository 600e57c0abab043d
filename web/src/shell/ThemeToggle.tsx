import { Moon, Sun } from "lucide";
import { useLayoutEffect, useState } from "preact/hooks";
import { Icon } from "../components/Icon.tsx";

/** The theme follows the system until someone chooses, and the browser remembers the choice. */
export function ThemeToggle() {
  const [chosen, setChosen] = useState(() => localStorage.getItem("theme"));
  useLayoutEffect(() => {
    if (!chosen) return;
    document.documentElement.dataset.theme = chosen;
    localStorage.setItem("theme", chosen);
  }, [chosen]);
  const dark = chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  const other = dark ? "light" : "dark";
  const label = `Switch to the ${other} theme`;
  return (
    <button
      type="button"
      class="icon-button"
      aria-label={label}
      title={label}
      onClick={() => setChosen(other)}
    >
      <Icon of={dark ? Sun : Moon} />
    </button>
  );
}
