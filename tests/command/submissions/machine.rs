//! A fault of the machine gives the right mark or none.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use super::{cpp, python};
use crate::{Call, Folder, PROGRAM};

impl Folder {
    /// Runs a line of shell in which `$0` is the command, with a cache of this folder's own.
    fn shell(&self, line: &str) -> Call {
        let mut shell = Command::new("bash");
        shell.args(["-c", line, PROGRAM]).current_dir(self.path(""));
        shell.env("NIM_ARENA_CACHE", self.path("cache")).output().unwrap().into()
    }

    fn write_script(&self, name: &str, text: &str) {
        self.write(name, format!("#!/bin/sh\n{text}\n"));
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }

    #[track_caller]
    fn assert_full_marks(&self, line: &str) {
        let call = self.shell(&format!("{line} --stones 1..2"));
        assert!(call.status == Some(0) && call.out.contains(": 100.00 out of"), "{call:#?}");
    }
}

#[test]
fn another_linker_and_a_limit_on_addresses_change_no_mark() {
    let folder = Folder::new();
    folder.write("a.cpp", cpp("", ""));
    folder.write("b.py", python("", ""));
    folder.assert_full_marks("CXX='g++ -fuse-ld=gold' $0 grade a.cpp");
    folder.assert_full_marks("ulimit -v 16000000; $0 grade a.cpp");
    folder.assert_full_marks("ulimit -v 16000000; $0 grade b.py");
}

#[test]
fn a_broken_toolchain_stops_the_run_even_if_it_broke_after_the_cache_was_filled() {
    let folder = Folder::new();
    folder.write("a.cpp", cpp("", ""));
    folder.write("b.cpp", cpp("", ";"));
    folder.write_script("bin/g++", "exec /usr/bin/g++ \"$@\"");
    folder.assert_full_marks("CXX=$PWD/bin/g++ $0 grade a.cpp");
    let breaks = "case \"$*\" in *--wrap*) echo 'x.h:1:1: error: broken' >&2; exit 1;; esac";
    folder.write_script("bin/g++", &format!("{breaks}\nexec /usr/bin/g++ \"$@\""));
    for cache in ["cache", "empty"] {
        let call = folder
            .shell(&format!("NIM_ARENA_CACHE={cache} CXX=$PWD/bin/g++ $0 grade b.cpp --out run"));
        assert!(call.status == Some(1) && call.err.contains("even a correct cpp"), "{call:#?}");
        assert!(call.err.contains("broken") && !folder.path("run/grades.csv").exists());
    }
}

#[test]
fn a_compiler_that_is_killed_gives_no_mark_and_is_tried_again() {
    let folder = Folder::new();
    folder.write("class/unlucky.cpp", cpp("", ""));
    folder.write("class/lucky.cpp", cpp("", ";"));
    let dies = "case \"$*\" in *unlucky*) kill -9 $$;; esac";
    folder.write_script("bin/g++", &format!("{dies}\nexec /usr/bin/g++ \"$@\""));
    let job = |job| {
        folder.shell(&format!(
            "CXX=$PWD/bin/g++ $0 {job} class --stones 1..2 --no-sandbox --out run --force"
        ))
    };
    assert_eq!((job("tournament optimal").status, job("grade").status), (Some(1), Some(1)));
    let rows = folder.rows("run/grades.csv");
    assert_eq!([&rows[0]["score"], &rows[1]["status"], &rows[1]["score"]], ["100.00", "error", ""]);
    folder.write_script("bin/g++", "exec /usr/bin/g++ \"$@\"");
    assert!(job("grade").out.contains("2 with full marks"));
}

#[test]
fn a_missing_header_needs_review_until_it_is_installed() {
    let folder = Folder::new();
    folder.write("a.cpp", cpp("#include <course.h>", ""));
    fs::create_dir(folder.path("headers")).unwrap();
    let line = "CPATH=headers $0 grade a.cpp";
    assert!(folder.shell(line).out.contains("needs review"));
    folder.write("headers/course.h", "");
    folder.assert_full_marks(line);
}

#[test]
fn python_finds_what_it_would_outside_and_no_classmate() {
    let folder = Folder::new();
    let site =
        folder.shell("python3 -m venv --without-pip env && echo env/lib/*/site-packages").out;
    let site = site.trim();
    folder.write(&format!("{site}/typing.py"), "raise SystemExit('a backport for Python 2')");
    folder.write(&format!("{site}/linked.pth"), folder.path("linked").to_str().unwrap());
    folder.write("linked/by_path/__init__.py", "");
    // An editable install as setuptools makes it.
    let project = folder.path("project").display().to_string();
    let finder = format!(
        "import sys, importlib.machinery as m; sys.meta_path.append(type('F', (), dict(find_spec=\
         lambda name, *_: m.PathFinder.find_spec(name, ['{project}']))))"
    );
    folder.write(
        &format!("{site}/editable.pth"),
        finder.replace("lambda name, *_: m.", "lambda name, *_, m=m: m."),
    );
    let origin = format!(r#"{{"url": "file://{project}", "dir_info": {{"editable": true}}}}"#);
    folder.write(&format!("{site}/editable-1.dist-info/direct_url.json"), origin);
    folder.write("project/editable/__init__.py", "");
    folder.write("course/chosen.py", "");
    folder.write("course/model_answer.py", python("", ""));
    folder.write("a.py", python("import typing, by_path, editable, chosen", ""));
    let settings = "PYTHON=env/bin/python PYTHONPATH=course";
    folder.assert_full_marks(&format!("{settings} $0 grade a.py"));
    folder.write("b.py", python("import model_answer", ""));
    assert!(folder.shell(&format!("{settings} $0 grade b.py")).out.contains("PermissionError"));
}

#[test]
fn a_toolchain_keeps_its_library_path() {
    let folder = Folder::new();
    folder.write("extra.c", "int extra(void) { return 7; }");
    assert_eq!(
        folder.shell("mkdir libs && g++ -xc -shared -o libs/libextra.so extra.c").status,
        Some(0)
    );
    folder
        .write("a.py", python("import ctypes\nassert ctypes.CDLL('libextra.so').extra() == 7", ""));
    folder.assert_full_marks("LD_LIBRARY_PATH=$PWD/libs $0 grade a.py");
}

#[test]
fn a_run_is_not_printed_again_after_a_package_changes_and_reproduce_names_it() {
    let folder = Folder::new();
    folder.write("packages/table.py", "SIZE = 1");
    folder.write("a.py", python("import table", ""));
    let run = |job: &str| folder.shell(&format!("PYTHONPATH=packages $0 {job}"));
    let (named, unnamed) =
        ("tournament a.py random --starts 5 --out run", "tournament a.py random --starts 5");
    for job in [named, unnamed] {
        assert!(run(job).status == Some(0) && run(job).err.contains("already in its folder"));
    }
    assert!(folder.read("run/run.json").contains("\"table "));

    folder.write("packages/table.py", "SIZE = 2");
    let refused = run(named);
    assert!(refused.status == Some(2) && refused.err.contains("out of date"), "{refused:#?}");
    assert!(
        run(unnamed).status == Some(0) && folder.path("results").read_dir().unwrap().count() == 2
    );

    fs::remove_file(folder.path("packages/table.py")).unwrap();
    let call = run("reproduce run");
    assert!(call.status == Some(1) && call.out.contains("No module named 'table'"), "{call:#?}");
}
