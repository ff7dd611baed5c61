import type { Duration } from "../../../model/board.ts";
import { edited } from "../forms.ts";
import { type Query, useVisit } from "../visit.ts";
import type { Html, Wrapping } from "./html.ts";

export type Choice = string | [value: string, label: string];

export const DURATION_CHOICES: [Duration, string][] = [
  ["ephemeral", "1 day"],
  ["short", "7 days"],
  ["medium", "30 days"],
  ["long", "90 days"],
  ["permanent", "For good"],
];

interface FormProps {
  action: string;
  id?: string;
  class?: string;
  /** Sent with whatever is typed. `next` is the page to go to afterwards. */
  values?: Query;
  /** Keeps what was typed under this name until it is sent, even if the page is left. */
  draft?: string;
  /** The browser sends it, and not the script, which would keep the page around it. */
  leavesPage?: boolean;
}

export function Hidden({ values }: { values: Query }): Html {
  const given = Object.entries(values).filter(([, value]) => value !== undefined && value !== null);
  return (
    <>
      {given.map(([name, value]) => (
        <input type="hidden" name={name} value={String(value)} />
      ))}
    </>
  );
}

/** A form that changes something. */
export function Form({ values, leavesPage, draft, children, ...attributes }: Wrapping<FormProps>): Html {
  return (
    <form method="post" data-in-place={leavesPage ? undefined : ""} data-draft={draft} {...attributes}>
      <Hidden values={{ csrf: useVisit().visitor.csrf, ...values }} />
      {children}
    </form>
  );
}

interface FieldProps {
  label: string;
  name: string;
  value?: string;
  id?: string;
  placeholder?: string;
  required?: boolean;
  type?: "date";
  /** Makes it a text area of this height. */
  rows?: number;
  /** Makes it a list to choose from. */
  choices?: readonly Choice[];
  /** Sends `value` along too, so that `edited` can tell whether it was changed. */
  tracked?: boolean;
  /** What is stored, for a field that starts from "As it is" and not from that. */
  current?: string;
}

function Control({ value, rows, choices, ...attributes }: Omit<FieldProps, "label" | "tracked" | "current">): Html {
  // HTML drops a text area's first newline.
  if (rows) return <textarea rows={rows} {...attributes}>{`\n${value ?? ""}`}</textarea>;
  if (!choices) return <input type="text" autocomplete="off" value={value} {...attributes} />;
  const pairs = choices.map((choice): [string, string] => (typeof choice === "string" ? [choice, choice] : choice));
  // A shared address may name a choice that is no longer offered. The form must still show what was asked.
  if (value && !pairs.some(([known]) => known === value)) pairs.push([value, value]);
  return (
    <select {...attributes}>
      {pairs.map(([choice, label]) => (
        <option value={choice} selected={choice === value}>
          {label}
        </option>
      ))}
    </select>
  );
}

function labelOf(value: string, choices: readonly Choice[] = []): string {
  return choices.find((choice) => typeof choice !== "string" && choice[0] === value)?.[1] ?? value;
}

/** After a clash, a tracked field that was edited holds what was typed, and shows what is stored if that is news. */
export function Field({ label, tracked, value = "", current, ...control }: FieldProps): Html {
  const { form, clashed } = useVisit();
  const { name, choices, rows } = control;
  // A box of one line drops line breaks, which would make a field that nobody touched look edited.
  const shown = rows ? value : value.replace(/[\r\n]+/g, " ");
  const stored = current ?? shown;
  const storedBefore = form[`${current === undefined ? "was" : "stored"}_${name}`];
  const typed = tracked && clashed ? edited(form)[name] : undefined;
  const clashes = typed !== undefined && stored !== typed && stored !== storedBefore;
  return (
    <div class="field">
      {/* biome-ignore lint/a11y/noLabelWithoutControl: `Control` is the control. */}
      <label>
        <span>{label}</span>
        <Control value={typed ?? shown} {...control} />
      </label>
      {tracked && <Hidden values={{ [`was_${name}`]: shown, [`stored_${name}`]: current }} />}
      {clashes && (
        <p class="clash prose">
          <strong>Changed meanwhile to:</strong> {labelOf(stored, choices) || "nothing"}
        </p>
      )}
    </div>
  );
}

/** Choosing a time starts it again, so an edit must be able to leave it alone. */
export function KeepFor({ current }: { current: Duration }): Html {
  const choices: Choice[] = [["", "As it is"], ...DURATION_CHOICES];
  return <Field label="Keep for" name="duration" choices={choices} current={current} tracked />;
}

/** A form whose fields go into the address. The browser must not refill them after Back. */
export function Filters({ children, ...form }: Wrapping<{ class?: string }>): Html {
  return (
    <form class={`filters ${form.class ?? "stack"}`} autocomplete="off">
      {children}
    </form>
  );
}

/** The last of some filters: the first and last day in UTC, and the button that applies them all. */
export function PeriodFields(): Html {
  const { since, until, ref } = useVisit().query;
  return (
    <>
      <Field label="From" name="since" type="date" value={since} />
      <Field label="To" name="until" type="date" value={until} />
      <Hidden values={{ ref }} />
      <button type="submit">Filter</button>
    </>
  );
}

/** A filter that is on or off. */
export function Check({ name, children }: Wrapping<{ name: string }>): Html {
  return (
    <label class="check">
      <input type="checkbox" name={name} value="true" checked={useVisit().query[name] !== undefined} />
      {children}
    </label>
  );
}

/** The text box at the top of a page that looks something up. It takes the keyboard if it `leads` and is empty. */
export function Lookup(props: {
  name: string;
  label: string;
  placeholder: string;
  submit: string;
  leads?: boolean;
}): Html {
  const { name, label, placeholder, submit, leads = true } = props;
  const value = useVisit().query[name];
  return (
    <div class="lookup">
      <input
        type="search"
        name={name}
        value={value}
        aria-label={label}
        placeholder={placeholder}
        autofocus={leads && !value}
      />
      <button type="submit" class="primary">
        {submit}
      </button>
    </div>
  );
}
