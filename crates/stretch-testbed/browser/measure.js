// Times each step of the tour in Chromium, on a page that draws nothing.

import { Tab, launch, serve } from "./site.js";

const RUNS = 5;

const [site, browser] = [await serve(), await launch()];
try {
  const { page } = await Tab.open(browser);
  await page.goto(`${site.address}files.txt`);
  console.log(`Chromium ${browser.version()}. The first run includes the compiler's warm-up.`);
  for (let run = 1; run <= RUNS; run++) {
    const costs = await page.evaluate(async () => {
      const modules = ["download", "engine", "testbed"].map((name) => import(new URL(`${name}.js`, location)));
      const [{ download }, { startEngine }, { timeSteps }] = await Promise.all(modules);
      window.files ??= await download(() => {});
      return [...timeSteps(files.scenes.get("tour"), await startEngine(files))];
    });
    costs.sort((a, b) => a - b);
    const [median, worst] = [costs[costs.length >> 1], costs.at(-1)].map((cost) => cost.toFixed(1));
    const total = (costs.reduce((sum, cost) => sum + cost) / 1000).toFixed(2);
    const late = costs.filter((cost) => cost > 1000 / 60).length;
    console.log(
      `run ${run}: ${costs.length} steps in ${total} s, median ${median} ms, worst ${worst} ms, ${late} over 1/60 s`,
    );
  }
} finally {
  await browser.close();
  site.stop();
}
