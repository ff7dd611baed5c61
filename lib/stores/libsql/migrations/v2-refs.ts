export const REF_CHANGES: string[] = [];
