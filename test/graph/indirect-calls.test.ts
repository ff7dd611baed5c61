/** Calls and definitions that are not written as most are. */
import { beforeAll, expect, test } from "vitest";
import { hiveWith } from "../support/hive.ts";
import { edgeLines, filesOf } from "./fixture.ts";

const FILES = filesOf(`
  //- pump.h
  class Pump {
   public:
    explicit Pump(int rate);
    void start();
  };
  enum Mode { SLOW, FAST };
  #ifdef _WIN32
  #define chdir _chdir
  #endif
  //- fleet.cpp
  #include "pump.h"
  void each(std::vector<Pump*> all) { for (Pump* pump : all) pump->start(); chdir("/"); }
  void first(std::vector<Pump*>::iterator at) { (*at)->start(); }
  //- pump.cpp
  #include "pump.h"
  Pump::Pump(int rate) {}
  void Pump::start() {}
  //- main.cpp
  #include "pump.h"
  void plain() { Pump bilge(3); }
  void braced() { Pump bilge{FAST}; }
  void vexing(int rate) { Pump bilge(rate); bilge.start(); }
  void made() { std::make_unique<Pump>(3); }
  struct Big : Pump { Big() : Pump(9) {} };
  void pointed(Pump* lent) { Pump* other = lent; }
  //- pad.c
  struct pad { const char *name; int (*press)(int); };
  struct lamp { int (*press)(int); };
  static int on_key(int k) { return k; }
  struct pad main_pad = { .press = on_key };
  int poll_pad(struct pad *p) { return p->press(1); }
  int poll_lamp(struct lamp *l) { return (*l->press)(1); }
  static int on_spare(int k) { return k; }
  struct pad spare = { "spare", on_spare };
  static int on_light(int k) { return k; }
  void wire(struct lamp *l) { l->press = &on_light; }
  //- cfg.c
  void defaults(void) {
    FILL(cfg_t, c,
      .rate = base_rate(),
      .taps = { 4, 5, },
    );
  }
  void reload(void) {}
  int base_rate(void) { reload(); return 1; }
  //- dial/dial.go
  package dial
  type Dial struct { turn func(int) }
  func onTurn(n int) {}
  var main = Dial{turn: onTurn}
  func poll(d *Dial) { d.turn(1) }
  //- Gate.kt
  package ferry
  class Gate {
    fun lift() {}
  }
  data class Trip(val seats: Int)
  //- Pier.kt
  package ferry
  fun applied(gate: Gate) { gate.apply { lift() } }
  fun given(gate: Gate) { with(gate) { this.lift() } }
  fun lent(gate: Gate?) { gate?.let { it.lift() } }
  fun each(gates: List<Gate>) { gates.forEach { gate -> gate.lift() } }
  fun built() { gate { lift() } }
  fun room(trip: Trip) = trip.seats
  //- Sources/Shop/Basket.swift
  struct Basket {
    static func empty() -> Basket { Basket() }
  }
  func start() -> Basket { return .empty() }
  func typed() { let basket: Basket = .empty() }
  func passed() { show(.empty()) }
  enum Tint { case red }
  func painted() { paint(.red) }
  //- Crane.cs
  namespace Depot;
  public class Crane { public void Hoist(int kg) { } }
  public record Load(int Kilos);
  class Yard {
    Crane Make() => new();
    int Weigh(Load load) { Crane spare = new(); return load.Kilos; }
  }
  //- Pages/Board.razor
  @inject Depot.Crane Hook
  <button @onclick="Raise">ann@example.com</button>
  @code {
    void Raise() { Hook.Hoist(1); }
  }
  //- Pages/Index.cshtml
  @using Depot
  @model List<Crane>
  <Board />
  @foreach (var crane in Model) {
    <p>It's @crane.Hoist(2)</p>
  }
  //- src/Legend.jsx
  export default function Legend() {}
  //- src/App.jsx
  const Key = lazy(() => import("./Legend.jsx"));
  export const routes = [{ component: () => import("./Legend.jsx") }];
  //- tally.rb
  Tally = Struct.new(:count) do
    def twice
      count * 2
    end
  end
  def run
    Tally.new(1).twice
  end
  //- src/lib.rs
  pub enum Stage { Bisque, Gloss(u32) }
  use self::Stage::*;
  pub fn last() -> Stage { Stage::Gloss(4) }
  pub fn is_first(stage: Option<Stage>) -> bool { if let Some(Bisque) = stage { true } else { false } }
  cfg_heat! {
      pub fn fire<K: Kiln>() { K::light(); }
  }
  pub trait Kiln { fn light(); }
  pub struct Map<K, V>(K, V);
  impl Map<u8, u8> { pub fn default() -> Self { todo!() } }
  //- src/shelf.rs
  use crate::Map;
  fn stack() { Map::default(); }
  //- Winch.cs
  partial class Winch<T> { public void Wind(int turns) { } public class Drum { } }
  //- Winch.More.cs
  partial class Winch<T> { public void Wind(string rope) { } }
  class Deck { void Haul(Winch<int> winch) { winch.Wind(3); new Winch<int>.Drum(); } }
  //- Rope.cs
  static class Ropes { public static T Tie<T>(this T rope, int knots) => rope; public static int Tie(int knots) => 0; }
  class Sail { Hue Hue { get; } void Set() { Ropes.Tie(this, 2); var hue = new Hue(); } }
  static class Text { public static string Shout(this string text) => text; public static int Tally(this List<Hue> all) => 0; }
  class Crew { void Call(List<Hue> hues) { "ahoy".Shout(); hues.Tally(); var tied = from hue in hues select hue.Fade(); } }
  //- Hue.cs
  class Hue { public int Fade() => 0; }
  //- table.cc
  namespace db {
  class Table { struct Rep; Rep* rep; void Open(); };
  struct Table::Rep { void Load() {} };
  void Table::Open() { rep->Load(); }
  }
  //- Desk.php
  <?php
  class Desk {
    function __construct(private Lamp $lamp) { $lamp->light(); }
    function open() { return $this->lamp; }
  }
  //- Berth.scala
  case class Berth(depth: Int)
  object Port { def fits(berth: Berth) = berth.depth }`);

