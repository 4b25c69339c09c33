//! No state passes from one game to the next, wherever a submission keeps it.
//!
//! Each bot gives up if it ever sees the stones increase, as they would in another game.

use super::repeatability::assert_repeatable;
use super::{cpp, python, rust};
use crate::{Folder, contents};

/// C++ that keeps the stones last seen in `place`, which begins as 0.
fn remember_in(place: &str) -> String {
    format!(
        "int left = a[0] + a[1] + a[2] + a[3];
        if ({place} && left >= {place}) return;
        {place} = left;"
    )
}

#[test]
fn cpp_globals_and_heaps_are_fresh_at_every_size() {
    let folder = Folder::new();
    let bots = [
        ("static", "", "static int last;", "last"),
        ("thread_local", "thread_local int last;", "", "last"),
        ("heap", "int* last = new int;", "", "*last"),
        ("libc", "#include <iostream>", "", "std::cin.iword(0)"),
        ("errno", "#include <cerrno>\nint begun;", "if (!begun++) errno = 0;", "errno"),
        ("past_global", "volatile int last[10], beyond = 50;", "", "last[beyond]"),
        ("past_page", "volatile int last[10], beyond = 5000;", "", "last[beyond]"),
        ("past_heap", "volatile int* last = new int[10];", "", "last[50]"),
        ("before_heap", "volatile int* last = new int[10];", "", "last[-50]"),
        ("table", "int last[5000000];", "", "last[4999999]"),
        ("heap_table", "std::vector<int> last(90000);", "", "last[80000]"),
        ("mapped_table", "std::vector<int> last(900000);", "", "last[800000]"),
        ("growing", "std::vector<int> last;", "last.resize(100000);", "last[99999]"),
        ("huge", "std::vector<int> last;", "last.resize(900000);", "last[9]"),
        (
            "freed",
            "std::vector<int> last(900000);",
            "last = {last[0]}, last.shrink_to_fit();",
            "last[0]",
        ),
    ];
    for (name, top, first, place) in bots {
        let (top, extra) = (format!("#include <vector>\n{top}"), remember_in(place));
        folder.write(&format!("bots/{name}.cpp"), cpp(&top, &format!("{first} {extra}")));
    }
    let with_member = cpp("", &remember_in("last[99999]"));
    folder.write("bots/member.cpp", with_member.replace("public:", "int last[100000]; public:"));
    let uninitialised = "volatile int local[9]; int* block = new int[9];
        if (local[5] || block[5]) return;
        local[5] = block[5] = 1; delete[] block;";
    folder.write("bots/uninitialised.cpp", cpp("", uninitialised));
    folder.assert_perfect(bots.len() + 2);
}

/// Each move is decided by a running sum over a table, of which every move changes another part.
#[test]
fn games_that_write_to_different_pages_see_only_their_own() {
    let folder = Folder::new();
    for pages in [8, 60, 3000] {
        let top = format!(
            "unsigned table[{pages}][1024], total;
            int done = [] {{ for (auto& page : table) page[7] = &page - table; return 1; }}();"
        );
        let extra = format!(
            "total += table[(a[0] * 1331 + a[1] * 121 + a[2] * 11) % {pages}][7] += sum + 1;
            if (a[3]) {{ pile = 3, take = 1 + total % a[3]; return; }}"
        );
        folder.write(&format!("bots/pages{pages}.cpp"), cpp(&top, &extra));
    }
    assert_repeatable(&folder, 400);
}

#[test]
fn an_index_far_past_a_table_crashes_in_a_shared_process_too() {
    let folder = Folder::new();
    let bot = cpp("", "seen[a[0] == 5 ? 30000000 : 0]++;");
    folder.write("bot.cpp", bot.replace("public:", "volatile int seen[10000]; public:"));
    folder.succeed("tournament bot.cpp random --starts 50 --out shared");
    folder.succeed("tournament bot.cpp random --starts 50 --out alone --fork-per-game");
    assert_eq!(folder.rows("shared/forfeits.csv")[0]["reason"], "crash");
    assert!(contents(&folder.path("shared")) == contents(&folder.path("alone")));
}

/// Python that keeps the stones last seen in `place`, which begins as 99.
fn recall(place: &str) -> String {
    format!("assert sum(a) < {place}; {place} = sum(a)")
}

