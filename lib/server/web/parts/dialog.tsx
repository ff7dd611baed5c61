import { createContext, useContext } from "hono/jsx";
import { type Query, useVisit } from "../visit.ts";
import { Form, Hidden } from "./controls.tsx";
import type { Html, Wrapping } from "./html.ts";
import { Icon } from "./icon.tsx";
import { Banner } from "./text.tsx";

interface OpensProps {
  /** The page that holds the dialog. The script takes it from there; without the script, the browser goes there. */
  href: string;
  query?: Query;
  /** The id of a `BlankDialog` that the script shows instead. */
  blank?: string;
  id?: string;
  class?: string;
}

/** A button that opens a dialog. */
export function Opens({ href, query, blank = "", id, children, ...button }: Wrapping<OpensProps>): Html {
  const visit = useVisit();
  const [path, search] = href.split("?");
  const values = { ...Object.fromEntries(new URLSearchParams(search)), next: visit.here(), ...query };
  return (
    <form id={id} action={path} data-opens={blank}>
      <Hidden values={values} />
      <button type="submit" aria-haspopup="dialog" {...button}>
        {children}
      </button>
    </form>
  );
}

/** The main button of a page that lists things. */
export function OpensNew({ children, ...opens }: Wrapping<OpensProps>): Html {
  return (
    <Opens class="primary" {...opens}>
      <Icon name="plus" />
      {children}
    </Opens>
  );
}

/** A blank dialog is drawn with the page that it will lead back to. */
const IsBlank = createContext(false);

export function BlankDialog({ id, children }: Wrapping<{ id: string }>): Html {
  return (
    <template id={id}>
      <IsBlank.Provider value={true}>{children}</IsBlank.Provider>
    </template>
  );
}

interface DialogProps {
  title: string;
  action: string;
  submit: string;
  values?: Query;
  destroys?: boolean;
  /** Keeps what was typed under this name when the dialog closes. Otherwise closing discards it. */
  draft?: string;
}

const CLASH =
  "Someone else changed this while you were editing, so nothing was saved. " +
  "The fields that you left alone now hold their changes, and any that clash show their version below. " +
  "Check them, and save again.";

/** A form in a modal dialog. It leads back to the page that it was opened from. */
export function Dialog({ title, submit, destroys, values, children, ...form }: Wrapping<DialogProps>): Html {
  const visit = useVisit();
  const next = visit.form.next ?? visit.query.next ?? (useContext(IsBlank) ? visit.here() : undefined);
  return (
    <dialog open aria-label={title}>
      <Form class="stack" values={{ next, ...values }} {...form}>
        <h2>{title}</h2>
        {visit.clashed && <Banner text={CLASH} failed />}
        {children}
        <footer class="row">
          {form.draft && (
            <button type="button" class="quiet" data-close data-discard hidden>
              Discard the draft
            </button>
          )}
          <button type="button" data-close>
            Cancel
          </button>
          <button type="submit" class={destroys ? "danger" : "primary"}>
            {submit}
          </button>
        </footer>
      </Form>
    </dialog>
  );
}
