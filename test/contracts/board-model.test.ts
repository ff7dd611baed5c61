import fc from "fast-check";
import { expect, it } from "vitest";
import { DAY, HOUR } from "../../lib/model/time.ts";
import { describeOnBothStores } from "../support/board.ts";

const PRIORITIES = ["high", "medium", "low"];
const DAYS = { ephemeral: 1, short: 7, permanent: Infinity };

const labelOf = ({ token, agent_id }) => [token, agent_id].filter(Boolean).join("/");

/** The board as docs/board.md describes it, with no store and no sweep. Each step gives its outcome. */
class Model {
  now = 0;
  tasks = [];
  news = [];

  get open() {
    return this.tasks.filter((task) => !task.done && this.endOf(task) > this.now);
  }

  /** A claim and a question keep a task, which then expires with the write that ends them. */
  endOf(task) {
    return task.question ? Infinity : Math.max(task.expires, task.claim?.until ?? 0, task.touched ?? 0);
  }

  expiredParts(task) {
    return this.tasks.filter((part) => part.parent === task && !part.done && !this.open.includes(part));
  }

  /** Gives the kinds of news that a named agent has not heard, and forgets them. */
  hear(who) {
    const heard = this.news.filter(({ to }) => to === labelOf(who));
    this.news = this.news.filter((one) => !heard.includes(one));
    return heard.map(({ kind }) => kind);
  }

  tell(who, kind, from, task) {
    if (who?.agent_id && labelOf(who) !== labelOf(from)) this.news.push({ to: labelOf(who), kind, task });
  }

  ancestors(task) {
    const found = [];
    for (let above = task.parent; this.open.includes(above) && !found.includes(above); above = above.parent) {
      found.push(above);
    }
    return found;
  }

  dependencies(task) {
    const passedDown = (above) =>
      above.needs.filter((needed) => !this.open.includes(needed) || !this.ancestors(needed).includes(above));
    return [...new Set([...task.needs, ...this.ancestors(task).flatMap(passedDown)])];
  }

  waitsFor(task) {
    return this.open.filter((other) => other.parent === task || this.dependencies(task).includes(other));
  }

  /** Whether the open tasks could all be finished, one after another. */
  isFinishable() {
    const finished = new Set();
    const isFree = (task) => !finished.has(task) && this.waitsFor(task).every((other) => finished.has(other));
    for (let task = this.open.find(isFree); task; task = this.open.find(isFree)) finished.add(task);
    return finished.size === this.open.length;
  }

  get ready() {
    return this.ordered
      .filter((task) => task.status === "todo" && !task.question)
      .filter((task) => this.waitsFor(task).length + this.expiredParts(task).length === 0);
  }

  get ordered() {
    return PRIORITIES.flatMap((priority) => this.open.filter((task) => task.priority === priority));
  }

  holds(task, who) {
    return who.agent_id !== undefined && task.claim?.token === who.token && task.claim.agent_id === who.agent_id;
  }

  move(task, { status, who, force }) {
    if (!this.open.includes(task)) return "not_found";
    const putsDown = who.agent_id === undefined && who.token === task.claim?.token && status !== "doing";
    if (task.claim?.until > this.now && !this.holds(task, who) && !putsDown && !force) return "conflict";
    if (status === "done") this.tell(task.question?.by, "unanswered", who);
    if (status === "done") this.withdraw(task);
    this.tell(task.claim, "takeover", who);
    Object.assign(task, { status, done: status === "done", touched: this.now });
    task.claim = status === "doing" ? { ...who, until: this.now + 4 * HOUR } : undefined;
    return "ok";
  }

  withdraw(task) {
    this.news = this.news.filter((one) => one.kind !== "question" || one.task !== task);
    task.notes.push(...(task.question ? ["?"] : []));
    task.question = undefined;
  }

  /** One question at a time, and always to bob/b. */
  converse(task, { who }) {
    if (!this.open.includes(task)) return "not_found";
    if (this.holds(task, who)) task.claim = { ...who, until: this.now + 4 * HOUR };
    task.touched = this.now;
    const asker = task.question?.by;
    if (!asker) {
      task.question = { by: who };
      this.tell({ token: "bob", agent_id: "b" }, "question", who, task);
      return "ok";
    }
    this.withdraw(task);
    task.notes.push("!");
    this.tell(asker, "answer", who);
    if (task.claim?.until > this.now && labelOf(task.claim) !== labelOf(asker)) this.tell(task.claim, "answer", who);
    return "ok";
  }

  next({ who, tags = [] }) {
    const isHandedOut = (task) => this.holds(task, who) && task.claim.untouched && task.claim.until > this.now;
    const earlier = this.open.find((task) => isHandedOut(task) && tags.every((tag) => task.tags.includes(tag)));
    const offered = this.ready
      .filter((task) => [undefined, who.token, who.agent_id].includes(task.assignee))
      .filter((task) => tags.every((tag) => task.tags.includes(tag)));
    const task = earlier ?? offered.find((own) => own.assignee && own.priority === offered[0].priority) ?? offered[0];
    if (task) this.move(task, { status: "doing", who });
    if (task) task.claim.untouched = true;
    return task;
  }

