/** Questions about Linux 6.1, each with something that a right reply has. */
import type { Question } from "../speed/questions.ts";

const about = (entries: Record<string, string>): Question[] =>
  Object.entries(entries).map(([query, answer]) => ({ query, answer: new RegExp(answer) }));

export const NAMES = about({
  try_to_wake_up: "kernel/sched/core.c",
  ext4_readdir: "fs/ext4/dir.c",
  usb_submit_urb: "drivers/usb/core/urb.c",
  blk_mq_start_request: "block/blk-mq.c",
  do_mmap: "mm/(no)?m",
});

export const COMMON_WORDS = about({
  "device error status": "(?:error|status)",
  "return data size": "(?:data|size)",
  "struct value index": "(?:value|index)",
});

export const REPORTS = about({
  [`Mounting an ext4 file system that was not unmounted cleanly hangs for minutes. The orphan list
  is being cleaned up, and the log shows that the same inode is truncated again and again, so the
  list seems to have a cycle. When the device is read-only the mount returns an error and the status
  in the superblock is not updated. We would expect the cleanup to stop at a bad orphan inode, report
  the error, and let fsck repair it.`]: "fs/ext4/",
  [`A USB hub on a laptop dock disconnects its devices after the system resumes from suspend. The hub
  driver reads the port status, sees that the connection has changed, and resets the port, but the
  reset times out with an error and the device is enumerated again with a new address. Storage
  devices lose their mounts. It should wait for the port to finish its warm reset before it gives up
  on the device.`]: "drivers/usb/",
});

export const CALLERS = about({
  try_to_wake_up: "wake_up_process",
  ext4_orphan_cleanup: "ext4_fill_super",
  __alloc_pages_slowpath: "__alloc_pages",
  hub_port_reset: "hub_port_init",
});

/** Each is on fewer lines than a page of grep holds. */
export const RARE_NAMES = about({
  try_to_wake_up: "kernel/sched/core.c",
  ext4_orphan_cleanup: "fs/ext4/orphan.c",
  __alloc_pages_slowpath: "mm/page_alloc.c",
  hub_port_reset: "drivers/usb/core/hub.c",
  blk_mq_start_request: "block/blk-mq.c",
});

export const KMALLOC = about({ kmalloc: "kmalloc\\(" });

/** A file that a benchmark may append to, and puts back. */
export const EDITED_FILE = "lib/sort.c";

/** A call of every tool that reads code, the costliest kind of each. */
export const EVERY_READ: [label: string, tool: string, args: Record<string, unknown>][] = [
  ["search by name", "kairos_search", { query: "try_to_wake_up" }],
  ["search in common words", "kairos_search", { query: "device error status" }],
  ["search in a folder", "kairos_search", { query: "device error status", path: "drivers/usb" }],
  ["explore", "kairos_explore", { query: REPORTS[0]?.query }],
  ["status", "kairos_status", {}],
  ["show of the root", "kairos_show", { artifact_id: "." }],
  ["show of a folder", "kairos_show", { artifact_id: "fs/ext4" }],
  ["browse of the root", "kairos_browse", {}],
  ["selective grep", "kairos_grep", { pattern: "try_to_wake_up" }],
  ["grep of a common word", "kairos_grep", { pattern: "return" }],
  ["grep of a pattern with no literal", "kairos_grep", { pattern: "^\\w{70}", regex: true }],
  ["callers", "kairos_trace", { term: "try_to_wake_up", depth: 1, direction: "in" }],
  ["callers of kmalloc", "kairos_trace", { term: "kmalloc", depth: 1, direction: "in" }],
  ["default trace", "kairos_trace", { term: "ext4_readdir" }],
  ["references kmalloc", "kairos_references", { term: "kmalloc" }],
  ["changes", "kairos_changes", {}],
  ["a new well", "kairos_well_create", { name: "benchmark" }],
  ["a glob for it", "kairos_well_add_member", { name: "benchmark", id: "**/*sched*.c" }],
  ["search in it", "kairos_search", { query: "wake up task", well: "benchmark" }],
  ["removing it", "kairos_well_remove", { name: "benchmark", delete: true }],
];
