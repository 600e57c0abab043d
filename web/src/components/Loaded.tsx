import { CircleAlert } from "lucide";
import type { ComponentChildren } from "preact";
import { type Resource, refresh } from "../lib/api.ts";
import { Icon } from "./Icon.tsx";

function Failure({ message }: { message: string }) {
  return (
    <div class="failure" role="alert">
      <Icon of={CircleAlert} />
      <span>{message}</span>
      <button type="button" class="button" onClick={refresh}>
        Try again
      </button>
    </div>
  );
}

export function Empty({ children }: { children?: ComponentChildren }) {
  return <p class="empty">{children ?? "Nothing matches these dates and filters."}</p>;
}

interface LoadedProps<T> {
  of: Resource<T>;
  /** Of the placeholder, in pixels. */
  height?: number;
  children: (data: T) => ComponentChildren;
}

/** Shows a placeholder, the error or the data, which is dimmed while newer data is on its way. */
export function Loaded<T>({ of, height = 160, children }: LoadedProps<T>) {
  if (of.error !== undefined) return <Failure message={of.error} />;
  if (of.data === undefined) {
    return (
      <div class="skeleton" style={{ height: `${height}px` }} role="status" aria-label="Loading" aria-busy />
    );
  }
  return (
    <div class="loaded" aria-busy={of.loading}>
      {children(of.data)}
    </div>
  );
}

/** Two resources as one, for something that needs both. */
export function both<A, B>(first: Resource<A>, second: Resource<B>): Resource<[A, B]> {
  return {
    url: first.url,
    data: first.data && second.data ? [first.data, second.data] : undefined,
    error: first.error ?? second.error,
    loading: first.loading || second.loading,
  };
}
