import { render } from "preact";
import { App } from "./shell/App.tsx";
import "./styles/theme.css";
import "./styles/shell.css";
import "./styles/controls.css";
import "./styles/cards.css";
import "./styles/table.css";
import "./styles/chart.css";
import "./styles/diagnose.css";
import "./styles/planner.css";

const root = document.getElementById("app");
if (root) render(<App />, root);