const USES = {
  "Pump::Pump": [
    "main.cpp:2 plain calls pump.cpp Pump.Pump (import)",
    "main.cpp:3 braced calls pump.cpp Pump.Pump (import)",
    "main.cpp:4 vexing calls pump.cpp Pump.Pump (import)",
    "main.cpp:5 made calls pump.cpp Pump.Pump (import)",
    "main.cpp:6 Big.Big calls pump.cpp Pump.Pump (import)",
  ],
  chdir: ["fleet.cpp:2 each calls pump.h chdir (overload, by name)"],
  "Pump::start": [
    "fleet.cpp:2 each calls pump.cpp Pump.start (type)",
    "fleet.cpp:3 first calls pump.cpp Pump.start (type)",
    "main.cpp:4 vexing calls pump.cpp Pump.start (type)",
  ],
  FAST: ["main.cpp:3 braced references pump.h Mode.FAST (import)"],
  on_key: [
    "pad.c:4 main_pad references pad.c on_key (scope)",
    "pad.c:5 poll_pad calls pad.c on_key (pointer, by name)",
  ],
  on_spare: [
    "pad.c:5 poll_pad calls pad.c on_spare (pointer, by name)",
    "pad.c:8 spare references pad.c on_spare (scope)",
  ],
  on_light: [
    "pad.c:10 wire references pad.c on_light (scope)",
    "pad.c:6 poll_lamp calls pad.c on_light (pointer, by name)",
  ],
  onTurn: [
    "dial/dial.go:4 main references dial/dial.go onTurn (scope)",
    "dial/dial.go:5 poll calls dial/dial.go onTurn (pointer, by name)",
  ],
  reload: ["cfg.c:8 base_rate calls cfg.c reload (scope)"],
  base_rate: ["cfg.c:3 defaults calls cfg.c base_rate (scope)"],
  "Gate.lift": [
    "Pier.kt:2 applied calls Gate.kt Gate.lift (type)",
    "Pier.kt:3 given calls Gate.kt Gate.lift (type)",
    "Pier.kt:4 lent calls Gate.kt Gate.lift (type)",
    "Pier.kt:5 each calls Gate.kt Gate.lift (type)",
    "Pier.kt:6 built calls Gate.kt Gate.lift (global, by name)",
  ],
  "Trip.seats": ["Pier.kt:7 room references Gate.kt Trip.seats (type)"],
  "Basket.empty": [
    "Sources/Shop/Basket.swift:4 start calls Sources/Shop/Basket.swift Basket.empty (scope)",
    "Sources/Shop/Basket.swift:5 typed calls Sources/Shop/Basket.swift Basket.empty (scope)",
    "Sources/Shop/Basket.swift:6 passed calls Sources/Shop/Basket.swift Basket.empty (member, by name)",
  ],
  "Crane.Hoist": [
    "Pages/Board.razor:4 Board.Raise calls Crane.cs Crane.Hoist (type)",
    "Pages/Index.cshtml:5 Index.Render calls Crane.cs Crane.Hoist (type)",
  ],
  "Board.Raise": ["Pages/Board.razor:2 Board.Render references Pages/Board.razor Board.Raise (scope)"],
  Board: ["Pages/Index.cshtml:3 Index.Render calls Pages/Board.razor Board (package)"],
  "Load.Kilos": ["Crane.cs:6 Yard.Weigh references Crane.cs Load.Kilos (type)"],
  Legend: [
    "src/App.jsx:1 Key calls src/Legend.jsx Legend (import)",
    "src/App.jsx:2 routes.component references src/Legend.jsx Legend (import)",
  ],
  twice: ["tally.rb:7 run calls tally.rb Tally.twice (type)"],
  "Tally.count": ["tally.rb:3 Tally.twice calls tally.rb Tally.count (scope)"],
  "Stage::Gloss": ["src/lib.rs:3 last calls src/lib.rs Stage.Gloss (scope)"],
  "Stage::Bisque": ["src/lib.rs:4 is_first references src/lib.rs Stage.Bisque (import)"],
  "Kiln::light": ["src/lib.rs:6 fire calls src/lib.rs Kiln.light (type)"],
  "Map::default": ["src/shelf.rs:2 stack calls src/lib.rs Map.default (import)"],
  "Winch.Wind": ["Winch.More.cs:2 Deck.Haul calls Winch.cs Winch.Wind (type)"],
  Drum: ["Winch.More.cs:2 Deck.Haul calls Winch.cs Winch.Drum (scope)"],
  "Rep::Load": ["table.cc:4 db.Table.Open calls table.cc db.Table.Rep.Load (type)"],
  "Tint.red": ["Sources/Shop/Basket.swift:8 painted references Sources/Shop/Basket.swift Tint.red (member, by name)"],
  "Rope.cs:Tie": ["Rope.cs:2 Sail.Set calls Rope.cs Ropes.Tie (scope)"],
  "Hue.cs:Hue": [
    "Rope.cs:2 Sail.Hue references Hue.cs Hue (package)",
    "Rope.cs:2 Sail.Set calls Hue.cs Hue (package)",
    "Rope.cs:3 Text.Tally references Hue.cs Hue (package)",
    "Rope.cs:4 Crew.Call references Hue.cs Hue (package)",
  ],
  Shout: ["Rope.cs:4 Crew.Call calls Rope.cs Text.Shout (member, by name)"],
  "Text.Tally": ["Rope.cs:4 Crew.Call calls Rope.cs Text.Tally (member, by name)"],
  Fade: ["Rope.cs:4 Crew.Call calls Hue.cs Hue.Fade (type)"],
  "Desk.lamp": ["Desk.php:4 Desk.open references Desk.php Desk.lamp (self)"],
  "Berth.depth": ["Berth.scala:2 Port.fits references Berth.scala Berth.depth (type)"],
};

let hive;
beforeAll(async () => {
  hive = await hiveWith(FILES);
});

const edges = async (term, direction, predicates) =>
  edgeLines(await hive.ok("kairos_trace", { term, direction, depth: 1, predicates }));

test.each(Object.keys(USES))("the users of %s are found", async (term) => {
  expect(await edges(term, "in", ["calls", "references"])).toEqual(USES[term]);
});

test("a call of a field leads to the functions that are put into it", async () => {
  expect(await edges("poll_pad", "out", ["calls"])).toEqual([USES.on_key[1], USES.on_spare[0]]);
});

test("new() calls the type that its place expects", async () => {
  expect(await edges("Crane", "in", ["calls"])).toEqual([
    "Crane.cs:5 Yard.Make calls Crane.cs Crane (scope)",
    "Crane.cs:6 Yard.Weigh calls Crane.cs Crane (scope)",
  ]);
});

test("every file is parsed whole", async () => {
  expect((await hive.ok("kairos_status")).partial).toEqual([]);
});
