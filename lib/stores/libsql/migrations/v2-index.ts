export const INDEX_CHANGES: string[] = [];