  update(task, { who, priority, duration, note, tags, assignee, restore, stale }, { needed, parent }) {
    const restores = restore && !task.done && this.endOf(task) <= this.now && this.endOf(task) + 30 * DAY > this.now;
    if (!this.open.includes(task) && !restores) return "not_found";
    const before = { parent: undefined, ...task };
    const refuse = (code) => Object.assign(task, before) && code;
    if (stale && priority && priority !== task.priority && task.priorityEdited) return "conflict";
    if (parent && parent !== task.parent && !this.open.includes(parent)) return "not_found";
    const keepFor = (kept) => Object.assign(task, { duration: kept, expires: this.now + DAYS[kept] * DAY });
    if (restores) keepFor(task.duration);
    const { expires } = task;
    if (parent && parent !== task.parent) {
      if (DAYS[parent.duration] > DAYS[task.duration]) keepFor(parent.duration);
      if (task.priority === "medium" && !task.priorityEdited) task.priority = parent.priority;
    }
    if (duration) keepFor(duration);
    Object.assign(task, { needs: needed ? [needed] : task.needs, parent: parent ?? task.parent });
    if (!this.isFinishable()) return refuse("invalid");
    task.priority = priority ?? task.priority;
    task.priorityEdited ||= task.priority !== before.priority;
    if (task.priority !== before.priority || task.expires !== expires) this.passDown(task, before);
    task.tags = tags ?? task.tags;
    task.assignee = (assignee ?? task.assignee) || undefined;
    if (note) task.notes.push(note);
    if (note && task.claim?.until > this.now) this.tell(task.claim, "note", who);
    if (this.holds(task, who)) task.claim = { ...who, until: this.now + 4 * HOUR };
    return restores ? "restored" : "ok";
  }

  passDown(task, before) {
    for (const part of this.open.filter((other) => this.ancestors(other).includes(task))) {
      if (part.duration === before.duration && task.expires > part.expires) {
        Object.assign(part, { duration: task.duration, expires: task.expires });
      }
      if (part.priority === before.priority && part.priority !== task.priority) {
        Object.assign(part, { priority: task.priority, priorityEdited: true });
      }
    }
  }

  /** The notes that a task has from each finished one. */
  handover(task) {
    const sources = [...this.dependencies(task), ...this.tasks.filter((other) => other.parent === task)];
    return Object.fromEntries(
      sources.filter((one) => one.done && one.notes.length).map((one) => [one.id, one.notes.toSorted()]),
    );
  }

  list() {
    return this.ordered.map((task) => {
      const parts = this.tasks.filter((part) => part.parent === task);
      const progress = { done: parts.filter((part) => part.done).length, total: parts.length };
      return {
        ...{ id: task.id, status: task.status, priority: task.priority, tags: task.tags },
        assignee: task.assignee ?? null,
        waiting: task.question !== undefined,
        duration: task.duration,
        parent: task.parent?.id ?? null,
        ...(parts.length > 0 && { progress }),
        holder: task.claim ? labelOf(task.claim) : null,
        lease: task.claim ? { state: task.claim.until > this.now ? "active" : "lapsed" } : null,
        blockers: this.dependencies(task).flatMap((needed) => (this.open.includes(needed) ? { id: needed.id } : [])),
      };
    });
  }
}

const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const who = fc.record({ token: fc.constantFrom("ann", "ann", "bob"), agent_id: fc.constantFrom("a", "b", undefined) });
const priority = fc.constantFrom(...PRIORITIES);
const duration = fc.constantFrom(...Object.keys(DAYS));
const tags = maybe(fc.subarray(["ui", "db"]));
const note = maybe(fc.constantFrom("x", "y"));
/** Counted from the newest, so that most steps meet a task that is still open. */
const which = fc.nat(3);
const step = (weight, kind, fields) => ({ weight, arbitrary: fc.record({ kind: fc.constant(kind), ...fields }) });
const steps = fc.oneof(
  step(3, "create", { priority, duration }),
  step(6, "move", {
    which,
    who,
    force: fc.nat(5).map((n) => n === 0),
    status: fc.constantFrom("todo", "todo", "doing", "doing", "review", "done"),
  }),
  step(2, "converse", { which, who }),
  step(2, "next", { who, tags }),
  step(4, "update", { which, who, note, needs: maybe(which), partOf: maybe(which), duration: maybe(duration) }),
  step(2, "update", { which, who, note, tags, assignee: maybe(fc.constantFrom("a", "bob", "")) }),
  step(2, "update", { which, who, priority, stale: fc.boolean() }),
  step(2, "update", { which: fc.nat(6), who, restore: fc.constant(true) }),
  step(2, "wait", { time: fc.constantFrom(HOUR, 3 * HOUR, 4 * HOUR, DAY, 6 * DAY) }),
  step(1, "sweep", {}),
);

