export function find<Found extends Element = HTMLElement>(
  selector: string,
  within: ParentNode = document,
): Found | undefined {
  return within.querySelector<Found>(selector) ?? undefined;
}

export function findAll<Found extends Element = HTMLElement>(selector: string, within: ParentNode = document): Found[] {
  return [...within.querySelectorAll<Found>(selector)];
}

export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Handles an event in whatever matches the selector, be it on the page now or put there later. */
export function on<Type extends keyof HTMLElementEventMap, Target extends Element = HTMLElement>(
  type: Type,
  selector: string,
  handle: (target: Target, event: HTMLElementEventMap[Type]) => unknown,
): void {
  // While capturing, since some events do not bubble.
  document.documentElement.addEventListener(
    type,
    (event) => {
      const target = event.target instanceof Element && event.target.closest<Target>(selector);
      if (target) handle(target, event);
    },
    { capture: true },
  );
}

/** Handles keys that are pressed without Ctrl, Alt or Meta, outside any field or dialog. */
export function onShortcut(keys: string[], handle: (event: KeyboardEvent) => unknown): void {
  on("keydown", "body", (_, event) => {
    const isTyping = (event.target as Element).closest("input, textarea, select, dialog");
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    if (keys.includes(event.key)) handle(event);
  });
}

/** What a form would send. */
export function fieldsOf(form: HTMLFormElement, submitter?: HTMLElement | null): URLSearchParams {
  return new URLSearchParams([...new FormData(form, submitter)] as string[][]);
}
