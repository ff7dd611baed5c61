import { useVisit } from "../visit.ts";
import { BlankDialog } from "./dialog.tsx";
import type { Html } from "./html.ts";
import { Combobox } from "./picker.tsx";

/** On every page of a project, for the key `T`. */
export function FileFinder(): Html {
  const visit = useVisit();
  return (
    <BlankDialog id="finder">
      <dialog class="finder" aria-label="Find a file">
        <div>
          <Combobox
            id="find-file"
            aria-label="Find a file"
            placeholder="A few letters of a path, perhaps with :line"
            data-files={visit.to("suggestions/files")}
            data-source={visit.toSource("")}
          />
        </div>
      </dialog>
    </BlankDialog>
  );
}
