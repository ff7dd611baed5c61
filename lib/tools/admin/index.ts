import { activityList } from "./activity.ts";
import { checkStores } from "./check-stores.ts";
import { closeTasks } from "./close-tasks.ts";
import { memberAdd, memberList, memberRemove, memberUpdate } from "./members.ts";
import {
  projectCreate,
  projectDelete,
  projectLink,
  projectList,
  projectShare,
  projectUnlink,
  projectUnshare,
} from "./projects.ts";
import { refDrop, refList, refSetDefault } from "./refs.ts";
import { sweepNow } from "./sweep-now.ts";
import { tokenCreate, tokenList, tokenRevoke } from "./tokens.ts";
import { trackIssue } from "./track-issue.ts";
import { wellExport, wellImport } from "./wells-transfer.ts";
import { whoami } from "./whoami.ts";

export const ADMIN_TOOLS = [
  whoami,
  tokenCreate,
  tokenList,
  tokenRevoke,
  memberAdd,
  memberList,
  memberUpdate,
  memberRemove,
  projectList,
  projectCreate,
  projectLink,
  projectUnlink,
  projectShare,
  projectUnshare,
  projectDelete,
  refList,
  refDrop,
  refSetDefault,
  closeTasks,
  trackIssue,
  activityList,
  sweepNow,
  checkStores,
  wellExport,
  wellImport,
];
