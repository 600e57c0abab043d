import { defineConfig } from "vite";

export default defineConfig({
  root: import.meta.dirname,
  build: {
    outDir: "../build/web",
    emptyOutDir: true,
    // The server embeds these files by name, and its content security policy refuses inline assets.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1000,
    rolldownOptions: {
      output: {
        entryFileNames: "app.js",
        assetFileNames: ({ names }) => (names[0]?.endsWith(".woff2") ? "inter.woff2" : "app[extname]"),
      },
    },
  },
  server: { proxy: { "/api": process.env.SLOTWISE_URL ?? "http://127.0.0.1:8080" } },
});
