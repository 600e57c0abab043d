import type { ComponentChildren } from "preact";

interface CardProps {
  title: string;
  description?: ComponentChildren;
  /** Controls to the right of the title. */
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function Card({ title, description, actions, children }: CardProps) {
  return (
    <section class="card" aria-label={title}>
      <header>
        <div class="card-heading">
          <h2>{title}</h2>
          {description && <p>{description}</p>}
        </div>
        {actions && <div class="toolbar">{actions}</div>}
      </header>
      {children}
    </section>
  );
}

/** Cards side by side, or stacked where the window is narrow. */
export function Columns({ children }: { children: ComponentChildren }) {
  return <div class="columns">{children}</div>;
}