describeOnBothStores("any sequence of steps", (open) => {
  it("leaves the board as a simple model says, even when some writes never reach Chroma", async () => {
    const board = await open();
    const model = new Model();
    const outcomes = new Set();
    let writes = 0;
    if (board.chroma) {
      board.chroma.gate.intercept = async ({ isWrite, forward }) =>
        isWrite && ++writes % 3 === 0 ? Response.json({ message: "refused" }, { status: 400 }) : forward();
    }
    const pick = (index) => (index === undefined ? undefined : model.tasks.at(-1 - (index % model.tasks.length)));

    function expectDetails({ notes, handover }, task) {
      if (!notes) return;
      const texts = (some) => some.map(({ text }) => text);
      const inherited = handover.filter((one) => one.notes.length).map((one) => [one.task_id, texts(one.notes).sort()]);
      expect(texts(notes).sort(), "its notes").toEqual(task.notes.toSorted());
      expect(Object.fromEntries(inherited), "its hand-over").toEqual(model.handover(task));
      if (inherited.length > 0) outcomes.add("handed over");
    }

    function expectNews({ notices = [] }, who) {
      const kinds = notices.map(({ kind }) => kind);
      if (who.agent_id) expect(kinds, `the news for ${labelOf(who)}`).toEqual(model.hear(who));
      for (const kind of kinds) outcomes.add(kind);
    }

    const run = {
      async create({ priority, duration }) {
        const id = await board.add("task", { priority, duration });
        const expires = model.now + DAYS[duration] * DAY;
        model.tasks.push({ id, priority, duration, expires, status: "todo", needs: [], notes: [], tags: [] });
      },
      wait({ time }) {
        board.wait(time);
        model.now += time;
      },
      sweep: () => board.trySweep(),
      async next(next) {
        const reply = await board.ok("next", { tags: next.tags, agent_id: next.who.agent_id }, next.who.token);
        const task = model.next(next);
        expect(reply.task?.id).toBe(task?.id);
        expectNews(reply, next.who);
        if (reply.repeated) outcomes.add("repeated");
        outcomes.add(task ? "claimed" : "nothing ready");
        if (task) expectDetails(reply.task, task);
      },
      move: (next) => edit(next, { new_status: next.status, force: next.force }),
      converse: (next) => edit(next, pick(next.which).question ? { answer: "!" } : { ask: "?", to: "bob/b" }),
      update(next) {
        const { priority, duration, note, tags, assignee, restore, stale } = next;
        const [needed, parent] = [pick(next.needs), pick(next.partOf)];
        const links = { depends_on: needed && [needed.id], parent: parent?.id };
        const fields = { priority, duration, note, tags, assignee, restore, revision: stale ? 1 : undefined };
        return edit(next, { ...fields, ...links }, { needed, parent });
      },
    };

    async function edit(next, args, links) {
      const { kind, who } = next;
      const task = pick(next.which);
      const reply = await board.call(
        kind === "move" ? kind : "update",
        { task_id: task.id, agent_id: who.agent_id, ...args },
        who.token,
      );
      const expected = model[kind](task, next, links);
      expect(reply.code ?? (reply.restored ? "restored" : "ok"), JSON.stringify(next)).toBe(expected);
      if (reply.task) expectDetails(reply.task, task);
      if (reply.task) expectNews(reply, who);
      outcomes.add(expected);
    }

    // A hand-over takes several steps in a row, which chance seldom makes.
    const someone = { token: "ann" };
    const opening = [
      ...Array(2).fill({ kind: "create", priority: "low", duration: "permanent" }),
      { kind: "update", which: 0, who: someone, needs: 1 },
      { kind: "update", which: 1, who: someone, note: "x" },
      { kind: "move", which: 1, who: someone, status: "done" },
      { kind: "next", who: someone },
    ];
    for (const next of [...opening, ...fc.sample(steps, { seed: 20270104, numRuns: board.chroma ? 200 : 500 })]) {
      await run[next.kind](next);
      expect(await board.all("details", "tasks"), JSON.stringify(next)).toMatchObject(model.list());
      expect((await board.ok("list", { ready: true })).tasks).toMatchObject(model.ready.map(({ id }) => ({ id })));
    }
    const usual = ["ok", "conflict", "not_found", "claimed", "nothing ready", "handed over", "question", "answer"];
    const rarer = board.chroma ? [] : ["invalid", "restored", "repeated", "takeover", "note", "unanswered"];
    expect([...outcomes]).toEqual(expect.arrayContaining([...usual, ...rarer]));
  });
});
