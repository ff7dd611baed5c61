/** `Closes t_1, t_2 and t_3`, anywhere in a message. */
const IN_A_SENTENCE = /\bclose[sd]?:?[ \t]+(t_\w+(?:(?:,| and|, and)?[ \t]+t_\w+|,t_\w+)*)/gi;
/** An imported task may have any id. It looks like a word, so it counts only on a line of its own. */
const ON_ITS_OWN_LINE = /^close[sd]?:?[ \t]+(\w(?:[\w.-]{0,62}\w)?)\.?[ \t]*$/gim;
const TASK_ID = /\bt_\w{1,62}\b/g;

/** The ids of the tasks that commit messages say they close. */
export function closedBy(messages: string[]): string[] {
  const ids = messages.flatMap((message) => [
    ...[...message.matchAll(IN_A_SENTENCE)].flatMap(([, listed = ""]) => listed.match(TASK_ID) ?? []),
    ...[...message.matchAll(ON_ITS_OWN_LINE)].flatMap(([, id]) => id ?? []),
  ]);
  return [...new Set(ids)];
}
