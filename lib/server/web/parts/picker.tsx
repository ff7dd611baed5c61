import type { Pick } from "../browser/picks.ts";
import { listEdits } from "../forms.ts";
import { useVisit } from "../visit.ts";
import { Hidden } from "./controls.tsx";
import type { Html } from "./html.ts";

interface ComboboxProps {
  id: string;
  placeholder: string;
  name?: string;
  "aria-label"?: string;
  "data-files"?: string;
  "data-source"?: string;
}

/** A text box, the list that the script fills under it, and a line for what it has to say about that list. */
export function Combobox({ id, ...box }: ComboboxProps): Html {
  return (
    <>
      <input
        type="text"
        id={id}
        role="combobox"
        aria-controls={`${id}-options`}
        aria-expanded="false"
        aria-autocomplete="list"
        autocomplete="off"
        spellcheck={false}
        {...box}
      />
      {/* biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: the script makes it one. */}
      <ul id={`${id}-options`} role="listbox" aria-label="Suggestions" tabindex={-1} hidden />
      <p class="muted" aria-live="polite" />
    </>
  );
}

interface PickerProps {
  label: string;
  name: string;
  of: "tasks" | "code";
  picked?: Pick[];
  /** A new pick replaces the last. */
  single?: boolean;
}

const PLACEHOLDERS = { tasks: "Find a task by its title", code: "Find a definition or a file" };

/** Chooses tasks or code by name. The form sends each ticked pick. Without the script, the box takes an id. */
export function Picker({ label, name, of, picked = [], single }: PickerProps): Html {
  const visit = useVisit();
  // After a clash, this person's picks are laid over the list as it is now.
  const { added, removed } = listEdits(visit.form, name);
  const isNew = (value: string): boolean => !picked.some((pick) => pick.value === value);
  const labelOf = (value: string): string => visit.form[`label_${value}`] ?? value;
  const shown = [...picked, ...added.filter(isNew).map((value) => ({ value, label: labelOf(value) }))];
  const isTicked = (value: string): boolean =>
    single && added.length > 0 ? added.includes(value) : !removed.includes(value);
  return (
    <div class="field picker" data-name={name} data-single={single} data-suggest={visit.to(`suggestions/${of}`)}>
      <label for={`pick-${name}`}>{label}</label>
      <ul class="picks">
        {shown.map((pick) => (
          <li>
            <label class="check">
              <input type="checkbox" name={name} value={pick.value} checked={isTicked(pick.value)} />
              {pick.label}
            </label>
            {isNew(pick.value) && <Hidden values={{ [`label_${pick.value}`]: pick.label }} />}
          </li>
        ))}
      </ul>
      <Combobox id={`pick-${name}`} name={name} placeholder={PLACEHOLDERS[of]} />
      <Hidden values={{ [`was_${name}`]: picked.map(({ value }) => value).join("\n") }} />
    </div>
  );
}
