import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

interface PopoverProps {
  label: string;
  button: ComponentChildren;
  active?: boolean;
  children: (close: () => void) => ComponentChildren;
}

/** A button that opens a panel. Escape, a click elsewhere or tabbing away closes it. */
export function Popover({ label, button, active, children }: PopoverProps) {
  const [open, setOpen] = useState(false);
  const root = useRef<HTMLDivElement>(null);
  const close = () => {
    setOpen(false);
    root.current?.querySelector("button")?.focus();
  };
  useLayoutEffect(() => {
    const panel = root.current?.querySelector<HTMLElement>(".panel");
    if (!panel) return;
    const overflowPx = panel.getBoundingClientRect().right + 16 - document.body.clientWidth;
    panel.style.left = `${Math.min(0, -overflowPx)}px`;
    panel.querySelector<HTMLElement>("input, button")?.focus();
    const listening = new AbortController();
    const closeIfOutside = ({ target }: Event) => root.current?.contains(target as Node) || setOpen(false);
    addEventListener("pointerdown", closeIfOutside, listening);
    addEventListener("focusin", closeIfOutside, listening);
    addEventListener("keydown", ({ key }) => key === "Escape" && close(), listening);
    return () => listening.abort();
  }, [open]);
  return (
    <div class="popover" ref={root}>
      <button
        type="button"
        class={`button ${active ? "active" : ""}`}
        aria-haspopup="dialog"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      >
        {button}
      </button>
      {open && (
        <div class="panel" role="dialog" aria-label={label}>
          {children(close)}
        </div>
      )}
    </div>
  );
}
