import { LOGO_PATH } from "../assets.ts";
import type { Html } from "./html.ts";

const RING = "M8 2a6 6 0 100 12A6 6 0 008 2z";

/** Strokes on a grid of 16. */
const ICONS = {
  overview: "M2.5 2.5h4.5v4.5H2.5zM9 2.5h4.5v4.5H9zM2.5 9h4.5v4.5H2.5zM9 9h4.5v4.5H9z",
  board: "M2.5 2.5h3v11h-3zM8 2.5v7M11 2.5h2.5v8.5H11z",
  search: "M7 2.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9zM10.5 10.5l3 3",
  source: "M5.5 4.5L2 8l3.5 3.5M10.5 4.5L14 8l-3.5 3.5",
  trace: "M2 6.5h3v3H2zM11 2.5h3v3h-3zM11 10.5h3v3h-3zM5 8h3M11 4H8v8h3",
  references: "M2.5 4h2M7 4h6.5M2.5 8h2M7 8h6.5M2.5 12h2M7 12h6.5",
  memory: "M4 2.5h8v11l-4-3-4 3z",
  catchup: "M2 12.5h12M4.5 10a3.5 3.5 0 017 0M8 2.5V4M3 5l1 1M13 5l-1 1",
  activity: "M1.5 8h3L6.5 3l3 10 2-5h3",
  connect: "M6 2v3M10 2v3M4 5h8v2.5a4 4 0 01-8 0zM8 11.5V14",
  token: "M5.5 7.5a3 3 0 100 6 3 3 0 000-6zM7.7 8.3L13.5 2.5M11 5l2 2",
  person: "M8 2.5a2.75 2.75 0 100 5.5 2.75 2.75 0 000-5.5zM3 13.5c.5-2.3 2.4-3.2 5-3.2s4.5.9 5 3.2",
  folder: "M2 3.5h4L7.5 5H14v7.5H2z",
  file: "M4 2h5l3 3v9H4zM9 2v3h3",
  branch: "M4.5 2.5v11M11.5 3.5V5c0 3-7 2-7 5.5",
  plus: "M8 3v10M3 8h10",
  down: "M4.5 6.5L8 10l3.5-3.5",
  out: "M6.5 2.5h-4v11h4M10.5 5l3 3-3 3M13 8H6",
  clock: `${RING}M8 5v3l2 1.5`,
  blocked: `${RING}M3.8 3.8l8.4 8.4`,
  alert: "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.4v.1",
  todo: RING,
  doing: `${RING}M8 5.2a2.8 2.8 0 010 5.6zM9 6v4`,
  review: `${RING}M8 6a2 2 0 100 4 2 2 0 000-4zM8 7.5v1`,
  done: `${RING}M5.5 8.2l1.8 1.8 3.2-3.7`,
  high: "M4 13V9.5M8 13V6.5M12 13V3",
  medium: "M4 13V9.5M8 13V6.5M12 13v-.1",
  low: "M4 13V9.5M8 13v-.1M12 13v-.1",
};
export type IconName = keyof typeof ICONS;

export function Icon({ name }: { name: IconName }): Html {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}

export function Logo(): Html {
  return (
    <svg class="logo" viewBox="0 0 16 16" aria-hidden="true">
      <path fill-rule="evenodd" d={LOGO_PATH} />
    </svg>
  );
}
