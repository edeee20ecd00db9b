// Saves each report as it looks wide, dark, on a phone, in grey and on paper.
import { PHONE, makeReports } from "./reports.ts";

const { urls, open, close } = await makeReports();
const TALL = { viewport: { width: 1100, height: 4000 } };
const LOOKS = {
  wide: TALL,
  dark: { ...TALL, colorScheme: "dark" },
  phone: { viewport: { ...TALL.viewport, width: PHONE.viewport.width } },
} as const;

for (const [name, url] of Object.entries(urls)) {
  for (const [look, options] of Object.entries(LOOKS)) {
    const { page } = await open(url, options);
    await page.screenshot({ path: `screenshots/${name}-${look}.png` });
    if (look !== "wide") continue;
    await page.screenshot({ path: `screenshots/${name}-grey.png`, style: "html { filter: grayscale(1) }" });
    await page.pdf({ path: `screenshots/${name}.pdf`, margin: { top: 50, right: 50, bottom: 50, left: 50 } });
  }
}
await close();
