import { BarChart, type BarSeriesOption, LineChart, type LineSeriesOption } from "echarts/charts";
import { GridComponent, type GridComponentOption } from "echarts/components";
import { type ComposeOption, type ECharts, init, use } from "echarts/core";
import { SVGRenderer } from "echarts/renderers";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

// Only what is listed here is in the bundle.
use([BarChart, LineChart, GridComponent, SVGRenderer]);

export type PlotOption = ComposeOption<BarSeriesOption | LineSeriesOption | GridComponentOption>;

export const AXIS_TEXT = { color: "var(--muted)", fontSize: 11, fontFamily: "Inter, sans-serif" };

interface PlotProps {
  /** Redrawn when this function changes: memoize it where the parent redraws often. */
  option: (widthPx: number) => PlotOption;
  height: number;
  onReady?: (chart: ECharts) => void;
}

/** An ECharts drawing that follows its container's width. For a time series, use `Chart`. */
export function Plot({ option, height, onReady }: PlotProps) {
  const element = useRef<HTMLDivElement>(null);
  const chart = useRef<ECharts | null>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const container = element.current;
    if (!container) return;
    const instance = init(container, null, { renderer: "svg" });
    const observer = new ResizeObserver(() => setWidth(container.clientWidth));
    observer.observe(container);
    setWidth(container.clientWidth);
    chart.current = instance;
    onReady?.(instance);
    return () => {
      observer.disconnect();
      instance.dispose();
    };
  }, []);
  useLayoutEffect(() => {
    const instance = chart.current;
    if (width > 0 && (instance?.getWidth() !== width || instance.getHeight() !== height)) instance?.resize();
  }, [width, height]);
  useLayoutEffect(() => {
    if (width > 0) chart.current?.setOption({ animation: false, ...option(width) }, { notMerge: true });
  }, [option, width]);
  return <div ref={element} class="plot" style={{ height: `${height}px` }} />;
}
