const COMMENT_START = /^\s*(?:\/\/|\/\*|\*(?:\s|\/|$)|#(?:\s|$)|--\s)/;

/** Which of some lines are prose. It is a guess that needs no parser, and only ever moves a rank or an excerpt. */
export function commentFlags(lines: string[]): boolean[] {
  let isInDocstring = false;
  return lines.map((text) => {
    const quotes = text.includes('"""') ? text.split('"""').length - 1 : 0;
    const isComment = isInDocstring || quotes > 0 || COMMENT_START.test(text);
    if (quotes % 2 === 1) isInDocstring = !isInDocstring;
    return isComment;
  });
}

export function withoutComments(lines: string[]): string[] {
  const isComment = commentFlags(lines);
  return lines.filter((_, at) => !isComment[at]);
}
