import { create, find, findAll } from "./dom.ts";

/** Something that was chosen in a picker. It is a ticked box, so the form sends it by itself. */
export interface Pick {
  value: string;
  label: string;
}

export function picksOf(picker: HTMLElement): Pick[] {
  return findAll<HTMLInputElement>(".picks input:checked", picker).map((box) => ({
    value: box.value,
    label: box.parentElement?.textContent ?? "",
  }));
}

export function addPick(picker: HTMLElement, { value, label }: Pick): void {
  const { name, single } = picker.dataset;
  for (const box of findAll<HTMLInputElement>(".picks [type=checkbox]", picker)) {
    if (single !== undefined || box.value === value) box.closest("li")?.remove();
  }
  const box = create("input", { type: "checkbox", name, value, checked: true });
  // The server draws the dialog again after a clash, and then needs the name.
  const named = create("input", { type: "hidden", name: `label_${value}`, value: label });
  find(".picks", picker)?.append(create("li", {}, create("label", { className: "check" }, box, label), named));
}