#[test]
fn python_modules_are_fresh() {
    let folder = Folder::new();
    let variables = "from __future__ import annotations
last: Unknown = 99
seen = [[0] * 2 for _ in range(2)]
def note(left):
    global last
    assert left < last and seen[0][0] == 99 - last
    last, seen[0][0] = left, 99 - left";
    let in_interpreter = "assert (sys.getswitchinterval() > 0.1) == hasattr(self, 'own'); \
        sys.setswitchinterval(1); self.own = 1";
    let marks = |other: &str| {
        format!(
            "assert hasattr(self, 'own') == hasattr({other}, 'seen'); self.own = {other}.seen = 1"
        )
    };
    let bots = [
        ("class Memo: last = 99", recall("Memo.last")),
        ("import math\nmath.last = getattr(math, 'last', 99)", recall("math.last")),
        ("import math\nstore = math\nstore.last = 99", recall("store.last")),
        ("import sys", in_interpreter.into()),
        ("def memo(held=[99]): return held", recall("memo()[0]")),
        ("def memo(): pass", marks("memo")),
        ("", marks("type(self)")),
        ("class Memo:\n    class Inner: last = 99", recall("Memo().Inner.last")),
        (
            "from nim_arena import rules",
            format!("it = rules; it.max_take = it.max_take or 99; {}", recall("it.max_take")),
        ),
        ("def size(): return 99\nlast = [size()]\ndef size(): return 0", recall("last[0]")),
        (
            "last = [99]\nclass Guard:\n    def __del__(self): last[0] = 0",
            format!(
                "self.guard = hasattr(self, 'guard') and self.guard or Guard(); {}",
                recall("last[0]")
            ),
        ),
        (variables, "note(sum(a))".into()),
    ];
    for (index, (top, extra)) in bots.iter().enumerate() {
        folder.write(&format!("bots/bot{index}.py"), python(top, extra));
    }
    folder.assert_perfect(bots.len());
}

#[test]
fn python_helpers_are_fresh() {
    let folder = Folder::new();
    let noting =
        "last = 99\ndef note(left):\n    global last\n    assert left < last\n    last = left";
    let in_environment =
        "assert sum(a) < int(os.environ.get('LAST', 99)); os.environ['LAST'] = str(sum(a))";
    let bots = [
        ("last = 99", "import memo", recall("memo.last")),
        ("last = [99]", "from memo import last", recall("last[0]")),
        ("last = [99]", "", format!("import memo; {}", recall("memo.last[0]"))),
        ("last = [99]", "from .memo import last", recall("last[0]")),
        (
            "class Memo: last = 99",
            "from memo import Memo as Held\nheld = Held",
            recall("held.last"),
        ),
        ("class Memo: last = 99", "import memo\nheld = memo.Memo", recall("held.last")),
        ("last = [99]", "from memo import *\nlast = list(last)", recall("last[0]")),
        ("LAST = 99", "LAST = 0\nfrom memo import *\nlast = [LAST]", recall("last[0]")),
        (noting, "from memo import note", "note(sum(a))".into()),
        ("import os", "from memo import *", in_environment.into()),
        ("import os", "import memo", in_environment.replace("os.", "memo.os.")),
    ];
    for (index, (helper, top, extra)) in bots.iter().enumerate() {
        folder.write(&format!("bots/bot{index}/main.py"), python(top, extra));
        folder.write(&format!("bots/bot{index}/memo.py"), helper);
    }
    folder.write("bots/package/main.py", python("from store import memo", &recall("memo.last")));
    folder.write("bots/package/store/memo.py", "last = 99");
    folder.assert_perfect(bots.len() + 1);
}

#[test]
fn rust_statics_are_fresh_and_its_files_work() {
    let folder = Folder::new();
    let top = "static LAST: std::sync::Mutex<Vec<u64>> = std::sync::Mutex::new(Vec::new());";
    let extra = "let mut last = LAST.lock().unwrap();
        assert!(last.iter().all(|&left| left > position.stones_left()));
        last.push(position.stones_left());";
    folder.write("bots/mutex.rs", rust(top, extra));
    let reads = r#"assert_eq!(std::fs::read("table.txt").unwrap().len(), 50_000);"#;
    folder.write("bots/reader/main.rs", rust("", reads));
    folder.write("bots/reader/table.txt", "1".repeat(50_000));
    let logs = r#"std::mem::forget(std::fs::File::create("log.txt").unwrap());"#;
    folder.write("bots/logger.rs", rust("", logs));
    folder.assert_perfect(3);
}
