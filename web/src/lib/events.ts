import { useLayoutEffect, useState } from "preact/hooks";

/** Redraws the component whenever the window fires `type`; returns how often it has. */
export function useWindowEvent(type: string): number {
  const [count, setCount] = useState(0);
  useLayoutEffect(() => {
    const listener = () => setCount((seen) => seen + 1);
    addEventListener(type, listener);
    return () => removeEventListener(type, listener);
  }, [type]);
  return count;
}
