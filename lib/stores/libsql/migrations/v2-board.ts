export const BOARD_CHANGES: string[] = [];
